BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('v3.2.0.a');
CREATE TABLE studies (
	study_id INTEGER NOT NULL, 
	study_name VARCHAR(512) NOT NULL, 
	PRIMARY KEY (study_id)
);
INSERT INTO "studies" VALUES(1,'stored');
CREATE TABLE study_directions (
	study_direction_id INTEGER NOT NULL, 
	direction VARCHAR(8) NOT NULL, 
	study_id INTEGER NOT NULL, 
	objective INTEGER NOT NULL, 
	PRIMARY KEY (study_direction_id), 
	UNIQUE (study_id, objective), 
	FOREIGN KEY(study_id) REFERENCES studies (study_id)
);
INSERT INTO "study_directions" VALUES(1,'MAXIMIZE',1,0);
CREATE TABLE study_system_attributes (
	study_system_attribute_id INTEGER NOT NULL, 
	study_id INTEGER, 
	"key" VARCHAR(512), 
	value_json TEXT, 
	PRIMARY KEY (study_system_attribute_id), 
	UNIQUE (study_id, "key"), 
	FOREIGN KEY(study_id) REFERENCES studies (study_id)
);
CREATE TABLE study_user_attributes (
	study_user_attribute_id INTEGER NOT NULL, 
	study_id INTEGER, 
	"key" VARCHAR(512), 
	value_json TEXT, 
	PRIMARY KEY (study_user_attribute_id), 
	UNIQUE (study_id, "key"), 
	FOREIGN KEY(study_id) REFERENCES studies (study_id)
);
INSERT INTO "study_user_attributes" VALUES(1,1,'rarelab','{"format_version": 2, "id": "d98363d3ff924a03b252a1e9351b0f83", "the table": "34f870bdbf43dfcb", "the folds": "e766689a7e73aeb3", "--metric": "pr_auc", "--seed": 0, "--samplers": ["cssmc", "none"], "--classifiers": ["lightgbm"], "--clusters": null, "--sample-size": null, "--bins": null, "--epsilon": null, "--params": {"num_leaves": "4", "learning_rate": "0.2", "cssmc.sample_size": "100"}}');
CREATE TABLE trial_heartbeats (
	trial_heartbeat_id INTEGER NOT NULL, 
	trial_id INTEGER NOT NULL, 
	heartbeat DATETIME NOT NULL, 
	PRIMARY KEY (trial_heartbeat_id), 
	UNIQUE (trial_id), 
	FOREIGN KEY(trial_id) REFERENCES trials (trial_id)
);
CREATE TABLE trial_intermediate_values (
	trial_intermediate_value_id INTEGER NOT NULL, 
	trial_id INTEGER NOT NULL, 
	step INTEGER NOT NULL, 
	intermediate_value FLOAT, 
	intermediate_value_type VARCHAR(7) NOT NULL, 
	PRIMARY KEY (trial_intermediate_value_id), 
	UNIQUE (trial_id, step), 
	FOREIGN KEY(trial_id) REFERENCES trials (trial_id)
);
INSERT INTO "trial_intermediate_values" VALUES(1,1,0,6.68106995884773624538e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(2,1,1,7.98497942386831249805e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(3,1,2,7.62902214383695764787e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(4,2,0,6.59331409331409434848e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(5,2,1,7.92410802704920369521e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(6,2,2,7.31384338247083376494e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(7,3,0,6.31069958847736756091e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(8,3,1,7.68958099513655124468e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(9,3,2,7.55975231901157784797e-01,'FINITE');
CREATE TABLE trial_params (
	param_id INTEGER NOT NULL, 
	trial_id INTEGER, 
	param_name VARCHAR(512), 
	param_value FLOAT, 
	distribution_json TEXT, 
	PRIMARY KEY (param_id), 
	UNIQUE (trial_id, param_name), 
	FOREIGN KEY(trial_id) REFERENCES trials (trial_id)
);
INSERT INTO "trial_params" VALUES(1,1,'sampler',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["none", "hard_negative", "cssmc", "entropy_under", "random_under", "class_weight", "smote", "entropy_over", "random_over", "borderline_smote", "adasyn", "near_miss", "tomek", "enn", "one_sided", "ncr", "cluster_centroids", "self_paced"]}}');
INSERT INTO "trial_params" VALUES(2,1,'classifier',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["lightgbm", "xgboost", "random_forest", "extra_trees", "logistic", "mlp", "decision_tree", "catboost", "knn"]}}');
INSERT INTO "trial_params" VALUES(3,1,'lightgbm.learning_rate',0.2,'{"name": "FloatDistribution", "attributes": {"step": null, "low": 0.2, "high": 0.2, "log": true}}');
INSERT INTO "trial_params" VALUES(4,1,'lightgbm.reg_lambda',1.0,'{"name": "FloatDistribution", "attributes": {"step": null, "low": 0.3, "high": 50.0, "log": true}}');
INSERT INTO "trial_params" VALUES(5,1,'lightgbm.colsample_bytree',1.0,'{"name": "FloatDistribution", "attributes": {"step": null, "low": 0.25, "high": 1.0, "log": false}}');
INSERT INTO "trial_params" VALUES(6,1,'lightgbm.pairs',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(7,1,'lightgbm.num_leaves',4.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 4, "high": 4}}');
INSERT INTO "trial_params" VALUES(8,1,'lightgbm.min_child_samples',20.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 3, "high": 30}}');
INSERT INTO "trial_params" VALUES(9,1,'lightgbm.extra_trees',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(10,2,'sampler',2.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["none", "hard_negative", "cssmc", "entropy_under", "random_under", "class_weight", "smote", "entropy_over", "random_over", "borderline_smote", "adasyn", "near_miss", "tomek", "enn", "one_sided", "ncr", "cluster_centroids", "self_paced"]}}');
INSERT INTO "trial_params" VALUES(11,2,'classifier',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["lightgbm", "xgboost", "random_forest", "extra_trees", "logistic", "mlp", "decision_tree", "catboost", "knn"]}}');
INSERT INTO "trial_params" VALUES(12,2,'cssmc.sample_size',100.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 100, "high": 100}}');
INSERT INTO "trial_params" VALUES(13,2,'cssmc.weighted',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(14,2,'cssmc.draws',1.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 1, "high": 3}}');
INSERT INTO "trial_params" VALUES(15,2,'cssmc.clusters',4.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 2, "high": 4}}');
INSERT INTO "trial_params" VALUES(16,2,'cssmc.allocation',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["equal", "proportional", "neyman"]}}');
INSERT INTO "trial_params" VALUES(17,2,'cssmc.refine',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(18,2,'cssmc.candidates',10.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 10, "high": 10}}');
INSERT INTO "trial_params" VALUES(19,2,'lightgbm.learning_rate',0.2,'{"name": "FloatDistribution", "attributes": {"step": null, "low": 0.2, "high": 0.2, "log": true}}');
INSERT INTO "trial_params" VALUES(20,2,'lightgbm.reg_lambda',1.0,'{"name": "FloatDistribution", "attributes": {"step": null, "low": 0.3, "high": 50.0, "log": true}}');
INSERT INTO "trial_params" VALUES(21,2,'lightgbm.colsample_bytree',1.0,'{"name": "FloatDistribution", "attributes": {"step": null, "low": 0.25, "high": 1.0, "log": false}}');
INSERT INTO "trial_params" VALUES(22,2,'lightgbm.pairs',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(23,2,'lightgbm.num_leaves',4.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 4, "high": 4}}');
INSERT INTO "trial_params" VALUES(24,2,'lightgbm.min_child_samples',20.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 3, "high": 30}}');
INSERT INTO "trial_params" VALUES(25,2,'lightgbm.extra_trees',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(26,3,'sampler',2.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["none", "hard_negative", "cssmc", "entropy_under", "random_under", "class_weight", "smote", "entropy_over", "random_over", "borderline_smote", "adasyn", "near_miss", "tomek", "enn", "one_sided", "ncr", "cluster_centroids", "self_paced"]}}');
INSERT INTO "trial_params" VALUES(27,3,'classifier',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["lightgbm", "xgboost", "random_forest", "extra_trees", "logistic", "mlp", "decision_tree", "catboost", "knn"]}}');
INSERT INTO "trial_params" VALUES(28,3,'cssmc.sample_size',100.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 100, "high": 100}}');
INSERT INTO "trial_params" VALUES(29,3,'cssmc.weighted',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(30,3,'cssmc.draws',1.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 1, "high": 3}}');
INSERT INTO "trial_params" VALUES(31,3,'cssmc.clusters',2.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 2, "high": 4}}');
INSERT INTO "trial_params" VALUES(32,3,'cssmc.allocation',1.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["equal", "proportional", "neyman"]}}');
INSERT INTO "trial_params" VALUES(33,3,'cssmc.refine',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(34,3,'cssmc.candidates',10.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 10, "high": 10}}');
INSERT INTO "trial_params" VALUES(35,3,'lightgbm.learning_rate',0.2,'{"name": "FloatDistribution", "attributes": {"step": null, "low": 0.2, "high": 0.2, "log": true}}');
INSERT INTO "trial_params" VALUES(36,3,'lightgbm.reg_lambda',1.0,'{"name": "FloatDistribution", "attributes": {"step": null, "low": 0.3, "high": 50.0, "log": true}}');
INSERT INTO "trial_params" VALUES(37,3,'lightgbm.colsample_bytree',1.0,'{"name": "FloatDistribution", "attributes": {"step": null, "low": 0.25, "high": 1.0, "log": false}}');
INSERT INTO "trial_params" VALUES(38,3,'lightgbm.pairs',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(39,3,'lightgbm.num_leaves',4.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 4, "high": 4}}');
INSERT INTO "trial_params" VALUES(40,3,'lightgbm.min_child_samples',20.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 3, "high": 30}}');
INSERT INTO "trial_params" VALUES(41,3,'lightgbm.extra_trees',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
CREATE TABLE trial_system_attributes (
	trial_system_attribute_id INTEGER NOT NULL, 
	trial_id INTEGER, 
	"key" VARCHAR(512), 
	value_json TEXT, 
	PRIMARY KEY (trial_system_attribute_id), 
	UNIQUE (trial_id, "key"), 
	FOREIGN KEY(trial_id) REFERENCES trials (trial_id)
);
CREATE TABLE trial_user_attributes (
	trial_user_attribute_id INTEGER NOT NULL, 
	trial_id INTEGER, 
	"key" VARCHAR(512), 
	value_json TEXT, 
	PRIMARY KEY (trial_user_attribute_id), 
	UNIQUE (trial_id, "key"), 
	FOREIGN KEY(trial_id) REFERENCES trials (trial_id)
);
INSERT INTO "trial_user_attributes" VALUES(1,1,'rarelab','{"format_version": 2, "number": 0, "policy": {"sampler": "none", "classifier": "lightgbm", "sampler_params": {}, "classifier_params": {"learning_rate": 0.2, "reg_lambda": 1.0, "colsample_bytree": 1.0, "pairs": false, "num_leaves": 4, "min_child_samples": 20, "extra_trees": false}}, "outcome": {"state": "complete", "reason": "", "folds": [{"pr_auc": 0.6681069958847736, "roc_auc": 0.8311546840958606, "f1": 0.631578947368421, "precision": 0.6, "recall": 0.6666666666666666, "mcc": 0.5636018619766345, "g_mean": 0.7838233761296739, "brier": 0.07898646309624179, "f1_at_half": 0.6666666666666666, "train_rows": 120, "fit_seconds": 0.44971712100050354, "scoring_ms": 10.03316666962443, "model_kb": 12.437}, {"pr_auc": 0.9288888888888889, "roc_auc": 0.9651416122004357, "f1": 0.875, "precision": 1.0, "recall": 0.7777777777777778, "mcc": 0.8651171440654583, "g_mean": 0.8819171036881968, "brier": 0.04912999587438804, "f1_at_half": 0.8, "train_rows": 120, "fit_seconds": 0.4182543759998225, "scoring_ms": 160.51388332319524, "model_kb": 18.168}, {"pr_auc": 0.6917107583774249, "roc_auc": 0.9564270152505446, "f1": 0.7272727272727273, "precision": 0.6153846153846154, "recall": 0.8888888888888888, "mcc": 0.6854561497129446, "g_mean": 0.8954009824598017, "brier": 0.07105068179817846, "f1_at_half": 0.625, "train_rows": 120, "fit_seconds": 0.35536877199956507, "scoring_ms": 7.755899999513834, "model_kb": 14.194}], "first_fold": {"f1": 0.6666666666666667, "roc_auc": 0.8311546840958606, "pr_auc": 0.6681069958847736}, "subset": {"kl": 0.0, "entropy": 32.63903334418778, "entropy_gap": 2.69900786640941}, "candidates": [], "candidates_by": "", "rounds": 18, "seconds": 1.2233402689998911}, "finished_at": 1798539569.6516929}');
INSERT INTO "trial_user_attributes" VALUES(2,2,'rarelab','{"format_version": 2, "number": 1, "policy": {"sampler": "cssmc", "classifier": "lightgbm", "sampler_params": {"sample_size": 100, "weighted": false, "draws": 1, "clusters": 4, "allocation": "equal", "refine": false, "candidates": 10}, "classifier_params": {"learning_rate": 0.2, "reg_lambda": 1.0, "colsample_bytree": 1.0, "pairs": false, "num_leaves": 4, "min_child_samples": 20, "extra_trees": false}}, "outcome": {"state": "complete", "reason": "", "folds": [{"pr_auc": 0.6593314093314094, "roc_auc": 0.826797385620915, "f1": 0.5185185185185185, "precision": 0.3888888888888889, "recall": 0.7777777777777778, "mcc": 0.43797817080236756, "g_mean": 0.7810389148386748, "brier": 0.08064850019147257, "f1_at_half": 0.6666666666666666, "train_rows": 118, "fit_seconds": 0.07250372399994376, "scoring_ms": 12.609333331662734, "model_kb": 10.792}, {"pr_auc": 0.9254901960784314, "roc_auc": 0.9782135076252724, "f1": 0.8235294117647058, "precision": 0.875, "recall": 0.7777777777777778, "mcc": 0.79639080275258, "g_mean": 0.8732280533259731, "brier": 0.053879768832894276, "f1_at_half": 0.5, "train_rows": 118, "fit_seconds": 0.022949350000089908, "scoring_ms": 5.7866999971641535, "model_kb": 15.862}, {"pr_auc": 0.6093314093314093, "roc_auc": 0.9411764705882353, "f1": 0.625, "precision": 0.7142857142857143, "recall": 0.5555555555555556, "mcc": 0.5743214653879932, "g_mean": 0.7305950062660078, "brier": 0.0779982985013312, "f1_at_half": 0.625, "train_rows": 118, "fit_seconds": 0.02326287800042337, "scoring_ms": 6.6381333302463945, "model_kb": 18.764}], "first_fold": {"f1": 0.7058823529411765, "roc_auc": 0.826797385620915, "pr_auc": 0.6593314093314094}, "subset": {"kl": 0.01725818641, "entropy": 32.73858572285659, "entropy_gap": 2.798560245078221}, "candidates": [{"values": {"kl": 0.01725818641, "entropy": 32.73858572285659, "entropy_gap": 2.798560245078221, "f1": 0.7368421052631579, "roc_auc": 0.8562091503267973, "pr_auc": 0.6110201854882705}, "chosen": true}, {"values": {"kl": 0.096187083458, "entropy": 32.62100199651603, "entropy_gap": 2.6809765187376584, "f1": 0.6666666666666666, "roc_auc": 0.8431372549019608, "pr_auc": 0.5842293906810035}, "chosen": false}, {"values": {"kl": 0.110723670667, "entropy": 32.60781601927648, "entropy_gap": 2.667790541498107, "f1": 0.6666666666666666, "roc_auc": 0.8322440087145969, "pr_auc": 0.6542581574601278}, "chosen": false}, {"values": {"kl": 0.063314457155, "entropy": 32.67626937128801, "entropy_gap": 2.736243893509638, "f1": 0.6666666666666666, "roc_auc": 0.8562091503267973, "pr_auc": 0.6805868670602969}, "chosen": false}, {"values": {"kl": 0.053114477899, "entropy": 32.69854700172762, "entropy_gap": 2.7585215239492484, "f1": 0.7058823529411765, "roc_auc": 0.8278867102396514, "pr_auc": 0.5810969732022362}, "chosen": false}, {"values": {"kl": 0.08464578506, "entropy": 32.611377480333374, "entropy_gap": 2.671352002555004, "f1": 0.75, "roc_auc": 0.8736383442265795, "pr_auc": 0.7959728380781013}, "chosen": false}, {"values": {"kl": 0.093411354992, "entropy": 32.657157235639566, "entropy_gap": 2.717131757861196, "f1": 0.6666666666666666, "roc_auc": 0.869281045751634, "pr_auc": 0.7013227513227513}, "chosen": false}, {"values": {"kl": 0.134101848276, "entropy": 32.5785714197739, "entropy_gap": 2.638545941995531, "f1": 0.6956521739130435, "roc_auc": 0.8649237472766884, "pr_auc": 0.6860573289144718}, "chosen": false}, {"values": {"kl": 0.042486666638, "entropy": 32.67663410495188, "entropy_gap": 2.73660862717351, "f1": 0.6666666666666666, "roc_auc": 0.8344226579520697, "pr_auc": 0.6779849779849779}, "chosen": false}, {"values": {"kl": 0.076728350516, "entropy": 32.633449393425266, "entropy_gap": 2.693423915646896, "f1": 0.7, "roc_auc": 0.8300653594771242, "pr_auc": 0.6332855253907885}, "chosen": false}], "candidates_by": "a fixed LightGBM of 25 trees with 8 leaves", "rounds": 21, "seconds": 0.2553358000004664}, "finished_at": 1798539570.1354327}');
INSERT INTO "trial_user_attributes" VALUES(3,3,'rarelab','{"format_version": 2, "number": 2, "policy": {"sampler": "cssmc", "classifier": "lightgbm", "sampler_params": {"sample_size": 100, "weighted": false, "draws": 1, "clusters": 2, "allocation": "proportional", "refine": false, "candidates": 10}, "classifier_params": {"learning_rate": 0.2, "reg_lambda": 1.0, "colsample_bytree": 1.0, "pairs": false, "num_leaves": 4, "min_child_samples": 20, "extra_trees": false}}, "outcome": {"state": "complete", "reason": "", "folds": [{"pr_auc": 0.6310699588477368, "roc_auc": 0.8442265795206971, "f1": 0.6363636363636364, "precision": 0.5384615384615384, "recall": 0.7777777777777778, "mcc": 0.5721576125703091, "g_mean": 0.828416869579514, "brier": 0.0792292963263015, "f1_at_half": 0.625, "train_rows": 118, "fit_seconds": 0.034417071000461874, "scoring_ms": 6.281800006036065, "model_kb": 10.176}, {"pr_auc": 0.9068462401795736, "roc_auc": 0.9455337690631809, "f1": 0.8235294117647058, "precision": 0.875, "recall": 0.7777777777777778, "mcc": 0.79639080275258, "g_mean": 0.8732280533259731, "brier": 0.05115085535884813, "f1_at_half": 0.8, "train_rows": 118, "fit_seconds": 0.021829256999808422, "scoring_ms": 6.013133330876978, "model_kb": 15.883}, {"pr_auc": 0.7300094966761633, "roc_auc": 0.9673202614379085, "f1": 0.7777777777777778, "precision": 0.7777777777777778, "recall": 0.7777777777777778, "mcc": 0.738562091503268, "g_mean": 0.8644516692407732, "brier": 0.06436241191704799, "f1_at_half": 0.625, "train_rows": 118, "fit_seconds": 0.019703936000041722, "scoring_ms": 5.624899995382293, "model_kb": 12.461}], "first_fold": {"f1": 0.6666666666666667, "roc_auc": 0.8442265795206971, "pr_auc": 0.6310699588477368}, "subset": {"kl": 0.037394441357, "entropy": 32.67015385985229, "entropy_gap": 2.7301283820739215}, "candidates": [{"values": {"kl": 0.121138933965, "entropy": 32.61548556550663, "entropy_gap": 2.6754600877282613, "f1": 0.7058823529411765, "roc_auc": 0.8344226579520697, "pr_auc": 0.6826984126984127}, "chosen": false}, {"values": {"kl": 0.098027122088, "entropy": 32.65920566209445, "entropy_gap": 2.7191801843160803, "f1": 0.7, "roc_auc": 0.8649237472766884, "pr_auc": 0.7209716209716209}, "chosen": false}, {"values": {"kl": 0.070528909934, "entropy": 32.668510856041095, "entropy_gap": 2.728485378262725, "f1": 0.6666666666666666, "roc_auc": 0.8496732026143791, "pr_auc": 0.5879942744677045}, "chosen": false}, {"values": {"kl": 0.037394441357, "entropy": 32.67015385985229, "entropy_gap": 2.7301283820739215, "f1": 0.6666666666666666, "roc_auc": 0.8278867102396514, "pr_auc": 0.658221066916719}, "chosen": true}, {"values": {"kl": 0.051358730992, "entropy": 32.65153373179155, "entropy_gap": 2.7115082540131823, "f1": 0.7619047619047619, "roc_auc": 0.8845315904139434, "pr_auc": 0.7567724867724868}, "chosen": false}, {"values": {"kl": 0.125785561411, "entropy": 32.643610493874554, "entropy_gap": 2.7035850160961843, "f1": 0.7272727272727273, "roc_auc": 0.8649237472766884, "pr_auc": 0.6912504162504162}, "chosen": false}, {"values": {"kl": 0.041357758423, "entropy": 32.666466217569344, "entropy_gap": 2.7264407397909736, "f1": 0.6666666666666666, "roc_auc": 0.8213507625272332, "pr_auc": 0.6583601583601584}, "chosen": false}, {"values": {"kl": 0.039348393302, "entropy": 32.66531702246935, "entropy_gap": 2.7252915446909824, "f1": 0.6666666666666666, "roc_auc": 0.8191721132897604, "pr_auc": 0.5814340620944394}, "chosen": false}, {"values": {"kl": 0.048113566131, "entropy": 32.641574608237896, "entropy_gap": 2.701549130459526, "f1": 0.7, "roc_auc": 0.8257080610021786, "pr_auc": 0.6707070707070708}, "chosen": false}, {"values": {"kl": 0.235482730723, "entropy": 32.512188716114615, "entropy_gap": 2.5721632383362447, "f1": 0.7, "roc_auc": 0.8300653594771242, "pr_auc": 0.6681938431938431}, "chosen": false}], "candidates_by": "a fixed LightGBM of 25 trees with 8 leaves", "rounds": 15, "seconds": 0.2193031440001505}, "finished_at": 1798539570.415618}');
CREATE TABLE trial_values (
	trial_value_id INTEGER NOT NULL, 
	trial_id INTEGER NOT NULL, 
	objective INTEGER NOT NULL, 
	value FLOAT, 
	value_type VARCHAR(7) NOT NULL, 
	PRIMARY KEY (trial_value_id), 
	UNIQUE (trial_id, objective), 
	FOREIGN KEY(trial_id) REFERENCES trials (trial_id)
);
INSERT INTO "trial_values" VALUES(1,1,0,7.62902214383695764787e-01,'FINITE');
INSERT INTO "trial_values" VALUES(2,2,0,7.31384338247083376494e-01,'FINITE');
INSERT INTO "trial_values" VALUES(3,3,0,7.55975231901157784797e-01,'FINITE');
CREATE TABLE trials (
	trial_id INTEGER NOT NULL, 
	number INTEGER, 
	study_id INTEGER, 
	state VARCHAR(8) NOT NULL, 
	datetime_start DATETIME, 
	datetime_complete DATETIME, 
	PRIMARY KEY (trial_id), 
	FOREIGN KEY(study_id) REFERENCES studies (study_id)
);
INSERT INTO "trials" VALUES(1,0,1,'COMPLETE','2026-12-29 10:19:28.416453','2026-12-29 10:19:29.651987');
INSERT INTO "trials" VALUES(2,1,1,'COMPLETE','2026-12-29 10:19:29.872789','2026-12-29 10:19:30.135630');
INSERT INTO "trials" VALUES(3,2,1,'COMPLETE','2026-12-29 10:19:30.184291','2026-12-29 10:19:30.415795');
CREATE TABLE version_info (
	version_info_id INTEGER NOT NULL, 
	schema_version INTEGER, 
	library_version VARCHAR(256), 
	PRIMARY KEY (version_info_id), 
	CHECK (version_info_id=1)
);
INSERT INTO "version_info" VALUES(1,12,'5.1.0');
CREATE UNIQUE INDEX ix_studies_study_name ON studies (study_name);
CREATE INDEX ix_trials_study_id ON trials (study_id);
COMMIT;

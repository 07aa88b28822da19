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
INSERT INTO "studies" VALUES(2,'stored-samplers');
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
INSERT INTO "study_directions" VALUES(2,'MAXIMIZE',2,0);
INSERT INTO "study_directions" VALUES(3,'MINIMIZE',2,1);
CREATE TABLE study_system_attributes (
	study_system_attribute_id INTEGER NOT NULL, 
	study_id INTEGER, 
	"key" VARCHAR(512), 
	value_json TEXT, 
	PRIMARY KEY (study_system_attribute_id), 
	UNIQUE (study_id, "key"), 
	FOREIGN KEY(study_id) REFERENCES studies (study_id)
);
INSERT INTO "study_system_attributes" VALUES(1,2,'study:metric_names','["pr_auc", "rows"]');
CREATE TABLE study_user_attributes (
	study_user_attribute_id INTEGER NOT NULL, 
	study_id INTEGER, 
	"key" VARCHAR(512), 
	value_json TEXT, 
	PRIMARY KEY (study_user_attribute_id), 
	UNIQUE (study_id, "key"), 
	FOREIGN KEY(study_id) REFERENCES studies (study_id)
);
INSERT INTO "study_user_attributes" VALUES(1,1,'rarelab','{"format_version": 8, "id": "65ccdc51898143f0a25f57162bcf6c42", "the table": "e0e33b710597eb85", "the folds": "273bc2139c70e8f7", "--metric": "pr_auc", "--seed": 0, "--increasing": null, "--decreasing": null, "--samplers": ["cssmc", "none"], "--classifiers": ["logistic"], "--clusters": null, "--sample-size": null, "--bins": null, "--epsilon": null, "--params": {"kernel": "rbf", "cssmc.sample_size": "100"}, "split": {"kind": "time", "column": "seen", "scores": {"random": 0.6024271955359616, "time": 0.32959869007853515}}}');
INSERT INTO "study_user_attributes" VALUES(2,2,'rarelab_study_id','"65ccdc51898143f0a25f57162bcf6c42"');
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
INSERT INTO "trial_intermediate_values" VALUES(1,1,0,4.92809758455688362577e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(2,1,1,3.63966343808515779834e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(3,1,2,4.10412820976521430793e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(4,3,0,4.86672517369111712337e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(5,3,1,3.81800187195865392553e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(6,3,2,4.29242019831815035946e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(7,5,0,5.21622720678297291385e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(8,5,1,4.04455306104377854126e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(9,5,2,4.45765246597594921862e-01,'FINITE');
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
INSERT INTO "trial_params" VALUES(2,1,'classifier',4.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["lightgbm", "xgboost", "random_forest", "extra_trees", "logistic", "mlp", "decision_tree", "catboost", "knn"]}}');
INSERT INTO "trial_params" VALUES(3,1,'logistic.C',0.1,'{"name": "FloatDistribution", "attributes": {"step": null, "low": 0.002, "high": 30.0, "log": true}}');
INSERT INTO "trial_params" VALUES(4,1,'logistic.kernel',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["rbf"]}}');
INSERT INTO "trial_params" VALUES(5,1,'logistic.splines',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(6,1,'logistic.pairs',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(7,2,'sampler',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["none", "hard_negative", "cssmc", "entropy_under", "random_under", "class_weight", "smote", "entropy_over", "random_over", "borderline_smote", "adasyn", "near_miss", "tomek", "enn", "one_sided", "ncr", "cluster_centroids", "self_paced"]}}');
INSERT INTO "trial_params" VALUES(8,3,'sampler',2.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["none", "hard_negative", "cssmc", "entropy_under", "random_under", "class_weight", "smote", "entropy_over", "random_over", "borderline_smote", "adasyn", "near_miss", "tomek", "enn", "one_sided", "ncr", "cluster_centroids", "self_paced"]}}');
INSERT INTO "trial_params" VALUES(9,3,'classifier',4.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["lightgbm", "xgboost", "random_forest", "extra_trees", "logistic", "mlp", "decision_tree", "catboost", "knn"]}}');
INSERT INTO "trial_params" VALUES(10,3,'cssmc.sample_size',100.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 100, "high": 100}}');
INSERT INTO "trial_params" VALUES(11,3,'cssmc.weighted',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(12,3,'cssmc.draws',1.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 1, "high": 1}}');
INSERT INTO "trial_params" VALUES(13,3,'cssmc.clusters',4.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 2, "high": 4}}');
INSERT INTO "trial_params" VALUES(14,3,'cssmc.allocation',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["equal", "proportional", "neyman"]}}');
INSERT INTO "trial_params" VALUES(15,3,'cssmc.refine',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(16,3,'cssmc.candidates',10.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 10, "high": 10}}');
INSERT INTO "trial_params" VALUES(17,3,'logistic.C',0.1,'{"name": "FloatDistribution", "attributes": {"step": null, "low": 0.002, "high": 30.0, "log": true}}');
INSERT INTO "trial_params" VALUES(18,3,'logistic.kernel',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["rbf"]}}');
INSERT INTO "trial_params" VALUES(19,3,'logistic.splines',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(20,3,'logistic.pairs',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(21,4,'weighted',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(22,4,'clusters',4.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 2, "high": 4}}');
INSERT INTO "trial_params" VALUES(23,4,'allocation',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["equal", "proportional", "neyman"]}}');
INSERT INTO "trial_params" VALUES(24,4,'refine',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(25,4,'sampler',2.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["none", "hard_negative", "cssmc", "entropy_under", "random_under", "class_weight", "smote", "entropy_over", "random_over", "borderline_smote", "adasyn", "near_miss", "tomek", "enn", "one_sided", "ncr", "cluster_centroids", "self_paced"]}}');
INSERT INTO "trial_params" VALUES(26,5,'sampler',2.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["none", "hard_negative", "cssmc", "entropy_under", "random_under", "class_weight", "smote", "entropy_over", "random_over", "borderline_smote", "adasyn", "near_miss", "tomek", "enn", "one_sided", "ncr", "cluster_centroids", "self_paced"]}}');
INSERT INTO "trial_params" VALUES(27,5,'classifier',4.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["lightgbm", "xgboost", "random_forest", "extra_trees", "logistic", "mlp", "decision_tree", "catboost", "knn"]}}');
INSERT INTO "trial_params" VALUES(28,5,'cssmc.sample_size',100.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 100, "high": 100}}');
INSERT INTO "trial_params" VALUES(29,5,'cssmc.weighted',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(30,5,'cssmc.draws',1.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 1, "high": 1}}');
INSERT INTO "trial_params" VALUES(31,5,'cssmc.clusters',3.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 2, "high": 4}}');
INSERT INTO "trial_params" VALUES(32,5,'cssmc.allocation',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["equal", "proportional", "neyman"]}}');
INSERT INTO "trial_params" VALUES(33,5,'cssmc.refine',1.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(34,5,'cssmc.candidates',10.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 10, "high": 10}}');
INSERT INTO "trial_params" VALUES(35,5,'logistic.C',0.1,'{"name": "FloatDistribution", "attributes": {"step": null, "low": 0.002, "high": 30.0, "log": true}}');
INSERT INTO "trial_params" VALUES(36,5,'logistic.kernel',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["rbf"]}}');
INSERT INTO "trial_params" VALUES(37,5,'logistic.splines',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(38,5,'logistic.pairs',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(39,6,'weighted',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(40,6,'clusters',3.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 2, "high": 4}}');
INSERT INTO "trial_params" VALUES(41,6,'allocation',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["equal", "proportional", "neyman"]}}');
INSERT INTO "trial_params" VALUES(42,6,'refine',1.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(43,6,'sampler',2.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["none", "hard_negative", "cssmc", "entropy_under", "random_under", "class_weight", "smote", "entropy_over", "random_over", "borderline_smote", "adasyn", "near_miss", "tomek", "enn", "one_sided", "ncr", "cluster_centroids", "self_paced"]}}');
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
INSERT INTO "trial_user_attributes" VALUES(1,1,'rarelab','{"format_version": 8, "number": 0, "policy": {"sampler": "none", "classifier": "logistic", "sampler_params": {}, "classifier_params": {"C": 0.1, "kernel": "rbf", "splines": false, "pairs": false}, "on_reduced_table": false}, "outcome": {"state": "complete", "reason": "", "folds": [{"pr_auc": 0.49280975845568836, "roc_auc": 0.8257713248638838, "f1": 0.4528301886792453, "precision": 0.35294117647058826, "recall": 0.631578947368421, "mcc": 0.35404055784671046, "g_mean": 0.7153997017139029, "brier": 0.10116622942186558, "f1_at_half": 0.1, "train_rows": 270, "fit_seconds": 0.028394711000146344, "scoring_ms": 14.08646666176436, "model_kb": 2.296}, {"pr_auc": 0.23512292916134314, "roc_auc": 0.5614495798319328, "f1": 0.24561403508771928, "precision": 0.17073170731707318, "recall": 0.4375, "mcc": 0.10668626609974215, "g_mean": 0.5590169943749475, "brier": 0.10621593321877451, "f1_at_half": 0.21052631578947367, "train_rows": 405, "fit_seconds": 0.06566662000022916, "scoring_ms": 11.368903708191485, "model_kb": 3.376}, {"pr_auc": 0.5033057753125328, "roc_auc": 0.6837606837606838, "f1": 0.44776119402985076, "precision": 0.5357142857142857, "recall": 0.38461538461538464, "mcc": 0.27857543618724506, "g_mean": 0.5766559210500238, "brier": 0.22011419834687693, "f1_at_half": 0.0975609756097561, "train_rows": 540, "fit_seconds": 0.11985490700044465, "scoring_ms": 60.68222222287053, "model_kb": 4.456}], "first_fold": {"f1": 0.5, "roc_auc": 0.8257713248638838, "pr_auc": 0.49280975845568836}, "subset": {"kl": 0.0, "entropy": 6.738271397997081, "entropy_gap": 0.8960513284697891}, "candidates": [], "candidates_by": "", "rounds": null, "seconds": 0.21391623800082016}, "finished_at": 1798691452.0984468, "stage": "samplers", "proposed_by": "portfolio"}');
INSERT INTO "trial_user_attributes" VALUES(2,2,'trial','0');
INSERT INTO "trial_user_attributes" VALUES(3,3,'rarelab','{"format_version": 8, "number": 1, "policy": {"sampler": "cssmc", "classifier": "logistic", "sampler_params": {"sample_size": 100, "weighted": false, "draws": 1, "clusters": 4, "allocation": "equal", "refine": false, "candidates": 10}, "classifier_params": {"C": 0.1, "kernel": "rbf", "splines": false, "pairs": false}, "on_reduced_table": false}, "outcome": {"state": "complete", "reason": "", "folds": [{"pr_auc": 0.4866725173691117, "roc_auc": 0.8271324863883848, "f1": 0.46153846153846156, "precision": 0.45, "recall": 0.47368421052631576, "mcc": 0.37086577983833113, "g_mean": 0.6548021687638075, "brier": 0.10014028393980386, "f1_at_half": 0.4375, "train_rows": 124, "fit_seconds": 0.15851774599923374, "scoring_ms": 13.68494814852494, "model_kb": 1.136}, {"pr_auc": 0.276927857022619, "roc_auc": 0.5919117647058824, "f1": 0.32432432432432434, "precision": 0.2857142857142857, "recall": 0.375, "mcc": 0.22201524483502166, "g_mean": 0.5724780279075999, "brier": 0.10518562178778607, "f1_at_half": 0.3225806451612903, "train_rows": 143, "fit_seconds": 0.012191058999633242, "scoring_ms": 1.6990444473103035, "model_kb": 1.296}, {"pr_auc": 0.5241256851037144, "roc_auc": 0.7099358974358975, "f1": 0.47761194029850745, "precision": 0.5714285714285714, "recall": 0.41025641025641024, "mcc": 0.31888377904392035, "g_mean": 0.5991446895152781, "brier": 0.21291993773088866, "f1_at_half": 0.47761194029850745, "train_rows": 159, "fit_seconds": 0.013739451999754237, "scoring_ms": 1.581199999404985, "model_kb": 1.416}], "first_fold": {"f1": 0.5454545454545454, "roc_auc": 0.8271324863883848, "pr_auc": 0.4866725173691117}, "subset": {"kl": 0.02243194489, "entropy": 6.720539735906653, "entropy_gap": 0.8783196663793618}, "candidates": [{"values": {"kl": 0.04852717904, "entropy": 6.70674444285609, "entropy_gap": 0.8645243733287984, "f1": 0.5263157894736842, "roc_auc": 0.7897005444646098, "pr_auc": 0.48306578107814696}, "chosen": false}, {"values": {"kl": 0.048846860851, "entropy": 6.602740732882862, "entropy_gap": 0.7605206633555701, "f1": 0.5263157894736842, "roc_auc": 0.7726860254083484, "pr_auc": 0.4443896645275182}, "chosen": false}, {"values": {"kl": 0.060428718782, "entropy": 6.6914171746986675, "entropy_gap": 0.8491971051713758, "f1": 0.47368421052631576, "roc_auc": 0.7713248638838476, "pr_auc": 0.3902344726582137}, "chosen": false}, {"values": {"kl": 0.04959447506, "entropy": 6.603867258286785, "entropy_gap": 0.7616471887594933, "f1": 0.5, "roc_auc": 0.7810798548094374, "pr_auc": 0.5235139237094506}, "chosen": false}, {"values": {"kl": 0.02243194489, "entropy": 6.720539735906653, "entropy_gap": 0.8783196663793618, "f1": 0.47619047619047616, "roc_auc": 0.8146551724137931, "pr_auc": 0.35488252893311534}, "chosen": true}, {"values": {"kl": 0.036583658465, "entropy": 6.712006216389042, "entropy_gap": 0.8697861468617507, "f1": 0.4583333333333333, "roc_auc": 0.7558983666061706, "pr_auc": 0.35939687167472256}, "chosen": false}, {"values": {"kl": 0.026619542584, "entropy": 6.725093875633201, "entropy_gap": 0.8828738061059092, "f1": 0.44, "roc_auc": 0.7915154264972777, "pr_auc": 0.3283818661804929}, "chosen": false}, {"values": {"kl": 0.030006825421, "entropy": 6.643997426135314, "entropy_gap": 0.8017773566080226, "f1": 0.42857142857142855, "roc_auc": 0.7488656987295825, "pr_auc": 0.2784766797047615}, "chosen": false}, {"values": {"kl": 0.031561902063, "entropy": 6.723782044137573, "entropy_gap": 0.881561974610281, "f1": 0.4444444444444444, "roc_auc": 0.7838021778584392, "pr_auc": 0.344419331255062}, "chosen": false}, {"values": {"kl": 0.043071844613, "entropy": 6.655201712384927, "entropy_gap": 0.8129816428576353, "f1": 0.47619047619047616, "roc_auc": 0.7772232304900182, "pr_auc": 0.37221170266575676}, "chosen": false}], "candidates_by": "a fixed LightGBM of 25 trees with 8 leaves", "rounds": null, "seconds": 0.3772217189989533}, "finished_at": 1798691452.6552773, "stage": "samplers", "proposed_by": "portfolio"}');
INSERT INTO "trial_user_attributes" VALUES(4,4,'trial','1');
INSERT INTO "trial_user_attributes" VALUES(5,5,'rarelab','{"format_version": 8, "number": 2, "policy": {"sampler": "cssmc", "classifier": "logistic", "sampler_params": {"sample_size": 100, "weighted": false, "draws": 1, "clusters": 3, "allocation": "equal", "refine": true, "candidates": 10}, "classifier_params": {"C": 0.1, "kernel": "rbf", "splines": false, "pairs": false}, "on_reduced_table": false}, "outcome": {"state": "complete", "reason": "", "folds": [{"pr_auc": 0.5216227206782973, "roc_auc": 0.824410163339383, "f1": 0.47058823529411764, "precision": 0.5333333333333333, "recall": 0.42105263157894735, "mcc": 0.3991398419478154, "g_mean": 0.6290026097891781, "brier": 0.09935972764085382, "f1_at_half": 0.45161290322580644, "train_rows": 124, "fit_seconds": 0.06700251300026139, "scoring_ms": 1.9797629647655413, "model_kb": 1.136}, {"pr_auc": 0.2872878915304584, "roc_auc": 0.5945378151260504, "f1": 0.36363636363636365, "precision": 0.35294117647058826, "recall": 0.375, "mcc": 0.27528550172345656, "g_mean": 0.583383351196948, "brier": 0.10356270550348765, "f1_at_half": 0.35294117647058826, "train_rows": 143, "fit_seconds": 0.016237161000390188, "scoring_ms": 1.3665481472142145, "model_kb": 1.296}, {"pr_auc": 0.528385127584029, "roc_auc": 0.6947115384615384, "f1": 0.4838709677419355, "precision": 0.6521739130434783, "recall": 0.38461538461538464, "mcc": 0.36321874229442197, "g_mean": 0.5937710859953544, "brier": 0.21863570447172, "f1_at_half": 0.42857142857142855, "train_rows": 159, "fit_seconds": 0.015368899000350211, "scoring_ms": 1.2661999992107869, "model_kb": 1.416}], "first_fold": {"f1": 0.5142857142857142, "roc_auc": 0.824410163339383, "pr_auc": 0.5216227206782973}, "subset": {"kl": 4.5449685e-05, "entropy": 6.7581597512897815, "entropy_gap": 0.9159396817624899}, "candidates": [{"values": {"kl": 0.024352777968, "entropy": 6.555200541052594, "entropy_gap": 0.7129804715253023, "f1": 0.46153846153846156, "roc_auc": 0.7901542649727767, "pr_auc": 0.4486431155596236}, "chosen": false}, {"values": {"kl": 0.03457631752, "entropy": 6.615903509959185, "entropy_gap": 0.7736834404318937, "f1": 0.4528301886792453, "roc_auc": 0.7872050816696915, "pr_auc": 0.3599950365216406}, "chosen": false}, {"values": {"kl": 0.044805592605, "entropy": 6.583430986848078, "entropy_gap": 0.7412109173207861, "f1": 0.43478260869565216, "roc_auc": 0.7509074410163339, "pr_auc": 0.36958011234210464}, "chosen": false}, {"values": {"kl": 0.028788201553, "entropy": 6.69018437416583, "entropy_gap": 0.8479643046385386, "f1": 0.4489795918367347, "roc_auc": 0.7695099818511797, "pr_auc": 0.34395391930890334}, "chosen": false}, {"values": {"kl": 0.029980280667, "entropy": 6.685896277479451, "entropy_gap": 0.8436762079521589, "f1": 0.43902439024390244, "roc_auc": 0.7779038112522686, "pr_auc": 0.3474175885693751}, "chosen": false}, {"values": {"kl": 0.021679278309, "entropy": 6.691519638687642, "entropy_gap": 0.8492995691603502, "f1": 0.5405405405405406, "roc_auc": 0.808076225045372, "pr_auc": 0.4387740752171436}, "chosen": false}, {"values": {"kl": 0.0369596978, "entropy": 6.625822405775471, "entropy_gap": 0.7836023362481797, "f1": 0.45161290322580644, "roc_auc": 0.7738203266787659, "pr_auc": 0.3417838542693216}, "chosen": false}, {"values": {"kl": 0.036436358734, "entropy": 6.604248754764052, "entropy_gap": 0.7620286852367606, "f1": 0.425531914893617, "roc_auc": 0.7638384754990926, "pr_auc": 0.3138550830648221}, "chosen": false}, {"values": {"kl": 0.060670573932, "entropy": 6.531639429144919, "entropy_gap": 0.6894193596176272, "f1": 0.4444444444444444, "roc_auc": 0.7840290381125227, "pr_auc": 0.36091930495853036}, "chosen": false}, {"values": {"kl": 4.5449685e-05, "entropy": 6.7581597512897815, "entropy_gap": 0.9159396817624899, "f1": 0.5, "roc_auc": 0.7751814882032668, "pr_auc": 0.34173099055294104}, "chosen": true}], "candidates_by": "a fixed LightGBM of 25 trees with 8 leaves", "rounds": null, "seconds": 0.1557562140005757}, "finished_at": 1798691452.8668067, "stage": "samplers", "proposed_by": "optuna"}');
INSERT INTO "trial_user_attributes" VALUES(6,6,'trial','2');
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
INSERT INTO "trial_values" VALUES(1,1,0,4.10412820976521430793e-01,'FINITE');
INSERT INTO "trial_values" VALUES(2,2,0,4.10412820976521430793e-01,'FINITE');
INSERT INTO "trial_values" VALUES(3,2,1,405.0,'FINITE');
INSERT INTO "trial_values" VALUES(4,3,0,4.29242019831815035946e-01,'FINITE');
INSERT INTO "trial_values" VALUES(5,4,0,4.29242019831815035946e-01,'FINITE');
INSERT INTO "trial_values" VALUES(6,4,1,142.0,'FINITE');
INSERT INTO "trial_values" VALUES(7,5,0,4.45765246597594921862e-01,'FINITE');
INSERT INTO "trial_values" VALUES(8,6,0,4.45765246597594921862e-01,'FINITE');
INSERT INTO "trial_values" VALUES(9,6,1,142.0,'FINITE');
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
INSERT INTO "trials" VALUES(1,0,1,'COMPLETE','2026-12-31 04:30:51.884531','2026-12-31 04:30:52.099092');
INSERT INTO "trials" VALUES(2,0,2,'COMPLETE','2026-12-31 04:30:52.167048','2026-12-31 04:30:52.167048');
INSERT INTO "trials" VALUES(3,1,1,'COMPLETE','2026-12-31 04:30:52.278055','2026-12-31 04:30:52.656365');
INSERT INTO "trials" VALUES(4,1,2,'COMPLETE','2026-12-31 04:30:52.690616','2026-12-31 04:30:52.690616');
INSERT INTO "trials" VALUES(5,2,1,'COMPLETE','2026-12-31 04:30:52.711051','2026-12-31 04:30:52.867437');
INSERT INTO "trials" VALUES(6,2,2,'COMPLETE','2026-12-31 04:30:52.896681','2026-12-31 04:30:52.896681');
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

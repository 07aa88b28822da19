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
INSERT INTO "study_user_attributes" VALUES(1,1,'rarelab','{"format_version": 3, "id": "ecd62a73405b4c9d9f738ceb2f01997b", "the table": "c1366da72f4a92e6", "the folds": "38bbb0f892fa120f", "--metric": "pr_auc", "--seed": 0, "--samplers": ["cssmc", "none"], "--classifiers": ["logistic"], "--clusters": "2,4", "--sample-size": null, "--bins": null, "--epsilon": null, "--params": {}}');
INSERT INTO "study_user_attributes" VALUES(2,2,'rarelab_study_id','"ecd62a73405b4c9d9f738ceb2f01997b"');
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
INSERT INTO "trial_intermediate_values" VALUES(1,1,0,9.48412698412698484951e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(2,1,1,9.36278998778998783336e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(3,1,2,7.91189366189366194426e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(4,1,3,0.763705044955045,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(5,1,4,7.6094613406643485387e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(6,1,5,7.88729075853136119e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(7,3,0,8.83333333333333303727e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(8,3,1,8.85760971055088663916e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(9,3,2,7.54069405539993797837e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(10,3,3,7.30366868969810179024e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(11,3,4,7.19820190702543660776e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(12,3,5,0.759373968442596,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(13,5,0,8.07478632478632385449e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(14,5,1,8.72804972804972711841e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(15,5,2,7.32432625853678409555e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(16,5,3,0.682525527591317,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(17,5,4,6.8405984296961741542e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(18,5,5,7.22106146197624809701e-01,'FINITE');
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
INSERT INTO "trial_params" VALUES(4,1,'logistic.kernel',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["linear", "rbf"]}}');
INSERT INTO "trial_params" VALUES(5,1,'logistic.splines',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(6,1,'logistic.pairs',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(7,2,'sampler',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["none", "hard_negative", "cssmc", "entropy_under", "random_under", "class_weight", "smote", "entropy_over", "random_over", "borderline_smote", "adasyn", "near_miss", "tomek", "enn", "one_sided", "ncr", "cluster_centroids", "self_paced"]}}');
INSERT INTO "trial_params" VALUES(8,3,'sampler',2.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["none", "hard_negative", "cssmc", "entropy_under", "random_under", "class_weight", "smote", "entropy_over", "random_over", "borderline_smote", "adasyn", "near_miss", "tomek", "enn", "one_sided", "ncr", "cluster_centroids", "self_paced"]}}');
INSERT INTO "trial_params" VALUES(9,3,'classifier',4.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["lightgbm", "xgboost", "random_forest", "extra_trees", "logistic", "mlp", "decision_tree", "catboost", "knn"]}}');
INSERT INTO "trial_params" VALUES(10,3,'cssmc.sample_size',13.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 13, "high": 55}}');
INSERT INTO "trial_params" VALUES(11,3,'cssmc.weighted',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(12,3,'cssmc.draws',1.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 1, "high": 1}}');
INSERT INTO "trial_params" VALUES(13,3,'cssmc.clusters',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [2, 4]}}');
INSERT INTO "trial_params" VALUES(14,3,'cssmc.allocation',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["equal", "proportional", "neyman"]}}');
INSERT INTO "trial_params" VALUES(15,3,'cssmc.refine',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(16,3,'cssmc.candidates',10.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 10, "high": 10}}');
INSERT INTO "trial_params" VALUES(17,3,'logistic.C',0.1,'{"name": "FloatDistribution", "attributes": {"step": null, "low": 0.002, "high": 30.0, "log": true}}');
INSERT INTO "trial_params" VALUES(18,3,'logistic.kernel',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["linear", "rbf"]}}');
INSERT INTO "trial_params" VALUES(19,3,'logistic.splines',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(20,3,'logistic.pairs',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(21,4,'sample_size',13.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 13, "high": 55}}');
INSERT INTO "trial_params" VALUES(22,4,'weighted',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(23,4,'clusters',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [2, 4]}}');
INSERT INTO "trial_params" VALUES(24,4,'allocation',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["equal", "proportional", "neyman"]}}');
INSERT INTO "trial_params" VALUES(25,4,'refine',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(26,4,'sampler',2.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["none", "hard_negative", "cssmc", "entropy_under", "random_under", "class_weight", "smote", "entropy_over", "random_over", "borderline_smote", "adasyn", "near_miss", "tomek", "enn", "one_sided", "ncr", "cluster_centroids", "self_paced"]}}');
INSERT INTO "trial_params" VALUES(27,5,'sampler',2.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["none", "hard_negative", "cssmc", "entropy_under", "random_under", "class_weight", "smote", "entropy_over", "random_over", "borderline_smote", "adasyn", "near_miss", "tomek", "enn", "one_sided", "ncr", "cluster_centroids", "self_paced"]}}');
INSERT INTO "trial_params" VALUES(28,5,'classifier',4.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["lightgbm", "xgboost", "random_forest", "extra_trees", "logistic", "mlp", "decision_tree", "catboost", "knn"]}}');
INSERT INTO "trial_params" VALUES(29,5,'cssmc.sample_size',24.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 13, "high": 55}}');
INSERT INTO "trial_params" VALUES(30,5,'cssmc.weighted',1.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(31,5,'cssmc.draws',1.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 1, "high": 1}}');
INSERT INTO "trial_params" VALUES(32,5,'cssmc.clusters',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [2, 4]}}');
INSERT INTO "trial_params" VALUES(33,5,'cssmc.allocation',2.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["equal", "proportional", "neyman"]}}');
INSERT INTO "trial_params" VALUES(34,5,'cssmc.refine',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(35,5,'cssmc.candidates',10.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 10, "high": 10}}');
INSERT INTO "trial_params" VALUES(36,5,'logistic.C',0.1,'{"name": "FloatDistribution", "attributes": {"step": null, "low": 0.002, "high": 30.0, "log": true}}');
INSERT INTO "trial_params" VALUES(37,5,'logistic.kernel',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["linear", "rbf"]}}');
INSERT INTO "trial_params" VALUES(38,5,'logistic.splines',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(39,5,'logistic.pairs',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(40,6,'sample_size',24.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 13, "high": 55}}');
INSERT INTO "trial_params" VALUES(41,6,'weighted',1.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(42,6,'clusters',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [2, 4]}}');
INSERT INTO "trial_params" VALUES(43,6,'allocation',2.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["equal", "proportional", "neyman"]}}');
INSERT INTO "trial_params" VALUES(44,6,'refine',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(45,6,'sampler',2.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["none", "hard_negative", "cssmc", "entropy_under", "random_under", "class_weight", "smote", "entropy_over", "random_over", "borderline_smote", "adasyn", "near_miss", "tomek", "enn", "one_sided", "ncr", "cluster_centroids", "self_paced"]}}');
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
INSERT INTO "trial_user_attributes" VALUES(1,1,'rarelab','{"format_version": 3, "number": 0, "policy": {"sampler": "none", "classifier": "logistic", "sampler_params": {}, "classifier_params": {"C": 0.1, "kernel": "linear", "splines": false, "pairs": false}}, "outcome": {"state": "complete", "reason": "", "folds": [{"pr_auc": 0.9484126984126985, "roc_auc": 0.9933333333333333, "f1": 0.7058823529411765, "precision": 0.5454545454545454, "recall": 1.0, "mcc": 0.7006490497453707, "g_mean": 0.9486832980505138, "brier": 0.06523922430845669, "f1_at_half": 0.0, "train_rows": 110, "fit_seconds": 0.032896255000196106, "scoring_ms": 4.784678570298898, "model_kb": 0.146}, {"pr_auc": 0.9241452991452992, "roc_auc": 0.9817708333333334, "f1": 0.7692307692307693, "precision": 1.0, "recall": 0.625, "mcc": 0.7669649888473705, "g_mean": 0.7905694150420949, "brier": 0.08911700390591704, "f1_at_half": 0.0, "train_rows": 110, "fit_seconds": 0.006685513999855175, "scoring_ms": 3.3024285731439056, "model_kb": 0.146}, {"pr_auc": 0.501010101010101, "roc_auc": 0.8715277777777778, "f1": 0.42857142857142855, "precision": 0.375, "recall": 0.5, "mcc": 0.3501746458678807, "g_mean": 0.6692657668420421, "brier": 0.07862394519159716, "f1_at_half": 0.2857142857142857, "train_rows": 112, "fit_seconds": 0.0062766080000074, "scoring_ms": 2.9802222174853172, "model_kb": 0.146}, {"pr_auc": 0.6812520812520813, "roc_auc": 0.9444444444444444, "f1": 0.5, "precision": 0.5, "recall": 0.5, "mcc": 0.4444444444444444, "g_mean": 0.6871842709362768, "brier": 0.06632790535545416, "f1_at_half": 0.2857142857142857, "train_rows": 106, "fit_seconds": 0.006735006999861071, "scoring_ms": 2.699383336827547, "model_kb": 0.146}, {"pr_auc": 0.7499104905119943, "roc_auc": 0.9316770186335404, "f1": 0.625, "precision": 0.5555555555555556, "recall": 0.7142857142857143, "mcc": 0.5656865340308743, "g_mean": 0.8075728530872482, "brier": 0.08217523295651824, "f1_at_half": 0.25, "train_rows": 113, "fit_seconds": 0.008102657000108593, "scoring_ms": 3.6392641547690627, "model_kb": 0.146}, {"pr_auc": 0.927643784786642, "roc_auc": 0.984472049689441, "f1": 0.8571428571428571, "precision": 0.8571428571428571, "recall": 0.8571428571428571, "mcc": 0.8354037267080745, "g_mean": 0.9157015435010396, "brier": 0.07780746996287853, "f1_at_half": 0.0, "train_rows": 113, "fit_seconds": 0.009281012999963423, "scoring_ms": 3.311849056599214, "model_kb": 0.146}], "first_fold": {"f1": 0.923076923076923, "roc_auc": 0.9933333333333333, "pr_auc": 0.9484126984126985}, "subset": {"kl": 0.0, "entropy": 7.059098530506477, "entropy_gap": 1.738536931374302}, "candidates": [], "candidates_by": "", "rounds": null, "seconds": 0.06997705399999177}, "finished_at": 1798513696.7721114, "stage": "samplers", "proposed_by": "portfolio"}');
INSERT INTO "trial_user_attributes" VALUES(2,2,'trial','0');
INSERT INTO "trial_user_attributes" VALUES(3,3,'rarelab','{"format_version": 3, "number": 1, "policy": {"sampler": "cssmc", "classifier": "logistic", "sampler_params": {"sample_size": 13, "weighted": false, "draws": 1, "clusters": 2, "allocation": "equal", "refine": false, "candidates": 10}, "classifier_params": {"C": 0.1, "kernel": "linear", "splines": false, "pairs": false}}, "outcome": {"state": "complete", "reason": "", "folds": [{"pr_auc": 0.8833333333333333, "roc_auc": 0.9833333333333333, "f1": 0.7142857142857143, "precision": 0.625, "recall": 0.8333333333333334, "mcc": 0.683536555146996, "g_mean": 0.8850612031567836, "brier": 0.07652937023707075, "f1_at_half": 0.48, "train_rows": 27, "fit_seconds": 0.021311380000042845, "scoring_ms": 2.190714285786401, "model_kb": 0.146}, {"pr_auc": 0.8881886087768441, "roc_auc": 0.96875, "f1": 0.7692307692307693, "precision": 1.0, "recall": 0.625, "mcc": 0.7669649888473705, "g_mean": 0.7905694150420949, "brier": 0.10784743321659142, "f1_at_half": 0.7, "train_rows": 25, "fit_seconds": 0.014374136000242288, "scoring_ms": 3.0222678576917263, "model_kb": 0.146}, {"pr_auc": 0.4906862745098039, "roc_auc": 0.8611111111111112, "f1": 0.5, "precision": 0.4, "recall": 0.6666666666666666, "mcc": 0.43822991060110733, "g_mean": 0.7637626158259734, "brier": 0.08546356261253736, "f1_at_half": 0.43478260869565216, "train_rows": 27, "fit_seconds": 0.011378086999684456, "scoring_ms": 2.9390185116224328, "model_kb": 0.146}, {"pr_auc": 0.6592592592592592, "roc_auc": 0.9382716049382716, "f1": 0.4444444444444444, "precision": 0.6666666666666666, "recall": 0.3333333333333333, "mcc": 0.4333408306443945, "g_mean": 0.5719794522770555, "brier": 0.07698411460885206, "f1_at_half": 0.5714285714285714, "train_rows": 27, "fit_seconds": 0.015048829000079422, "scoring_ms": 2.6177166697986345, "model_kb": 0.146}, {"pr_auc": 0.6776334776334777, "roc_auc": 0.906832298136646, "f1": 0.47619047619047616, "precision": 0.35714285714285715, "recall": 0.7142857142857143, "mcc": 0.3982834073933132, "g_mean": 0.7579803173504462, "brier": 0.09653612554229064, "f1_at_half": 0.5, "train_rows": 26, "fit_seconds": 0.013930475000051956, "scoring_ms": 3.3027924542213167, "model_kb": 0.146}, {"pr_auc": 0.9571428571428572, "roc_auc": 0.9906832298136646, "f1": 0.7777777777777778, "precision": 0.6363636363636364, "recall": 1.0, "mcc": 0.762251709072659, "g_mean": 0.9555330859059091, "brier": 0.09399825017830794, "f1_at_half": 0.7368421052631579, "train_rows": 26, "fit_seconds": 0.03455634200008717, "scoring_ms": 3.995018867602273, "model_kb": 0.146}], "first_fold": {"f1": 0.8333333333333334, "roc_auc": 0.9833333333333333, "pr_auc": 0.8833333333333333}, "subset": {"kl": 1.168496879994, "entropy": 5.965199463957907, "entropy_gap": 0.6446378648257323}, "candidates": [{"values": {"kl": 70367.86427367794, "entropy": 6.093504843732732, "entropy_gap": 0.7729432446005573, "f1": 0.8, "roc_auc": 0.9616666666666667, "pr_auc": 0.8193473193473193}, "chosen": false}, {"values": {"kl": 2.348661013699, "entropy": 6.128429972557546, "entropy_gap": 0.8078683734253715, "f1": 0.7272727272727273, "roc_auc": 0.915, "pr_auc": 0.7090909090909091}, "chosen": false}, {"values": {"kl": 1.662394577518, "entropy": 6.275317857548657, "entropy_gap": 0.9547562584164826, "f1": 0.8, "roc_auc": 0.9316666666666666, "pr_auc": 0.7954545454545454}, "chosen": false}, {"values": {"kl": 2.736120415588, "entropy": 6.275317857548659, "entropy_gap": 0.9547562584164844, "f1": 0.7272727272727273, "roc_auc": 0.9366666666666666, "pr_auc": 0.7775}, "chosen": false}, {"values": {"kl": 6.226908138283, "entropy": 6.411187847319082, "entropy_gap": 1.0906262481869078, "f1": 0.7272727272727273, "roc_auc": 0.8866666666666667, "pr_auc": 0.7164941338854383}, "chosen": false}, {"values": {"kl": 62203.96937008132, "entropy": 6.214254415370705, "entropy_gap": 0.8936928162385307, "f1": 0.8, "roc_auc": 0.945, "pr_auc": 0.7886904761904762}, "chosen": false}, {"values": {"kl": 1.168496879994, "entropy": 5.965199463957907, "entropy_gap": 0.6446378648257323, "f1": 0.7692307692307693, "roc_auc": 0.9283333333333333, "pr_auc": 0.7923809523809524}, "chosen": true}, {"values": {"kl": 3.806467789774, "entropy": 6.067366530379594, "entropy_gap": 0.7468049312474196, "f1": 0.6, "roc_auc": 0.8883333333333333, "pr_auc": 0.6161616161616162}, "chosen": false}, {"values": {"kl": 1.342346199502, "entropy": 5.962105815319076, "entropy_gap": 0.6415442161869009, "f1": 0.6666666666666666, "roc_auc": 0.8616666666666667, "pr_auc": 0.594158496732026}, "chosen": false}, {"values": {"kl": 10.500030700174, "entropy": 5.738665631572557, "entropy_gap": 0.4181040324403824, "f1": 0.6666666666666666, "roc_auc": 0.9566666666666667, "pr_auc": 0.7647537647537647}, "chosen": false}], "candidates_by": "a fixed LightGBM of 25 trees with 8 leaves", "rounds": null, "seconds": 0.44305898299990076}, "finished_at": 1798513697.291963, "stage": "samplers", "proposed_by": "portfolio"}');
INSERT INTO "trial_user_attributes" VALUES(4,4,'trial','1');
INSERT INTO "trial_user_attributes" VALUES(5,5,'rarelab','{"format_version": 3, "number": 2, "policy": {"sampler": "cssmc", "classifier": "logistic", "sampler_params": {"sample_size": 24, "weighted": true, "draws": 1, "clusters": 2, "allocation": "neyman", "refine": false, "candidates": 10}, "classifier_params": {"C": 0.1, "kernel": "linear", "splines": false, "pairs": false}}, "outcome": {"state": "complete", "reason": "", "folds": [{"pr_auc": 0.8074786324786324, "roc_auc": 0.9666666666666667, "f1": 0.8333333333333334, "precision": 0.8333333333333334, "recall": 0.8333333333333334, "mcc": 0.8133333333333334, "g_mean": 0.903696114115064, "brier": 0.06739333339026034, "f1_at_half": 0.0, "train_rows": 38, "fit_seconds": 0.007978332999755366, "scoring_ms": 2.9845178590091694, "model_kb": 0.146}, {"pr_auc": 0.9381313131313131, "roc_auc": 0.9869791666666666, "f1": 0.7692307692307693, "precision": 1.0, "recall": 0.625, "mcc": 0.7669649888473705, "g_mean": 0.7905694150420949, "brier": 0.08967786042324766, "f1_at_half": 0.0, "train_rows": 36, "fit_seconds": 0.0055696760000500944, "scoring_ms": 1.8532857097852684, "model_kb": 0.146}, {"pr_auc": 0.45168793195108986, "roc_auc": 0.8368055555555556, "f1": 0.47058823529411764, "precision": 0.36363636363636365, "recall": 0.6666666666666666, "mcc": 0.40641005547647197, "g_mean": 0.754615428178118, "brier": 0.08018005749224646, "f1_at_half": 0.2857142857142857, "train_rows": 38, "fit_seconds": 0.005154838999715139, "scoring_ms": 1.9315740684288796, "model_kb": 0.146}, {"pr_auc": 0.5328042328042327, "roc_auc": 0.8672839506172839, "f1": 0.3333333333333333, "precision": 0.3333333333333333, "recall": 0.3333333333333333, "mcc": 0.25925925925925924, "g_mean": 0.5555555555555556, "brier": 0.07198890068568119, "f1_at_half": 0.2857142857142857, "train_rows": 38, "fit_seconds": 0.0052520899998853565, "scoring_ms": 1.6582666679217557, "model_kb": 0.146}, {"pr_auc": 0.6901971044828189, "roc_auc": 0.9254658385093167, "f1": 0.6153846153846154, "precision": 0.6666666666666666, "recall": 0.5714285714285714, "mcc": 0.5641523887327573, "g_mean": 0.7393130939809446, "brier": 0.08092384077296677, "f1_at_half": 0.25, "train_rows": 37, "fit_seconds": 0.005006612000215682, "scoring_ms": 1.8736981096395229, "model_kb": 0.146}, {"pr_auc": 0.9123376623376623, "roc_auc": 0.9813664596273292, "f1": 0.8333333333333334, "precision": 1.0, "recall": 0.7142857142857143, "mcc": 0.8273595406616217, "g_mean": 0.8451542547285167, "brier": 0.07971682893191068, "f1_at_half": 0.0, "train_rows": 37, "fit_seconds": 0.0048722199999247096, "scoring_ms": 1.8704716943452608, "model_kb": 0.146}], "first_fold": {"f1": 0.8333333333333334, "roc_auc": 0.9666666666666667, "pr_auc": 0.8074786324786324}, "subset": {"kl": 0.380702456507, "entropy": 6.599704128649889, "entropy_gap": 1.2791425295177143}, "candidates": [{"values": {"kl": 0.695124728724, "entropy": 6.719460845601438, "entropy_gap": 1.3988992464692638, "f1": 0.5, "roc_auc": 0.8683333333333333, "pr_auc": 0.5076580339738234}, "chosen": false}, {"values": {"kl": 0.649712714176, "entropy": 6.593612673205323, "entropy_gap": 1.2730510740731482, "f1": 0.7692307692307693, "roc_auc": 0.91, "pr_auc": 0.7857142857142857}, "chosen": false}, {"values": {"kl": 0.674305255362, "entropy": 6.666925330417254, "entropy_gap": 1.3463637312850798, "f1": 0.6666666666666666, "roc_auc": 0.9116666666666666, "pr_auc": 0.6823671497584541}, "chosen": false}, {"values": {"kl": 0.380702456507, "entropy": 6.599704128649889, "entropy_gap": 1.2791425295177143, "f1": 0.8, "roc_auc": 0.925, "pr_auc": 0.8227513227513228}, "chosen": true}, {"values": {"kl": 0.761734099791, "entropy": 6.600047924598515, "entropy_gap": 1.2794863254663404, "f1": 0.7692307692307693, "roc_auc": 0.93, "pr_auc": 0.7523809523809524}, "chosen": false}, {"values": {"kl": 0.829511994146, "entropy": 6.808423844657415, "entropy_gap": 1.48786224552524, "f1": 0.7142857142857143, "roc_auc": 0.9283333333333333, "pr_auc": 0.7190656565656565}, "chosen": false}, {"values": {"kl": 0.549299919985, "entropy": 6.861084449590276, "entropy_gap": 1.5405228504581014, "f1": 0.6666666666666666, "roc_auc": 0.9383333333333334, "pr_auc": 0.7193473193473193}, "chosen": false}, {"values": {"kl": 62203.65325359012, "entropy": 6.300041822924854, "entropy_gap": 0.9794802237926792, "f1": 0.5, "roc_auc": 0.8316666666666667, "pr_auc": 0.552075702075702}, "chosen": false}, {"values": {"kl": 0.564725926152, "entropy": 6.570781035579205, "entropy_gap": 1.25021943644703, "f1": 0.8, "roc_auc": 0.945, "pr_auc": 0.8208333333333333}, "chosen": false}, {"values": {"kl": 0.759708036146, "entropy": 6.887446409803249, "entropy_gap": 1.5668848106710742, "f1": 0.6666666666666666, "roc_auc": 0.8616666666666667, "pr_auc": 0.6777777777777777}, "chosen": false}], "candidates_by": "a fixed LightGBM of 25 trees with 8 leaves", "rounds": null, "seconds": 0.19979614599969864}, "finished_at": 1798513697.5776832, "stage": "samplers", "proposed_by": "optuna"}');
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
INSERT INTO "trial_values" VALUES(1,1,0,7.88729075853136119e-01,'FINITE');
INSERT INTO "trial_values" VALUES(2,2,0,7.88729075853136119e-01,'FINITE');
INSERT INTO "trial_values" VALUES(3,2,1,1.10666666666666671406e+02,'FINITE');
INSERT INTO "trial_values" VALUES(4,3,0,0.759373968442596,'FINITE');
INSERT INTO "trial_values" VALUES(5,4,0,0.759373968442596,'FINITE');
INSERT INTO "trial_values" VALUES(6,4,1,2.63333333333333321482e+01,'FINITE');
INSERT INTO "trial_values" VALUES(7,5,0,7.22106146197624920723e-01,'FINITE');
INSERT INTO "trial_values" VALUES(8,6,0,7.22106146197624920723e-01,'FINITE');
INSERT INTO "trial_values" VALUES(9,6,1,3.73333333333333357013e+01,'FINITE');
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
INSERT INTO "trials" VALUES(1,0,1,'COMPLETE','2026-12-29 03:08:16.702134','2026-12-29 03:08:16.772801');
INSERT INTO "trials" VALUES(2,0,2,'COMPLETE','2026-12-29 03:08:16.818045','2026-12-29 03:08:16.818045');
INSERT INTO "trials" VALUES(3,1,1,'COMPLETE','2026-12-29 03:08:16.848904','2026-12-29 03:08:17.292934');
INSERT INTO "trials" VALUES(4,1,2,'COMPLETE','2026-12-29 03:08:17.336673','2026-12-29 03:08:17.336673');
INSERT INTO "trials" VALUES(5,2,1,'COMPLETE','2026-12-29 03:08:17.377887','2026-12-29 03:08:17.578467');
INSERT INTO "trials" VALUES(6,2,2,'COMPLETE','2026-12-29 03:08:17.607873','2026-12-29 03:08:17.607873');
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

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
INSERT INTO "study_user_attributes" VALUES(1,1,'rarelab','{"format_version": 2, "id": "929ef438f7154557a235f4ff59f18870", "the table": "a72e55c66d5fe38b", "the folds": "f2c376d585fb4071", "--metric": "pr_auc", "--seed": 0, "--samplers": ["class_weight", "cssmc", "entropy_over", "entropy_under", "hard_negative", "none", "random_under", "smote"], "--classifiers": ["catboost", "extra_trees", "lightgbm", "logistic", "mlp", "random_forest", "xgboost"], "--clusters": null, "--sample-size": null, "--bins": null, "--epsilon": null, "--params": {}}');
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
INSERT INTO "trial_intermediate_values" VALUES(1,1,0,8.60322966507177100403e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(2,1,1,7.99043274862652919132e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(3,1,2,7.97748007657004820636e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(4,2,0,8.70329670329670457284e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(5,2,1,8.2665487921169744645e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(6,2,2,7.97747996952542504089e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(7,3,0,8.15683283229386324464e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(8,3,1,0.807986605082025,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(9,3,2,7.60438184881108480972e-01,'FINITE');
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
INSERT INTO "trial_params" VALUES(3,1,'lightgbm.learning_rate',0.05,'{"name": "FloatDistribution", "attributes": {"step": null, "low": 0.01, "high": 0.2, "log": true}}');
INSERT INTO "trial_params" VALUES(4,1,'lightgbm.reg_lambda',1.0,'{"name": "FloatDistribution", "attributes": {"step": null, "low": 0.3, "high": 50.0, "log": true}}');
INSERT INTO "trial_params" VALUES(5,1,'lightgbm.colsample_bytree',1.0,'{"name": "FloatDistribution", "attributes": {"step": null, "low": 0.25, "high": 1.0, "log": false}}');
INSERT INTO "trial_params" VALUES(6,1,'lightgbm.pairs',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(7,1,'lightgbm.num_leaves',8.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 3, "high": 8}}');
INSERT INTO "trial_params" VALUES(8,1,'lightgbm.min_child_samples',20.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 3, "high": 30}}');
INSERT INTO "trial_params" VALUES(9,1,'lightgbm.extra_trees',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(10,2,'sampler',1.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["none", "hard_negative", "cssmc", "entropy_under", "random_under", "class_weight", "smote", "entropy_over", "random_over", "borderline_smote", "adasyn", "near_miss", "tomek", "enn", "one_sided", "ncr", "cluster_centroids", "self_paced"]}}');
INSERT INTO "trial_params" VALUES(11,2,'classifier',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["lightgbm", "xgboost", "random_forest", "extra_trees", "logistic", "mlp", "decision_tree", "catboost", "knn"]}}');
INSERT INTO "trial_params" VALUES(12,2,'hard_negative.sample_size',30.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 21, "high": 91}}');
INSERT INTO "trial_params" VALUES(13,2,'hard_negative.weighted',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [true, false]}}');
INSERT INTO "trial_params" VALUES(14,2,'hard_negative.draws',1.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 1, "high": 3}}');
INSERT INTO "trial_params" VALUES(15,2,'lightgbm.learning_rate',0.05,'{"name": "FloatDistribution", "attributes": {"step": null, "low": 0.01, "high": 0.2, "log": true}}');
INSERT INTO "trial_params" VALUES(16,2,'lightgbm.reg_lambda',1.0,'{"name": "FloatDistribution", "attributes": {"step": null, "low": 0.3, "high": 50.0, "log": true}}');
INSERT INTO "trial_params" VALUES(17,2,'lightgbm.colsample_bytree',1.0,'{"name": "FloatDistribution", "attributes": {"step": null, "low": 0.25, "high": 1.0, "log": false}}');
INSERT INTO "trial_params" VALUES(18,2,'lightgbm.pairs',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(19,2,'lightgbm.num_leaves',8.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 3, "high": 8}}');
INSERT INTO "trial_params" VALUES(20,2,'lightgbm.min_child_samples',20.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 3, "high": 30}}');
INSERT INTO "trial_params" VALUES(21,2,'lightgbm.extra_trees',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(22,3,'sampler',2.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["none", "hard_negative", "cssmc", "entropy_under", "random_under", "class_weight", "smote", "entropy_over", "random_over", "borderline_smote", "adasyn", "near_miss", "tomek", "enn", "one_sided", "ncr", "cluster_centroids", "self_paced"]}}');
INSERT INTO "trial_params" VALUES(23,3,'classifier',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["lightgbm", "xgboost", "random_forest", "extra_trees", "logistic", "mlp", "decision_tree", "catboost", "knn"]}}');
INSERT INTO "trial_params" VALUES(24,3,'cssmc.sample_size',21.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 21, "high": 91}}');
INSERT INTO "trial_params" VALUES(25,3,'cssmc.weighted',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(26,3,'cssmc.draws',1.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 1, "high": 3}}');
INSERT INTO "trial_params" VALUES(27,3,'cssmc.clusters',4.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 2, "high": 4}}');
INSERT INTO "trial_params" VALUES(28,3,'cssmc.allocation',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["equal", "proportional", "neyman"]}}');
INSERT INTO "trial_params" VALUES(29,3,'cssmc.refine',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(30,3,'cssmc.candidates',10.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 10, "high": 10}}');
INSERT INTO "trial_params" VALUES(31,3,'lightgbm.learning_rate',0.05,'{"name": "FloatDistribution", "attributes": {"step": null, "low": 0.01, "high": 0.2, "log": true}}');
INSERT INTO "trial_params" VALUES(32,3,'lightgbm.reg_lambda',1.0,'{"name": "FloatDistribution", "attributes": {"step": null, "low": 0.3, "high": 50.0, "log": true}}');
INSERT INTO "trial_params" VALUES(33,3,'lightgbm.colsample_bytree',1.0,'{"name": "FloatDistribution", "attributes": {"step": null, "low": 0.25, "high": 1.0, "log": false}}');
INSERT INTO "trial_params" VALUES(34,3,'lightgbm.pairs',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(35,3,'lightgbm.num_leaves',8.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 3, "high": 8}}');
INSERT INTO "trial_params" VALUES(36,3,'lightgbm.min_child_samples',20.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 3, "high": 30}}');
INSERT INTO "trial_params" VALUES(37,3,'lightgbm.extra_trees',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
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
INSERT INTO "trial_user_attributes" VALUES(1,1,'rarelab','{"format_version": 2, "number": 0, "policy": {"sampler": "none", "classifier": "lightgbm", "sampler_params": {}, "classifier_params": {"learning_rate": 0.05, "reg_lambda": 1.0, "colsample_bytree": 1.0, "pairs": false, "num_leaves": 8, "min_child_samples": 20, "extra_trees": false}}, "outcome": {"state": "complete", "reason": "", "folds": [{"pr_auc": 0.8603229665071771, "roc_auc": 0.9456521739130435, "f1": 0.5925925925925926, "precision": 0.47058823529411764, "recall": 0.8, "mcc": 0.5033952530293763, "g_mean": 0.8021709673564391, "brier": 0.06609537876550324, "f1_at_half": 0.7368421052631579, "train_rows": 111, "fit_seconds": 1.011075379000431, "scoring_ms": 16.035214295178385, "model_kb": 101.34}, {"pr_auc": 0.7377635832181287, "roc_auc": 0.8828282828282829, "f1": 0.6666666666666666, "precision": 0.7, "recall": 0.6363636363636364, "mcc": 0.5909729366542156, "g_mean": 0.7706746355884524, "brier": 0.10373115535986548, "f1_at_half": 0.5333333333333333, "train_rows": 111, "fit_seconds": 0.2960048660006578, "scoring_ms": 113.73191071990212, "model_kb": 60.452}, {"pr_auc": 0.7951574732457085, "roc_auc": 0.96, "f1": 0.42857142857142855, "precision": 0.75, "recall": 0.3, "mcc": 0.41256147624028094, "g_mean": 0.5416025603090641, "brier": 0.09105093261277185, "f1_at_half": 0.42857142857142855, "train_rows": 112, "fit_seconds": 0.3532901119997405, "scoring_ms": 11.028836359566247, "model_kb": 64.644}], "first_fold": {"f1": 0.8000000000000002, "roc_auc": 0.9456521739130435, "pr_auc": 0.8603229665071771}, "subset": {"kl": 0.0, "entropy": 25.270185012177905, "entropy_gap": 1.7952747631360317}, "candidates": [], "candidates_by": "", "rounds": 80, "seconds": 1.6603703570008292}, "finished_at": 1798320979.5338397}');
INSERT INTO "trial_user_attributes" VALUES(2,2,'rarelab','{"format_version": 2, "number": 1, "policy": {"sampler": "hard_negative", "classifier": "lightgbm", "sampler_params": {"sample_size": 30, "weighted": true, "draws": 1}, "classifier_params": {"learning_rate": 0.05, "reg_lambda": 1.0, "colsample_bytree": 1.0, "pairs": false, "num_leaves": 8, "min_child_samples": 20, "extra_trees": false}}, "outcome": {"state": "complete", "reason": "", "folds": [{"pr_auc": 0.8703296703296705, "roc_auc": 0.9239130434782609, "f1": 0.5161290322580645, "precision": 0.38095238095238093, "recall": 0.8, "mcc": 0.40931190049161525, "g_mean": 0.7575704874652001, "brier": 0.08711318010359091, "f1_at_half": 0.6956521739130435, "train_rows": 51, "fit_seconds": 0.2053454619999684, "scoring_ms": 13.173053568087719, "model_kb": 76.672}, {"pr_auc": 0.7829800880937245, "roc_auc": 0.898989898989899, "f1": 0.625, "precision": 1.0, "recall": 0.45454545454545453, "mcc": 0.6333004963811236, "g_mean": 0.674199862463242, "brier": 0.08581157200447896, "f1_at_half": 0.5882352941176471, "train_rows": 50, "fit_seconds": 0.209234765000474, "scoring_ms": 382.8900535804028, "model_kb": 67.041}, {"pr_auc": 0.7399342324342325, "roc_auc": 0.9444444444444444, "f1": 0.3333333333333333, "precision": 1.0, "recall": 0.2, "mcc": 0.4120816918460671, "g_mean": 0.4472135954999579, "brier": 0.0857839545560768, "f1_at_half": 0.47058823529411764, "train_rows": 51, "fit_seconds": 0.27088150899999164, "scoring_ms": 21.79081817633811, "model_kb": 122.47}], "first_fold": {"f1": 0.888888888888889, "roc_auc": 0.9239130434782609, "pr_auc": 0.8703296703296705}, "subset": {"kl": 11.659711184058, "entropy": 24.375133687752633, "entropy_gap": 0.9002234387107606}, "candidates": [], "candidates_by": "", "rounds": 122, "seconds": 0.685461736000434}, "finished_at": 1798320980.498324}');
INSERT INTO "trial_user_attributes" VALUES(3,3,'rarelab','{"format_version": 2, "number": 2, "policy": {"sampler": "cssmc", "classifier": "lightgbm", "sampler_params": {"sample_size": 21, "weighted": false, "draws": 1, "clusters": 4, "allocation": "equal", "refine": false, "candidates": 10}, "classifier_params": {"learning_rate": 0.05, "reg_lambda": 1.0, "colsample_bytree": 1.0, "pairs": false, "num_leaves": 8, "min_child_samples": 20, "extra_trees": false}}, "outcome": {"state": "complete", "reason": "", "folds": [{"pr_auc": 0.8156832832293863, "roc_auc": 0.9260869565217391, "f1": 0.7368421052631579, "precision": 0.7777777777777778, "recall": 0.7, "mcc": 0.6846330231594531, "g_mean": 0.8182696483380673, "brier": 0.07028583981567613, "f1_at_half": 0.6, "train_rows": 42, "fit_seconds": 0.12557007000032172, "scoring_ms": 14.803250012716619, "model_kb": 61.864}, {"pr_auc": 0.8002899269346638, "roc_auc": 0.8929292929292929, "f1": 0.7368421052631579, "precision": 0.875, "recall": 0.6363636363636364, "mcc": 0.697277051246695, "g_mean": 0.7888106377466155, "brier": 0.09047655565709996, "f1_at_half": 0.6666666666666666, "train_rows": 41, "fit_seconds": 0.10215491200051474, "scoring_ms": 11.813196416759249, "model_kb": 56.647}, {"pr_auc": 0.6653413444792755, "roc_auc": 0.8977777777777778, "f1": 0.7272727272727273, "precision": 0.6666666666666666, "recall": 0.8, "mcc": 0.6640776601223364, "g_mean": 0.8537498983243799, "brier": 0.0861811558787506, "f1_at_half": 0.6428571428571429, "train_rows": 42, "fit_seconds": 0.1270895349998682, "scoring_ms": 15.467509100827472, "model_kb": 85.264}], "first_fold": {"f1": 0.7499999999999999, "roc_auc": 0.9260869565217391, "pr_auc": 0.8156832832293863}, "subset": {"kl": 40.013078040122, "entropy": 23.65996827072379, "entropy_gap": 0.1850580216819182}, "candidates": [{"values": {"kl": 91.576964249326, "entropy": 23.366264607178405, "entropy_gap": 0.10864564186346826, "f1": 0.7777777777777778, "roc_auc": 0.9195652173913044, "pr_auc": 0.8245599794941901}, "chosen": false}, {"values": {"kl": 138.170140410535, "entropy": 23.17237199857214, "entropy_gap": 0.30253825046973404, "f1": 0.7777777777777778, "roc_auc": 0.9391304347826087, "pr_auc": 0.8503612128612128}, "chosen": false}, {"values": {"kl": 58.662839993888, "entropy": 23.64929333842056, "entropy_gap": 0.1743830893786864, "f1": 0.6666666666666666, "roc_auc": 0.8586956521739131, "pr_auc": 0.6963415308096159}, "chosen": false}, {"values": {"kl": 70.917124691192, "entropy": 24.301618334823516, "entropy_gap": 0.8267080857816431, "f1": 0.7, "roc_auc": 0.9152173913043479, "pr_auc": 0.7570634920634921}, "chosen": false}, {"values": {"kl": 40.013078040122, "entropy": 23.65996827072379, "entropy_gap": 0.1850580216819182, "f1": 0.75, "roc_auc": 0.941304347826087, "pr_auc": 0.8390445001858046}, "chosen": true}, {"values": {"kl": 49.594276526564, "entropy": 23.088275132295355, "entropy_gap": 0.3866351167465183, "f1": 0.8181818181818182, "roc_auc": 0.941304347826087, "pr_auc": 0.8272619047619048}, "chosen": false}, {"values": {"kl": 66.99584823143, "entropy": 23.43455146351858, "entropy_gap": 0.040358785523292084, "f1": 0.7272727272727273, "roc_auc": 0.8956521739130435, "pr_auc": 0.7252887852887853}, "chosen": false}, {"values": {"kl": 511.329637245345, "entropy": 23.224780626873745, "entropy_gap": 0.25012962216812795, "f1": 0.8235294117647058, "roc_auc": 0.9456521739130435, "pr_auc": 0.8616541353383459}, "chosen": false}, {"values": {"kl": 284.529659100289, "entropy": 23.383041801236853, "entropy_gap": 0.09186844780501957, "f1": 0.8235294117647058, "roc_auc": 0.9282608695652174, "pr_auc": 0.8377206851119894}, "chosen": false}, {"values": {"kl": 58.050898464947, "entropy": 22.81905305969113, "entropy_gap": 0.6558571893507441, "f1": 0.6666666666666666, "roc_auc": 0.8826086956521739, "pr_auc": 0.7070242076763816}, "chosen": false}], "candidates_by": "a fixed LightGBM of 25 trees with 8 leaves", "rounds": 109, "seconds": 0.5726344490003612}, "finished_at": 1798320981.3198762}');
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
INSERT INTO "trial_values" VALUES(1,1,0,7.97748007657004820636e-01,'FINITE');
INSERT INTO "trial_values" VALUES(2,2,0,7.97747996952542504089e-01,'FINITE');
INSERT INTO "trial_values" VALUES(3,3,0,7.60438184881108480972e-01,'FINITE');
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
INSERT INTO "trials" VALUES(1,0,1,'COMPLETE','2026-12-26 21:36:17.835128','2026-12-26 21:36:19.534072');
INSERT INTO "trials" VALUES(2,1,1,'COMPLETE','2026-12-26 21:36:19.785416','2026-12-26 21:36:20.498483');
INSERT INTO "trials" VALUES(3,2,1,'COMPLETE','2026-12-26 21:36:20.715043','2026-12-26 21:36:21.320096');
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

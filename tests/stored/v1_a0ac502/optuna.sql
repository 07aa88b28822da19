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
INSERT INTO "study_user_attributes" VALUES(1,1,'rarelab','{"format_version": 1, "id": "ad3c25c01e5d4a1a9fb58510480b13f5", "the table": "0061bc796d72c05b", "the folds": "a3e5652e42798ed4", "--metric": "pr_auc", "--seed": 0, "--samplers": ["class_weight", "cssmc", "entropy_over", "entropy_under", "hard_negative", "none", "random_under", "smote"], "--classifiers": ["extra_trees", "lightgbm", "logistic", "mlp", "random_forest", "xgboost"], "--clusters": null, "--sample-size": null, "--bins": null, "--epsilon": null, "--params": {}}');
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
INSERT INTO "trial_params" VALUES(1,1,'sampler',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["none", "hard_negative", "cssmc", "entropy_under", "random_under", "class_weight", "smote", "entropy_over", "random_over", "borderline_smote", "adasyn", "near_miss", "tomek", "enn", "one_sided", "ncr", "cluster_centroids"]}}');
INSERT INTO "trial_params" VALUES(2,1,'classifier',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["lightgbm", "xgboost", "random_forest", "extra_trees", "logistic", "mlp", "decision_tree"]}}');
INSERT INTO "trial_params" VALUES(3,1,'lightgbm.learning_rate',0.05,'{"name": "FloatDistribution", "attributes": {"step": null, "low": 0.025, "high": 0.2, "log": true}}');
INSERT INTO "trial_params" VALUES(4,1,'lightgbm.reg_lambda',10.0,'{"name": "FloatDistribution", "attributes": {"step": null, "low": 0.3, "high": 50.0, "log": true}}');
INSERT INTO "trial_params" VALUES(5,1,'lightgbm.colsample_bytree',0.6,'{"name": "FloatDistribution", "attributes": {"step": null, "low": 0.25, "high": 1.0, "log": false}}');
INSERT INTO "trial_params" VALUES(6,1,'lightgbm.num_leaves',8.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 3, "high": 8}}');
INSERT INTO "trial_params" VALUES(7,1,'lightgbm.min_child_samples',20.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 3, "high": 30}}');
INSERT INTO "trial_params" VALUES(8,1,'lightgbm.extra_trees',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(9,1,'lightgbm.pairs',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(10,2,'sampler',1.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["none", "hard_negative", "cssmc", "entropy_under", "random_under", "class_weight", "smote", "entropy_over", "random_over", "borderline_smote", "adasyn", "near_miss", "tomek", "enn", "one_sided", "ncr", "cluster_centroids"]}}');
INSERT INTO "trial_params" VALUES(11,2,'classifier',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["lightgbm", "xgboost", "random_forest", "extra_trees", "logistic", "mlp", "decision_tree"]}}');
INSERT INTO "trial_params" VALUES(12,2,'hard_negative.sample_size',29.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 21, "high": 89}}');
INSERT INTO "trial_params" VALUES(13,2,'hard_negative.weighted',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [true, false]}}');
INSERT INTO "trial_params" VALUES(14,2,'hard_negative.draws',1.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 1, "high": 3}}');
INSERT INTO "trial_params" VALUES(15,2,'lightgbm.learning_rate',0.05,'{"name": "FloatDistribution", "attributes": {"step": null, "low": 0.025, "high": 0.2, "log": true}}');
INSERT INTO "trial_params" VALUES(16,2,'lightgbm.reg_lambda',10.0,'{"name": "FloatDistribution", "attributes": {"step": null, "low": 0.3, "high": 50.0, "log": true}}');
INSERT INTO "trial_params" VALUES(17,2,'lightgbm.colsample_bytree',0.6,'{"name": "FloatDistribution", "attributes": {"step": null, "low": 0.25, "high": 1.0, "log": false}}');
INSERT INTO "trial_params" VALUES(18,2,'lightgbm.num_leaves',8.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 3, "high": 8}}');
INSERT INTO "trial_params" VALUES(19,2,'lightgbm.min_child_samples',20.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 3, "high": 30}}');
INSERT INTO "trial_params" VALUES(20,2,'lightgbm.extra_trees',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(21,2,'lightgbm.pairs',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(22,3,'sampler',2.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["none", "hard_negative", "cssmc", "entropy_under", "random_under", "class_weight", "smote", "entropy_over", "random_over", "borderline_smote", "adasyn", "near_miss", "tomek", "enn", "one_sided", "ncr", "cluster_centroids"]}}');
INSERT INTO "trial_params" VALUES(23,3,'classifier',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["lightgbm", "xgboost", "random_forest", "extra_trees", "logistic", "mlp", "decision_tree"]}}');
INSERT INTO "trial_params" VALUES(24,3,'cssmc.sample_size',21.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 21, "high": 89}}');
INSERT INTO "trial_params" VALUES(25,3,'cssmc.weighted',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(26,3,'cssmc.draws',1.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 1, "high": 3}}');
INSERT INTO "trial_params" VALUES(27,3,'cssmc.clusters',2.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 2, "high": 2}}');
INSERT INTO "trial_params" VALUES(28,3,'cssmc.allocation',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["equal", "proportional", "neyman"]}}');
INSERT INTO "trial_params" VALUES(29,3,'cssmc.refine',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(30,3,'cssmc.candidates',10.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 10, "high": 10}}');
INSERT INTO "trial_params" VALUES(31,3,'lightgbm.learning_rate',0.05,'{"name": "FloatDistribution", "attributes": {"step": null, "low": 0.025, "high": 0.2, "log": true}}');
INSERT INTO "trial_params" VALUES(32,3,'lightgbm.reg_lambda',10.0,'{"name": "FloatDistribution", "attributes": {"step": null, "low": 0.3, "high": 50.0, "log": true}}');
INSERT INTO "trial_params" VALUES(33,3,'lightgbm.colsample_bytree',0.6,'{"name": "FloatDistribution", "attributes": {"step": null, "low": 0.25, "high": 1.0, "log": false}}');
INSERT INTO "trial_params" VALUES(34,3,'lightgbm.num_leaves',8.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 3, "high": 8}}');
INSERT INTO "trial_params" VALUES(35,3,'lightgbm.min_child_samples',20.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 3, "high": 30}}');
INSERT INTO "trial_params" VALUES(36,3,'lightgbm.extra_trees',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(37,3,'lightgbm.pairs',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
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
INSERT INTO "trial_user_attributes" VALUES(1,1,'rarelab','{"format_version": 1, "number": 0, "policy": {"sampler": "none", "classifier": "lightgbm", "sampler_params": {}, "classifier_params": {"learning_rate": 0.05, "reg_lambda": 10.0, "colsample_bytree": 0.6, "num_leaves": 8, "min_child_samples": 20, "extra_trees": false, "pairs": false}}, "outcome": {"state": "complete", "reason": "", "folds": [{"pr_auc": 0.7939147688060733, "roc_auc": 0.9377777777777778, "f1": 0.7619047619047619, "precision": 0.7272727272727273, "recall": 0.8, "mcc": 0.7071067811865475, "g_mean": 0.8640987597877147, "brier": 0.06591091213586785, "f1_at_half": 0.8421052631578947, "train_rows": 110, "fit_seconds": 2.776834785000119}, {"pr_auc": 0.7345238095238095, "roc_auc": 0.9, "f1": 0.625, "precision": 0.8333333333333334, "recall": 0.5, "mcc": 0.5910967041703311, "g_mean": 0.699205898780101, "brier": 0.09436285369371845, "f1_at_half": 0.625, "train_rows": 110, "fit_seconds": 1.7782115640002303}, {"pr_auc": 0.8463924963924966, "roc_auc": 0.9049586776859504, "f1": 0.7368421052631579, "precision": 0.875, "recall": 0.6363636363636364, "mcc": 0.6962093412246855, "g_mean": 0.7886068896771579, "brier": 0.08105799985848411, "f1_at_half": 0.7368421052631579, "train_rows": 110, "fit_seconds": 1.4239635180001642}], "offsets": {}, "subset": {"kl": 0.0, "entropy": 14.92091974309039, "entropy_gap": 2.1523001337450367}, "candidates": [], "rounds": 385, "seconds": 5.9880686100000275}, "finished_at": 1798316383.719827}');
INSERT INTO "trial_user_attributes" VALUES(2,2,'rarelab','{"format_version": 1, "number": 1, "policy": {"sampler": "hard_negative", "classifier": "lightgbm", "sampler_params": {"sample_size": 29, "weighted": true, "draws": 1}, "classifier_params": {"learning_rate": 0.05, "reg_lambda": 10.0, "colsample_bytree": 0.6, "num_leaves": 8, "min_child_samples": 20, "extra_trees": false, "pairs": false}}, "outcome": {"state": "complete", "reason": "", "folds": [{"pr_auc": 0.821686507936508, "roc_auc": 0.94, "f1": 0.64, "precision": 0.5333333333333333, "recall": 0.8, "mcc": 0.5581052602166382, "g_mean": 0.8219218670625302, "brier": 0.07490858929672191, "f1_at_half": 0.7619047619047619, "train_rows": 50, "fit_seconds": 40.03922885200018}, {"pr_auc": 0.7399840510366825, "roc_auc": 0.8844444444444445, "f1": 0.6666666666666666, "precision": 1.0, "recall": 0.5, "mcc": 0.6708203932499368, "g_mean": 0.7071067811865476, "brier": 0.08916818721345943, "f1_at_half": 0.6666666666666666, "train_rows": 50, "fit_seconds": 76.74588234700013}, {"pr_auc": 0.8248625248625249, "roc_auc": 0.9111570247933884, "f1": 0.6666666666666666, "precision": 0.8571428571428571, "recall": 0.5454545454545454, "mcc": 0.6273764344284781, "g_mean": 0.7301081092822278, "brier": 0.07890250944486389, "f1_at_half": 0.631578947368421, "train_rows": 49, "fit_seconds": 80.54266852300043}], "offsets": {}, "subset": {"kl": 1.053169763786, "entropy": 14.175106380428014, "entropy_gap": 1.40648677108266}, "candidates": [], "rounds": 498, "seconds": 197.33169775900024}, "finished_at": 1798316581.2063282}');
INSERT INTO "trial_user_attributes" VALUES(3,3,'rarelab','{"format_version": 1, "number": 2, "policy": {"sampler": "cssmc", "classifier": "lightgbm", "sampler_params": {"sample_size": 21, "weighted": false, "draws": 1, "clusters": 2, "allocation": "equal", "refine": false, "candidates": 10}, "classifier_params": {"learning_rate": 0.05, "reg_lambda": 10.0, "colsample_bytree": 0.6, "num_leaves": 8, "min_child_samples": 20, "extra_trees": false, "pairs": false}}, "outcome": {"state": "pruned", "reason": "-0.137 against the leader after 2 of 3 folds", "folds": [{"pr_auc": 0.6783121769534812, "roc_auc": 0.9088888888888889, "f1": 0.5405405405405406, "precision": 0.37037037037037035, "recall": 1.0, "mcc": 0.4800548665487304, "g_mean": 0.7888106377466155, "brier": 0.1022309700113367, "f1_at_half": 0.5714285714285714, "train_rows": 42, "fit_seconds": 0.282914602999881}, {"pr_auc": 0.6101010101010101, "roc_auc": 0.8755555555555555, "f1": 0.47058823529411764, "precision": 0.5714285714285714, "recall": 0.4, "mcc": 0.38575837490522974, "g_mean": 0.6110100926607787, "brier": 0.11456189593055814, "f1_at_half": 0.5217391304347826, "train_rows": 42, "fit_seconds": 14.716954127000008}], "offsets": {"pr_auc": 0.014675748458643167, "roc_auc": -0.0003550658096113102, "f1": 0.004444444444444362, "precision": 0.030158730158730163, "recall": -0.034848484848484906, "mcc": 0.004304535898396966, "g_mean": -0.01146873828077044, "f1_at_half": -0.027568922305764354}, "subset": {"kl": 1.137486877046, "entropy": 13.516444276209818, "entropy_gap": 0.7478246668644637}, "candidates": [{"values": {"kl": 2.801425832075}, "chosen": false}, {"values": {"kl": 1.252793216774}, "chosen": false}, {"values": {"kl": 1.906751214266}, "chosen": false}, {"values": {"kl": 1.310707982967}, "chosen": false}, {"values": {"kl": 2.150038436677}, "chosen": false}, {"values": {"kl": 1.137486877046}, "chosen": true}, {"values": {"kl": 1.445770942459}, "chosen": false}, {"values": {"kl": 2.259454923921}, "chosen": false}, {"values": {"kl": 3.102188628805}, "chosen": false}, {"values": {"kl": 2.568003247827}, "chosen": false}], "rounds": 411, "seconds": 15.013488414000221}, "finished_at": 1798316596.2710664}');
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
INSERT INTO "trial_values" VALUES(1,1,0,7.91610358240793066109e-01,'FINITE');
INSERT INTO "trial_values" VALUES(2,2,0,7.95511027945238424763e-01,'FINITE');
INSERT INTO "trial_values" VALUES(3,3,0,6.5888234198588879753e-01,'FINITE');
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
INSERT INTO "trials" VALUES(1,0,1,'COMPLETE','2026-12-26 20:19:43.733476','2026-12-26 20:19:43.733476');
INSERT INTO "trials" VALUES(2,1,1,'COMPLETE','2026-12-26 20:23:01.207099','2026-12-26 20:23:01.207099');
INSERT INTO "trials" VALUES(3,2,1,'PRUNED','2026-12-26 20:23:16.271760','2026-12-26 20:23:16.271760');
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

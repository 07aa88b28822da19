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
INSERT INTO "study_user_attributes" VALUES(1,1,'rarelab','{"format_version": 1, "id": "e4004da0ebc644c4be0c8baa71e8ed75", "the table": "617bc436815fe3ab", "the folds": "bb83816cee3f0767", "--metric": "pr_auc", "--seed": 0, "--samplers": ["cssmc", "entropy_under", "none"], "--classifiers": ["logistic"], "--clusters": null, "--sample-size": null, "--bins": null, "--epsilon": null, "--params": {}}');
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
INSERT INTO "trial_params" VALUES(2,1,'classifier',4.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["lightgbm", "xgboost", "random_forest", "extra_trees", "logistic", "mlp", "decision_tree"]}}');
INSERT INTO "trial_params" VALUES(3,1,'logistic.C',0.1,'{"name": "FloatDistribution", "attributes": {"step": null, "low": 0.002, "high": 30.0, "log": true}}');
INSERT INTO "trial_params" VALUES(4,1,'logistic.kernel',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["linear", "rbf"]}}');
INSERT INTO "trial_params" VALUES(5,2,'sampler',2.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["none", "hard_negative", "cssmc", "entropy_under", "random_under", "class_weight", "smote", "entropy_over", "random_over", "borderline_smote", "adasyn", "near_miss", "tomek", "enn", "one_sided", "ncr", "cluster_centroids"]}}');
INSERT INTO "trial_params" VALUES(6,2,'classifier',4.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["lightgbm", "xgboost", "random_forest", "extra_trees", "logistic", "mlp", "decision_tree"]}}');
INSERT INTO "trial_params" VALUES(7,2,'cssmc.sample_size',16.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 16, "high": 64}}');
INSERT INTO "trial_params" VALUES(8,2,'cssmc.weighted',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(9,2,'cssmc.draws',1.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 1, "high": 3}}');
INSERT INTO "trial_params" VALUES(10,2,'cssmc.clusters',2.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 2, "high": 2}}');
INSERT INTO "trial_params" VALUES(11,2,'cssmc.allocation',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["equal", "proportional", "neyman"]}}');
INSERT INTO "trial_params" VALUES(12,2,'cssmc.refine',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(13,2,'cssmc.candidates',10.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 10, "high": 10}}');
INSERT INTO "trial_params" VALUES(14,2,'logistic.C',0.1,'{"name": "FloatDistribution", "attributes": {"step": null, "low": 0.002, "high": 30.0, "log": true}}');
INSERT INTO "trial_params" VALUES(15,2,'logistic.kernel',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["linear", "rbf"]}}');
INSERT INTO "trial_params" VALUES(16,3,'sampler',3.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["none", "hard_negative", "cssmc", "entropy_under", "random_under", "class_weight", "smote", "entropy_over", "random_over", "borderline_smote", "adasyn", "near_miss", "tomek", "enn", "one_sided", "ncr", "cluster_centroids"]}}');
INSERT INTO "trial_params" VALUES(17,3,'classifier',4.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["lightgbm", "xgboost", "random_forest", "extra_trees", "logistic", "mlp", "decision_tree"]}}');
INSERT INTO "trial_params" VALUES(18,3,'entropy_under.sample_size',16.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 16, "high": 64}}');
INSERT INTO "trial_params" VALUES(19,3,'entropy_under.weighted',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(20,3,'entropy_under.draws',1.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 1, "high": 3}}');
INSERT INTO "trial_params" VALUES(21,3,'entropy_under.bins',8.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 4, "high": 8}}');
INSERT INTO "trial_params" VALUES(22,3,'entropy_under.epsilon',0.01,'{"name": "FloatDistribution", "attributes": {"step": null, "low": 0.002, "high": 0.5, "log": true}}');
INSERT INTO "trial_params" VALUES(23,3,'entropy_under.estimator',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["histogram", "knn"]}}');
INSERT INTO "trial_params" VALUES(24,3,'entropy_under.refine',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(25,3,'entropy_under.candidates',30.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 30, "high": 30}}');
INSERT INTO "trial_params" VALUES(26,3,'logistic.C',0.1,'{"name": "FloatDistribution", "attributes": {"step": null, "low": 0.002, "high": 30.0, "log": true}}');
INSERT INTO "trial_params" VALUES(27,3,'logistic.kernel',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["linear", "rbf"]}}');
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
INSERT INTO "trial_user_attributes" VALUES(1,1,'rarelab','{"format_version": 1, "number": 0, "policy": {"sampler": "none", "classifier": "logistic", "sampler_params": {}, "classifier_params": {"C": 0.1, "kernel": "linear"}}, "outcome": {"state": "complete", "reason": "", "folds": [{"pr_auc": 0.5680173992673991, "roc_auc": 0.80859375, "f1": 0.5, "precision": 0.5, "recall": 0.5, "mcc": 0.375, "g_mean": 0.6614378277661477, "brier": 0.13386182042921857, "f1_at_half": 0.2222222222222222, "train_rows": 80, "fit_seconds": 0.008683596000082616}, {"pr_auc": 0.826388888888889, "roc_auc": 0.9296875, "f1": 0.5161290322580645, "precision": 0.34782608695652173, "recall": 1.0, "mcc": 0.42986347681054754, "g_mean": 0.7288689868556626, "brier": 0.11105216660678208, "f1_at_half": 0.2222222222222222, "train_rows": 80, "fit_seconds": 0.007601664000048913}, {"pr_auc": 0.5185630341880342, "roc_auc": 0.76953125, "f1": 0.47619047619047616, "precision": 0.38461538461538464, "recall": 0.625, "mcc": 0.3202563076101743, "g_mean": 0.6846531968814576, "brier": 0.13227964085969984, "f1_at_half": 0.4, "train_rows": 80, "fit_seconds": 0.006694362999951409}], "offsets": {}, "subset": {"kl": 0.0, "entropy": 16.81135513630389, "entropy_gap": 2.5888894679742727}, "candidates": [], "rounds": null, "seconds": 0.04320563700002822}, "finished_at": 1798241616.8533335}');
INSERT INTO "trial_user_attributes" VALUES(2,2,'rarelab','{"format_version": 1, "number": 1, "policy": {"sampler": "cssmc", "classifier": "logistic", "sampler_params": {"sample_size": 16, "weighted": false, "draws": 1, "clusters": 2, "allocation": "equal", "refine": false, "candidates": 10}, "classifier_params": {"C": 0.1, "kernel": "linear"}}, "outcome": {"state": "complete", "reason": "", "folds": [{"pr_auc": 0.3223875324068171, "roc_auc": 0.61328125, "f1": 0.4, "precision": 0.42857142857142855, "recall": 0.375, "mcc": 0.2631806779839076, "g_mean": 0.57282196186948, "brier": 0.1543081674690709, "f1_at_half": 0.3, "train_rows": 32, "fit_seconds": 0.04248608499983675}, {"pr_auc": 0.8318452380952381, "roc_auc": 0.921875, "f1": 0.6086956521739131, "precision": 0.4666666666666667, "recall": 0.875, "mcc": 0.5163977794943223, "g_mean": 0.8100925873009825, "brier": 0.11407737928956449, "f1_at_half": 0.5, "train_rows": 32, "fit_seconds": 0.05490408900004695}, {"pr_auc": 0.534981684981685, "roc_auc": 0.7890625, "f1": 0.25, "precision": 0.25, "recall": 0.25, "mcc": 0.0625, "g_mean": 0.45069390943299864, "brier": 0.13391245483413877, "f1_at_half": 0.5384615384615384, "train_rows": 32, "fit_seconds": 0.043803634000141756}], "offsets": {}, "subset": {"kl": 2.682257626400251, "entropy": 15.754551477755102, "entropy_gap": 1.5320858094254834}, "candidates": [{"values": {"kl": 18.752773542234547}, "chosen": false}, {"values": {"kl": 8.70305017436893}, "chosen": false}, {"values": {"kl": 61.9081305305252}, "chosen": false}, {"values": {"kl": 11.113482768292133}, "chosen": false}, {"values": {"kl": 19.17428622422862}, "chosen": false}, {"values": {"kl": 625.3094790271809}, "chosen": false}, {"values": {"kl": 11.018275404949993}, "chosen": false}, {"values": {"kl": 48.855105361899554}, "chosen": false}, {"values": {"kl": 2.682257626400251}, "chosen": true}, {"values": {"kl": 5.629358836680586}, "chosen": false}], "rounds": null, "seconds": 0.15038987000002635}, "finished_at": 1798241617.072156}');
INSERT INTO "trial_user_attributes" VALUES(3,3,'rarelab','{"format_version": 1, "number": 2, "policy": {"sampler": "entropy_under", "classifier": "logistic", "sampler_params": {"sample_size": 16, "weighted": false, "draws": 1, "bins": 8, "epsilon": 0.01, "estimator": "histogram", "refine": false, "candidates": 30}, "classifier_params": {"C": 0.1, "kernel": "linear"}}, "outcome": {"state": "pruned", "reason": "-0.111 against the leader after 2 of 3 folds", "folds": [{"pr_auc": 0.3861762839778268, "roc_auc": 0.6875, "f1": 0.42857142857142855, "precision": 0.5, "recall": 0.375, "mcc": 0.3150630189063022, "g_mean": 0.582961190818051, "brier": 0.1474100671076552, "f1_at_half": 0.4, "train_rows": 32, "fit_seconds": 0.004760597000085909}, {"pr_auc": 0.7853020334928229, "roc_auc": 0.9140625, "f1": 0.5714285714285714, "precision": 0.6666666666666666, "recall": 0.5, "mcc": 0.4900980294098034, "g_mean": 0.6846531968814576, "brier": 0.12240981058869345, "f1_at_half": 0.56, "train_rows": 32, "fit_seconds": 0.008780034999972486}], "offsets": {"pr_auc": -0.05954670329670331, "roc_auc": -0.033203125, "f1": -0.010624679979518659, "precision": -0.01309921962095878, "recall": -0.04166666666666663, "mcc": -0.02739181026503318, "g_mean": -0.0035000701431491255, "f1_at_half": 0.05925925925925929}, "subset": {"kl": 21.807263428289108, "entropy": 14.469416835594233, "entropy_gap": 0.24695116726461386}, "candidates": [{"values": {"entropy_gap": 1.062533156487861}, "chosen": false}, {"values": {"entropy_gap": 0.9285138453149226}, "chosen": false}, {"values": {"entropy_gap": 0.9607986249398675}, "chosen": false}, {"values": {"entropy_gap": 0.6875828990377251}, "chosen": false}, {"values": {"entropy_gap": 1.1006815738715883}, "chosen": false}, {"values": {"entropy_gap": 0.5164153639406059}, "chosen": false}, {"values": {"entropy_gap": 0.32100986886542593}, "chosen": true}, {"values": {"entropy_gap": 1.3297215098923534}, "chosen": false}, {"values": {"entropy_gap": 1.3509588894917783}, "chosen": false}, {"values": {"entropy_gap": 1.2904540259253068}, "chosen": false}, {"values": {"entropy_gap": 1.1813047504541636}, "chosen": false}, {"values": {"entropy_gap": 0.6789302154074832}, "chosen": false}, {"values": {"entropy_gap": 1.5270586303873799}, "chosen": false}, {"values": {"entropy_gap": 0.8364250393464872}, "chosen": false}, {"values": {"entropy_gap": 1.2147014451521994}, "chosen": false}, {"values": {"entropy_gap": 1.1722266859533512}, "chosen": false}, {"values": {"entropy_gap": 1.3253951680772307}, "chosen": false}, {"values": {"entropy_gap": 0.46580112371147564}, "chosen": false}, {"values": {"entropy_gap": 0.8946917697463181}, "chosen": false}, {"values": {"entropy_gap": 1.4756318313217243}, "chosen": false}, {"values": {"entropy_gap": 0.40432711807984134}, "chosen": false}, {"values": {"entropy_gap": 1.0555127420409}, "chosen": false}, {"values": {"entropy_gap": 0.8346122870504153}, "chosen": false}, {"values": {"entropy_gap": 0.5481181794663463}, "chosen": false}, {"values": {"entropy_gap": 0.72966332876039}, "chosen": false}, {"values": {"entropy_gap": 1.5727406648180313}, "chosen": false}, {"values": {"entropy_gap": 0.7961884133142796}, "chosen": false}, {"values": {"entropy_gap": 1.3692644502118139}, "chosen": false}, {"values": {"entropy_gap": 0.6984737158346128}, "chosen": false}, {"values": {"entropy_gap": 0.5278881448366963}, "chosen": false}], "rounds": null, "seconds": 0.023612963999994463}, "finished_at": 1798241617.1831079}');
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
INSERT INTO "trial_values" VALUES(1,1,0,6.37656440781440791987e-01,'FINITE');
INSERT INTO "trial_values" VALUES(2,2,0,5.63071485161246720885e-01,'FINITE');
INSERT INTO "trial_values" VALUES(3,3,0,5.26192455438621586871e-01,'FINITE');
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
INSERT INTO "trials" VALUES(1,0,1,'COMPLETE','2026-12-25 23:33:36.854059','2026-12-25 23:33:36.854059');
INSERT INTO "trials" VALUES(2,1,1,'COMPLETE','2026-12-25 23:33:37.074325','2026-12-25 23:33:37.074325');
INSERT INTO "trials" VALUES(3,2,1,'PRUNED','2026-12-25 23:33:37.183814','2026-12-25 23:33:37.183814');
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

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
INSERT INTO "study_user_attributes" VALUES(1,1,'rarelab','{"format_version": 7, "id": "2f2f94882c174f8d82f41b52c973a557", "the table": "423d2d24cde40c3d", "the folds": "e766689a7e73aeb3", "--metric": "pr_auc", "--seed": 0, "--increasing": ["a", "day"], "--decreasing": ["b"], "--samplers": ["cssmc", "none"], "--classifiers": ["lightgbm"], "--clusters": null, "--sample-size": null, "--bins": null, "--epsilon": null, "--params": {"num_leaves": "4", "learning_rate": "0.2", "cssmc.sample_size": "100"}}');
INSERT INTO "study_user_attributes" VALUES(2,2,'rarelab_study_id','"2f2f94882c174f8d82f41b52c973a557"');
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
INSERT INTO "trial_intermediate_values" VALUES(1,1,0,7.91561771561771543304e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(2,1,1,8.71475330225330191424e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(3,1,2,8.51085365252031933458e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(4,3,0,7.1983201983201983154e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(5,3,1,8.21601833670799086561e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(6,3,2,8.07669887938087138756e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(7,5,0,7.49619600926790474737e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(8,5,1,8.47032022685617391744e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(9,5,2,8.29211824647554496259e-01,'FINITE');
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
INSERT INTO "trial_params" VALUES(4,1,'lightgbm.reg_lambda',3.0,'{"name": "FloatDistribution", "attributes": {"step": null, "low": 0.3, "high": 50.0, "log": true}}');
INSERT INTO "trial_params" VALUES(5,1,'lightgbm.colsample_bytree',0.6,'{"name": "FloatDistribution", "attributes": {"step": null, "low": 0.25, "high": 1.0, "log": false}}');
INSERT INTO "trial_params" VALUES(6,1,'lightgbm.pairs',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(7,1,'lightgbm.num_leaves',4.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 4, "high": 4}}');
INSERT INTO "trial_params" VALUES(8,1,'lightgbm.min_child_samples',20.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 3, "high": 30}}');
INSERT INTO "trial_params" VALUES(9,1,'lightgbm.extra_trees',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(10,2,'sampler',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["none", "hard_negative", "cssmc", "entropy_under", "random_under", "class_weight", "smote", "entropy_over", "random_over", "borderline_smote", "adasyn", "near_miss", "tomek", "enn", "one_sided", "ncr", "cluster_centroids", "self_paced"]}}');
INSERT INTO "trial_params" VALUES(11,3,'sampler',2.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["none", "hard_negative", "cssmc", "entropy_under", "random_under", "class_weight", "smote", "entropy_over", "random_over", "borderline_smote", "adasyn", "near_miss", "tomek", "enn", "one_sided", "ncr", "cluster_centroids", "self_paced"]}}');
INSERT INTO "trial_params" VALUES(12,3,'classifier',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["lightgbm", "xgboost", "random_forest", "extra_trees", "logistic", "mlp", "decision_tree", "catboost", "knn"]}}');
INSERT INTO "trial_params" VALUES(13,3,'cssmc.sample_size',100.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 100, "high": 100}}');
INSERT INTO "trial_params" VALUES(14,3,'cssmc.weighted',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(15,3,'cssmc.draws',1.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 1, "high": 1}}');
INSERT INTO "trial_params" VALUES(16,3,'cssmc.clusters',4.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 2, "high": 4}}');
INSERT INTO "trial_params" VALUES(17,3,'cssmc.allocation',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["equal", "proportional", "neyman"]}}');
INSERT INTO "trial_params" VALUES(18,3,'cssmc.refine',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(19,3,'cssmc.candidates',10.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 10, "high": 10}}');
INSERT INTO "trial_params" VALUES(20,3,'lightgbm.learning_rate',0.2,'{"name": "FloatDistribution", "attributes": {"step": null, "low": 0.2, "high": 0.2, "log": true}}');
INSERT INTO "trial_params" VALUES(21,3,'lightgbm.reg_lambda',3.0,'{"name": "FloatDistribution", "attributes": {"step": null, "low": 0.3, "high": 50.0, "log": true}}');
INSERT INTO "trial_params" VALUES(22,3,'lightgbm.colsample_bytree',0.6,'{"name": "FloatDistribution", "attributes": {"step": null, "low": 0.25, "high": 1.0, "log": false}}');
INSERT INTO "trial_params" VALUES(23,3,'lightgbm.pairs',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(24,3,'lightgbm.num_leaves',4.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 4, "high": 4}}');
INSERT INTO "trial_params" VALUES(25,3,'lightgbm.min_child_samples',20.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 3, "high": 30}}');
INSERT INTO "trial_params" VALUES(26,3,'lightgbm.extra_trees',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(27,4,'weighted',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(28,4,'clusters',4.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 2, "high": 4}}');
INSERT INTO "trial_params" VALUES(29,4,'allocation',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["equal", "proportional", "neyman"]}}');
INSERT INTO "trial_params" VALUES(30,4,'refine',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(31,4,'sampler',2.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["none", "hard_negative", "cssmc", "entropy_under", "random_under", "class_weight", "smote", "entropy_over", "random_over", "borderline_smote", "adasyn", "near_miss", "tomek", "enn", "one_sided", "ncr", "cluster_centroids", "self_paced"]}}');
INSERT INTO "trial_params" VALUES(32,5,'sampler',2.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["none", "hard_negative", "cssmc", "entropy_under", "random_under", "class_weight", "smote", "entropy_over", "random_over", "borderline_smote", "adasyn", "near_miss", "tomek", "enn", "one_sided", "ncr", "cluster_centroids", "self_paced"]}}');
INSERT INTO "trial_params" VALUES(33,5,'classifier',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["lightgbm", "xgboost", "random_forest", "extra_trees", "logistic", "mlp", "decision_tree", "catboost", "knn"]}}');
INSERT INTO "trial_params" VALUES(34,5,'cssmc.sample_size',100.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 100, "high": 100}}');
INSERT INTO "trial_params" VALUES(35,5,'cssmc.weighted',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(36,5,'cssmc.draws',1.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 1, "high": 1}}');
INSERT INTO "trial_params" VALUES(37,5,'cssmc.clusters',3.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 2, "high": 4}}');
INSERT INTO "trial_params" VALUES(38,5,'cssmc.allocation',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["equal", "proportional", "neyman"]}}');
INSERT INTO "trial_params" VALUES(39,5,'cssmc.refine',1.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(40,5,'cssmc.candidates',10.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 10, "high": 10}}');
INSERT INTO "trial_params" VALUES(41,5,'lightgbm.learning_rate',0.2,'{"name": "FloatDistribution", "attributes": {"step": null, "low": 0.2, "high": 0.2, "log": true}}');
INSERT INTO "trial_params" VALUES(42,5,'lightgbm.reg_lambda',3.0,'{"name": "FloatDistribution", "attributes": {"step": null, "low": 0.3, "high": 50.0, "log": true}}');
INSERT INTO "trial_params" VALUES(43,5,'lightgbm.colsample_bytree',0.6,'{"name": "FloatDistribution", "attributes": {"step": null, "low": 0.25, "high": 1.0, "log": false}}');
INSERT INTO "trial_params" VALUES(44,5,'lightgbm.pairs',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(45,5,'lightgbm.num_leaves',4.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 4, "high": 4}}');
INSERT INTO "trial_params" VALUES(46,5,'lightgbm.min_child_samples',20.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 3, "high": 30}}');
INSERT INTO "trial_params" VALUES(47,5,'lightgbm.extra_trees',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(48,6,'weighted',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(49,6,'clusters',3.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 2, "high": 4}}');
INSERT INTO "trial_params" VALUES(50,6,'allocation',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["equal", "proportional", "neyman"]}}');
INSERT INTO "trial_params" VALUES(51,6,'refine',1.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(52,6,'sampler',2.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["none", "hard_negative", "cssmc", "entropy_under", "random_under", "class_weight", "smote", "entropy_over", "random_over", "borderline_smote", "adasyn", "near_miss", "tomek", "enn", "one_sided", "ncr", "cluster_centroids", "self_paced"]}}');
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
INSERT INTO "trial_user_attributes" VALUES(1,1,'rarelab','{"format_version": 7, "number": 0, "policy": {"sampler": "none", "classifier": "lightgbm", "sampler_params": {}, "classifier_params": {"learning_rate": 0.2, "reg_lambda": 3.0, "colsample_bytree": 0.6, "pairs": false, "num_leaves": 4, "min_child_samples": 20, "extra_trees": false}, "on_reduced_table": false}, "outcome": {"state": "complete", "reason": "", "folds": [{"pr_auc": 0.7915617715617715, "roc_auc": 0.8627450980392157, "f1": 0.631578947368421, "precision": 0.6, "recall": 0.6666666666666666, "mcc": 0.5636018619766345, "g_mean": 0.7838233761296739, "brier": 0.0662883052349391, "f1_at_half": 0.8, "train_rows": 120, "fit_seconds": 0.18423253599758027, "scoring_ms": 8.73790001302647, "model_kb": 24.984}, {"pr_auc": 0.9513888888888888, "roc_auc": 0.9847494553376906, "f1": 0.6153846153846154, "precision": 1.0, "recall": 0.4444444444444444, "mcc": 0.6362090102803518, "g_mean": 0.6666666666666666, "brier": 0.05186045673409112, "f1_at_half": 0.6153846153846154, "train_rows": 120, "fit_seconds": 0.4578847369994037, "scoring_ms": 24.023433312928926, "model_kb": 20.212}, {"pr_auc": 0.8103054353054353, "roc_auc": 0.9586056644880174, "f1": 0.7619047619047619, "precision": 0.6666666666666666, "recall": 0.8888888888888888, "mcc": 0.7234780434144716, "g_mean": 0.905081274411177, "brier": 0.05685231062020757, "f1_at_half": 0.8235294117647058, "train_rows": 120, "fit_seconds": 0.25947016300051473, "scoring_ms": 8.213416670817727, "model_kb": 37.847}], "first_fold": {"f1": 0.8, "roc_auc": 0.8627450980392157, "pr_auc": 0.7915617715617715}, "subset": {"kl": 0.0, "entropy": 39.78919204125071, "entropy_gap": 2.2575156367681473}, "candidates": [], "candidates_by": "", "rounds": 36, "seconds": 0.9015874359974987}, "finished_at": 1798561340.864934, "stage": "samplers", "proposed_by": "portfolio"}');
INSERT INTO "trial_user_attributes" VALUES(2,2,'trial','0');
INSERT INTO "trial_user_attributes" VALUES(3,3,'rarelab','{"format_version": 7, "number": 1, "policy": {"sampler": "cssmc", "classifier": "lightgbm", "sampler_params": {"sample_size": 100, "weighted": false, "draws": 1, "clusters": 4, "allocation": "equal", "refine": false, "candidates": 10}, "classifier_params": {"learning_rate": 0.2, "reg_lambda": 3.0, "colsample_bytree": 0.6, "pairs": false, "num_leaves": 4, "min_child_samples": 20, "extra_trees": false}, "on_reduced_table": false}, "outcome": {"state": "complete", "reason": "", "folds": [{"pr_auc": 0.7198320198320198, "roc_auc": 0.8453159041394336, "f1": 0.7, "precision": 0.6363636363636364, "recall": 0.7777777777777778, "mcc": 0.6453633629788592, "g_mean": 0.8466260090078384, "brier": 0.07062155505489481, "f1_at_half": 0.6666666666666666, "train_rows": 118, "fit_seconds": 0.06311146900043241, "scoring_ms": 6.540100002894178, "model_kb": 23.09}, {"pr_auc": 0.9233716475095785, "roc_auc": 0.9564270152505446, "f1": 0.9411764705882353, "precision": 1.0, "recall": 0.8888888888888888, "mcc": 0.9336995618478525, "g_mean": 0.9428090415820634, "brier": 0.05548676772359767, "f1_at_half": 0.6153846153846154, "train_rows": 118, "fit_seconds": 0.020806066000659484, "scoring_ms": 7.364649961042839, "model_kb": 31.175}, {"pr_auc": 0.7798059964726631, "roc_auc": 0.9389978213507625, "f1": 0.7619047619047619, "precision": 0.6666666666666666, "recall": 0.8888888888888888, "mcc": 0.7234780434144716, "g_mean": 0.905081274411177, "brier": 0.06258781461944728, "f1_at_half": 0.7058823529411765, "train_rows": 118, "fit_seconds": 0.019631840998044936, "scoring_ms": 7.353800053048569, "model_kb": 26.054}], "first_fold": {"f1": 0.7058823529411765, "roc_auc": 0.8453159041394336, "pr_auc": 0.7198320198320198}, "subset": {"kl": 0.086708707882, "entropy": 39.882270479803246, "entropy_gap": 2.3505940753206858}, "candidates": [{"values": {"kl": 0.144446779304, "entropy": 39.746884681344355, "entropy_gap": 2.2152082768617944, "f1": 0.7368421052631579, "roc_auc": 0.8758169934640523, "pr_auc": 0.7881850175967824}, "chosen": false}, {"values": {"kl": 0.096342923123, "entropy": 39.8010333950252, "entropy_gap": 2.26935699054264, "f1": 0.7368421052631579, "roc_auc": 0.8823529411764706, "pr_auc": 0.7685563114134543}, "chosen": false}, {"values": {"kl": 0.086708707882, "entropy": 39.882270479803246, "entropy_gap": 2.3505940753206858, "f1": 0.75, "roc_auc": 0.8856209150326797, "pr_auc": 0.7426313257892205}, "chosen": true}, {"values": {"kl": 0.236361714019, "entropy": 39.76458620479133, "entropy_gap": 2.232909800308768, "f1": 0.7272727272727273, "roc_auc": 0.8845315904139434, "pr_auc": 0.7975798711092829}, "chosen": false}, {"values": {"kl": 0.13186670317, "entropy": 39.76458471316506, "entropy_gap": 2.2329083086824966, "f1": 0.7, "roc_auc": 0.8660130718954249, "pr_auc": 0.6927401780850057}, "chosen": false}, {"values": {"kl": 0.155659347582, "entropy": 39.76410175070913, "entropy_gap": 2.23242534622657, "f1": 0.6666666666666666, "roc_auc": 0.869281045751634, "pr_auc": 0.7122819817941769}, "chosen": false}, {"values": {"kl": 0.244608191725, "entropy": 39.7602772935822, "entropy_gap": 2.2286008890996385, "f1": 0.6363636363636364, "roc_auc": 0.8583877995642701, "pr_auc": 0.6960359563807839}, "chosen": false}, {"values": {"kl": 0.125301484194, "entropy": 39.762495709526995, "entropy_gap": 2.2308193050444345, "f1": 0.8, "roc_auc": 0.8954248366013072, "pr_auc": 0.7997895622895624}, "chosen": false}, {"values": {"kl": 0.285065559873, "entropy": 39.79609654956644, "entropy_gap": 2.264420145083882, "f1": 0.7142857142857143, "roc_auc": 0.869281045751634, "pr_auc": 0.7583333333333333}, "chosen": false}, {"values": {"kl": 0.175611374328, "entropy": 39.72831607860482, "entropy_gap": 2.1966396741222596, "f1": 0.75, "roc_auc": 0.8932461873638344, "pr_auc": 0.7535050578528839}, "chosen": false}], "candidates_by": "a fixed LightGBM of 25 trees with 8 leaves", "rounds": 37, "seconds": 0.19613330199717893}, "finished_at": 1798561341.1108754, "stage": "samplers", "proposed_by": "portfolio"}');
INSERT INTO "trial_user_attributes" VALUES(4,4,'trial','1');
INSERT INTO "trial_user_attributes" VALUES(5,5,'rarelab','{"format_version": 7, "number": 2, "policy": {"sampler": "cssmc", "classifier": "lightgbm", "sampler_params": {"sample_size": 100, "weighted": false, "draws": 1, "clusters": 3, "allocation": "equal", "refine": true, "candidates": 10}, "classifier_params": {"learning_rate": 0.2, "reg_lambda": 3.0, "colsample_bytree": 0.6, "pairs": false, "num_leaves": 4, "min_child_samples": 20, "extra_trees": false}, "on_reduced_table": false}, "outcome": {"state": "complete", "reason": "", "folds": [{"pr_auc": 0.7496196009267905, "roc_auc": 0.8518518518518519, "f1": 0.6666666666666666, "precision": 0.5833333333333334, "recall": 0.7777777777777778, "mcc": 0.6067880364121375, "g_mean": 0.8375709250363403, "brier": 0.06780580708729465, "f1_at_half": 0.75, "train_rows": 118, "fit_seconds": 0.07622885800083168, "scoring_ms": 7.469183340920911, "model_kb": 24.762}, {"pr_auc": 0.9444444444444444, "roc_auc": 0.9803921568627451, "f1": 0.8, "precision": 1.0, "recall": 0.6666666666666666, "mcc": 0.7934920476158722, "g_mean": 0.816496580927726, "brier": 0.054646117570158366, "f1_at_half": 0.6153846153846154, "train_rows": 118, "fit_seconds": 0.025681700000859564, "scoring_ms": 8.706533299118746, "model_kb": 31.097}, {"pr_auc": 0.7935714285714286, "roc_auc": 0.9455337690631809, "f1": 0.7272727272727273, "precision": 0.6153846153846154, "recall": 0.8888888888888888, "mcc": 0.6854561497129446, "g_mean": 0.8954009824598017, "brier": 0.06177076459269733, "f1_at_half": 0.75, "train_rows": 118, "fit_seconds": 0.024833606999891344, "scoring_ms": 7.287850045637849, "model_kb": 26.894}], "first_fold": {"f1": 0.75, "roc_auc": 0.8518518518518519, "pr_auc": 0.7496196009267905}, "subset": {"kl": 0.046353666253, "entropy": 39.88301960082515, "entropy_gap": 2.35134319634259}, "candidates": [{"values": {"kl": 0.113343899554, "entropy": 39.788903116841055, "entropy_gap": 2.257226712358495, "f1": 0.7142857142857143, "roc_auc": 0.8823529411764706, "pr_auc": 0.792695866225278}, "chosen": false}, {"values": {"kl": 0.159961599977, "entropy": 39.77371673533437, "entropy_gap": 2.2420403308518075, "f1": 0.75, "roc_auc": 0.8736383442265795, "pr_auc": 0.7420828245828246}, "chosen": false}, {"values": {"kl": 0.1210567876, "entropy": 39.82055411399695, "entropy_gap": 2.288877709514388, "f1": 0.6666666666666666, "roc_auc": 0.8605664488017429, "pr_auc": 0.6974867724867724}, "chosen": false}, {"values": {"kl": 0.19168695065, "entropy": 39.727488592756785, "entropy_gap": 2.1958121882742248, "f1": 0.6666666666666666, "roc_auc": 0.8736383442265795, "pr_auc": 0.7261904761904762}, "chosen": false}, {"values": {"kl": 0.090771725472, "entropy": 39.81670916306073, "entropy_gap": 2.2850327585781685, "f1": 0.75, "roc_auc": 0.8779956427015251, "pr_auc": 0.7346967846967847}, "chosen": false}, {"values": {"kl": 0.132953430485, "entropy": 39.811921625476266, "entropy_gap": 2.280245220993706, "f1": 0.7, "roc_auc": 0.8747276688453159, "pr_auc": 0.7397399925177702}, "chosen": false}, {"values": {"kl": 0.142741532533, "entropy": 39.74350009162653, "entropy_gap": 2.211823687143969, "f1": 0.6666666666666666, "roc_auc": 0.8671023965141612, "pr_auc": 0.7150997150997151}, "chosen": false}, {"values": {"kl": 0.168324405865, "entropy": 39.76836934582034, "entropy_gap": 2.236692941337779, "f1": 0.7368421052631579, "roc_auc": 0.8867102396514162, "pr_auc": 0.796334089191232}, "chosen": false}, {"values": {"kl": 0.151336546423, "entropy": 39.77345107374296, "entropy_gap": 2.2417746692604013, "f1": 0.75, "roc_auc": 0.8867102396514162, "pr_auc": 0.744112807270702}, "chosen": false}, {"values": {"kl": 0.046353666253, "entropy": 39.88301960082515, "entropy_gap": 2.35134319634259, "f1": 0.6666666666666666, "roc_auc": 0.8583877995642701, "pr_auc": 0.7171717171717171}, "chosen": true}], "candidates_by": "a fixed LightGBM of 25 trees with 8 leaves", "rounds": 39, "seconds": 0.20459301400114782}, "finished_at": 1798561341.36874, "stage": "samplers", "proposed_by": "optuna"}');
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
INSERT INTO "trial_values" VALUES(1,1,0,8.51085365252031933458e-01,'FINITE');
INSERT INTO "trial_values" VALUES(2,2,0,8.51085365252031933458e-01,'FINITE');
INSERT INTO "trial_values" VALUES(3,2,1,120.0,'FINITE');
INSERT INTO "trial_values" VALUES(4,3,0,8.07669887938087138756e-01,'FINITE');
INSERT INTO "trial_values" VALUES(5,4,0,8.07669887938087138756e-01,'FINITE');
INSERT INTO "trial_values" VALUES(6,4,1,118.0,'FINITE');
INSERT INTO "trial_values" VALUES(7,5,0,8.29211824647554496259e-01,'FINITE');
INSERT INTO "trial_values" VALUES(8,6,0,8.29211824647554496259e-01,'FINITE');
INSERT INTO "trial_values" VALUES(9,6,1,118.0,'FINITE');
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
INSERT INTO "trials" VALUES(1,0,1,'COMPLETE','2026-12-29 16:22:19.963346','2026-12-29 16:22:20.865623');
INSERT INTO "trials" VALUES(2,0,2,'COMPLETE','2026-12-29 16:22:20.900209','2026-12-29 16:22:20.900209');
INSERT INTO "trials" VALUES(3,1,1,'COMPLETE','2026-12-29 16:22:20.914742','2026-12-29 16:22:21.111680');
INSERT INTO "trials" VALUES(4,1,2,'COMPLETE','2026-12-29 16:22:21.142831','2026-12-29 16:22:21.142831');
INSERT INTO "trials" VALUES(5,2,1,'COMPLETE','2026-12-29 16:22:21.164147','2026-12-29 16:22:21.369539');
INSERT INTO "trials" VALUES(6,2,2,'COMPLETE','2026-12-29 16:22:21.398689','2026-12-29 16:22:21.398689');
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

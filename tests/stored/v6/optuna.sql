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
INSERT INTO "study_user_attributes" VALUES(1,1,'rarelab','{"format_version": 6, "id": "cce1eff82b6b43fa892ba57f1e301a03", "the table": "77d4a58bb0950197", "the folds": "b4337ba4559ee0ea", "--metric": "pr_auc", "--seed": 0, "--samplers": ["cssmc", "none"], "--classifiers": ["lightgbm"], "--clusters": null, "--sample-size": null, "--bins": null, "--epsilon": null, "--params": {"num_leaves": "4", "learning_rate": "0.2", "cssmc.sample_size": "100"}}');
INSERT INTO "study_user_attributes" VALUES(2,2,'rarelab_study_id','"cce1eff82b6b43fa892ba57f1e301a03"');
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
INSERT INTO "trial_intermediate_values" VALUES(1,1,0,0.572375541125541,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(2,1,1,0.707446273964131,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(3,1,2,6.76569120914358834717e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(4,3,0,6.47720491705454093356e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(5,3,1,7.61131308123789374064e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(6,3,2,7.43173560254569154359e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(7,5,0,6.95238095238095321626e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(8,5,1,7.54334554334554319154e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(9,5,2,7.32387057387057338608e-01,'FINITE');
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
INSERT INTO "trial_user_attributes" VALUES(1,1,'rarelab','{"format_version": 6, "number": 0, "policy": {"sampler": "none", "classifier": "lightgbm", "sampler_params": {}, "classifier_params": {"learning_rate": 0.2, "reg_lambda": 3.0, "colsample_bytree": 0.6, "pairs": false, "num_leaves": 4, "min_child_samples": 20, "extra_trees": false}, "on_reduced_table": false}, "outcome": {"state": "complete", "reason": "", "folds": [{"pr_auc": 0.572375541125541, "roc_auc": 0.7832512315270936, "f1": 0.25, "precision": 1.0, "recall": 0.14285714285714285, "mcc": 0.3440455593940656, "g_mean": 0.3779644730092272, "brier": 0.15071219986846024, "f1_at_half": 0.0, "train_rows": 71, "fit_seconds": 0.13899314399895957, "scoring_ms": 117.5070278299649, "model_kb": 12.897}, {"pr_auc": 0.842517006802721, "roc_auc": 0.9458128078817734, "f1": 0.7142857142857143, "precision": 0.7142857142857143, "recall": 0.7142857142857143, "mcc": 0.645320197044335, "g_mean": 0.8154904233293435, "brier": 0.09342265245352238, "f1_at_half": 0.6, "train_rows": 107, "fit_seconds": 0.23797937099880073, "scoring_ms": 37.84272222320497, "model_kb": 29.94}, {"pr_auc": 0.6148148148148148, "roc_auc": 0.8166666666666667, "f1": 0.5555555555555556, "precision": 0.4166666666666667, "recall": 0.8333333333333334, "mcc": 0.4743416490252569, "g_mean": 0.7993052538854533, "brier": 0.10140024255693761, "f1_at_half": 0.4444444444444444, "train_rows": 143, "fit_seconds": 0.37934344799941755, "scoring_ms": 305.5670554709246, "model_kb": 19.209}], "first_fold": {"f1": 0.6153846153846153, "roc_auc": 0.7832512315270936, "pr_auc": 0.572375541125541}, "subset": {"kl": 0.0, "entropy": 92.18859672649828, "entropy_gap": 41.04773096417922}, "candidates": [], "candidates_by": "", "rounds": 22, "seconds": 0.7563159629971778}, "finished_at": 1798558495.206382, "stage": "samplers", "proposed_by": "portfolio"}');
INSERT INTO "trial_user_attributes" VALUES(2,2,'trial','0');
INSERT INTO "trial_user_attributes" VALUES(3,3,'rarelab','{"format_version": 6, "number": 1, "policy": {"sampler": "cssmc", "classifier": "lightgbm", "sampler_params": {"sample_size": 100, "weighted": false, "draws": 1, "clusters": 4, "allocation": "equal", "refine": false, "candidates": 10}, "classifier_params": {"learning_rate": 0.2, "reg_lambda": 3.0, "colsample_bytree": 0.6, "pairs": false, "num_leaves": 4, "min_child_samples": 20, "extra_trees": false}, "on_reduced_table": false}, "outcome": {"state": "complete", "reason": "", "folds": [{"pr_auc": 0.6477204917054541, "roc_auc": 0.7980295566502463, "f1": 0.25, "precision": 1.0, "recall": 0.14285714285714285, "mcc": 0.3440455593940656, "g_mean": 0.3779644730092272, "brier": 0.15578971544969128, "f1_at_half": 0.0, "train_rows": 71, "fit_seconds": 0.19565583399889874, "scoring_ms": 23.77908337318028, "model_kb": 7.777}, {"pr_auc": 0.8745421245421247, "roc_auc": 0.9556650246305419, "f1": 0.8, "precision": 0.75, "recall": 0.8571428571428571, "mcc": 0.7503224734841288, "g_mean": 0.8933250005738372, "brier": 0.0770269301373818, "f1_at_half": 0.7272727272727273, "train_rows": 107, "fit_seconds": 0.026168835000135005, "scoring_ms": 11.26477774151782, "model_kb": 28.378}, {"pr_auc": 0.7072580645161289, "roc_auc": 0.8388888888888889, "f1": 0.625, "precision": 0.5, "recall": 0.8333333333333334, "mcc": 0.5547001962252291, "g_mean": 0.8333333333333334, "brier": 0.0909761333131535, "f1_at_half": 0.4444444444444444, "train_rows": 121, "fit_seconds": 0.026689132002502447, "scoring_ms": 11.059388877280677, "model_kb": 28.419}], "first_fold": {"f1": 0.6153846153846153, "roc_auc": 0.7980295566502463, "pr_auc": 0.6477204917054541}, "subset": {"kl": 0.0, "entropy": 92.18859672649828, "entropy_gap": 41.04773096417922}, "candidates": [{"values": {"kl": 0.0, "entropy": 92.18859672649828, "entropy_gap": 41.04773096417922, "f1": 0.6, "roc_auc": 0.7881773399014779, "pr_auc": 0.46949346949346943}, "chosen": true}, {"values": {"kl": 0.0, "entropy": 92.18859672649828, "entropy_gap": 41.04773096417922, "f1": 0.6, "roc_auc": 0.7881773399014779, "pr_auc": 0.46949346949346943}, "chosen": false}, {"values": {"kl": 0.0, "entropy": 92.18859672649828, "entropy_gap": 41.04773096417922, "f1": 0.6, "roc_auc": 0.7881773399014779, "pr_auc": 0.46949346949346943}, "chosen": false}, {"values": {"kl": 0.0, "entropy": 92.18859672649828, "entropy_gap": 41.04773096417922, "f1": 0.6, "roc_auc": 0.7881773399014779, "pr_auc": 0.46949346949346943}, "chosen": false}, {"values": {"kl": 0.0, "entropy": 92.18859672649828, "entropy_gap": 41.04773096417922, "f1": 0.6, "roc_auc": 0.7881773399014779, "pr_auc": 0.46949346949346943}, "chosen": false}, {"values": {"kl": 0.0, "entropy": 92.18859672649828, "entropy_gap": 41.04773096417922, "f1": 0.6, "roc_auc": 0.7881773399014779, "pr_auc": 0.46949346949346943}, "chosen": false}, {"values": {"kl": 0.0, "entropy": 92.18859672649828, "entropy_gap": 41.04773096417922, "f1": 0.6, "roc_auc": 0.7881773399014779, "pr_auc": 0.46949346949346943}, "chosen": false}, {"values": {"kl": 0.0, "entropy": 92.18859672649828, "entropy_gap": 41.04773096417922, "f1": 0.6, "roc_auc": 0.7881773399014779, "pr_auc": 0.46949346949346943}, "chosen": false}, {"values": {"kl": 0.0, "entropy": 92.18859672649828, "entropy_gap": 41.04773096417922, "f1": 0.6, "roc_auc": 0.7881773399014779, "pr_auc": 0.46949346949346943}, "chosen": false}, {"values": {"kl": 0.0, "entropy": 92.18859672649828, "entropy_gap": 41.04773096417922, "f1": 0.6, "roc_auc": 0.7881773399014779, "pr_auc": 0.46949346949346943}, "chosen": false}], "candidates_by": "a fixed LightGBM of 25 trees with 8 leaves", "rounds": 38, "seconds": 0.37601455700132647}, "finished_at": 1798558495.6957073, "stage": "samplers", "proposed_by": "portfolio"}');
INSERT INTO "trial_user_attributes" VALUES(4,4,'trial','1');
INSERT INTO "trial_user_attributes" VALUES(5,5,'rarelab','{"format_version": 6, "number": 2, "policy": {"sampler": "cssmc", "classifier": "lightgbm", "sampler_params": {"sample_size": 100, "weighted": false, "draws": 1, "clusters": 3, "allocation": "equal", "refine": true, "candidates": 10}, "classifier_params": {"learning_rate": 0.2, "reg_lambda": 3.0, "colsample_bytree": 0.6, "pairs": false, "num_leaves": 4, "min_child_samples": 20, "extra_trees": false}, "on_reduced_table": false}, "outcome": {"state": "complete", "reason": "", "folds": [{"pr_auc": 0.6952380952380953, "roc_auc": 0.812807881773399, "f1": 0.6666666666666666, "precision": 0.8, "recall": 0.5714285714285714, "mcc": 0.6144869015956641, "g_mean": 0.7427813527082074, "brier": 0.13820468790221263, "f1_at_half": 0.0, "train_rows": 71, "fit_seconds": 0.07010052099940367, "scoring_ms": 13.042833314911048, "model_kb": 22.569}, {"pr_auc": 0.8134310134310133, "roc_auc": 0.9310344827586207, "f1": 0.7058823529411765, "precision": 0.6, "recall": 0.8571428571428571, "mcc": 0.6355038162094895, "g_mean": 0.8596023825918792, "brier": 0.0812259137726687, "f1_at_half": 0.7272727272727273, "train_rows": 107, "fit_seconds": 0.03648997400159715, "scoring_ms": 18.82450002691864, "model_kb": 33.081}, {"pr_auc": 0.6884920634920634, "roc_auc": 0.8388888888888889, "f1": 0.7692307692307693, "precision": 0.7142857142857143, "recall": 0.8333333333333334, "mcc": 0.7219295436604961, "g_mean": 0.881917103688197, "brier": 0.08638883510786369, "f1_at_half": 0.6, "train_rows": 121, "fit_seconds": 0.06053504100054852, "scoring_ms": 16.627055528159772, "model_kb": 28.963}], "first_fold": {"f1": 0.6666666666666666, "roc_auc": 0.812807881773399, "pr_auc": 0.6952380952380953}, "subset": {"kl": 0.0, "entropy": 92.18859672649828, "entropy_gap": 41.04773096417922}, "candidates": [{"values": {"kl": 0.0, "entropy": 92.18859672649828, "entropy_gap": 41.04773096417922, "f1": 0.6, "roc_auc": 0.7881773399014779, "pr_auc": 0.46949346949346943}, "chosen": true}, {"values": {"kl": 0.0, "entropy": 92.18859672649828, "entropy_gap": 41.04773096417922, "f1": 0.6, "roc_auc": 0.7881773399014779, "pr_auc": 0.46949346949346943}, "chosen": false}, {"values": {"kl": 0.0, "entropy": 92.18859672649828, "entropy_gap": 41.04773096417922, "f1": 0.6, "roc_auc": 0.7881773399014779, "pr_auc": 0.46949346949346943}, "chosen": false}, {"values": {"kl": 0.0, "entropy": 92.18859672649828, "entropy_gap": 41.04773096417922, "f1": 0.6, "roc_auc": 0.7881773399014779, "pr_auc": 0.46949346949346943}, "chosen": false}, {"values": {"kl": 0.0, "entropy": 92.18859672649828, "entropy_gap": 41.04773096417922, "f1": 0.6, "roc_auc": 0.7881773399014779, "pr_auc": 0.46949346949346943}, "chosen": false}, {"values": {"kl": 0.0, "entropy": 92.18859672649828, "entropy_gap": 41.04773096417922, "f1": 0.6, "roc_auc": 0.7881773399014779, "pr_auc": 0.46949346949346943}, "chosen": false}, {"values": {"kl": 0.0, "entropy": 92.18859672649828, "entropy_gap": 41.04773096417922, "f1": 0.6, "roc_auc": 0.7881773399014779, "pr_auc": 0.46949346949346943}, "chosen": false}, {"values": {"kl": 0.0, "entropy": 92.18859672649828, "entropy_gap": 41.04773096417922, "f1": 0.6, "roc_auc": 0.7881773399014779, "pr_auc": 0.46949346949346943}, "chosen": false}, {"values": {"kl": 0.0, "entropy": 92.18859672649828, "entropy_gap": 41.04773096417922, "f1": 0.6, "roc_auc": 0.7881773399014779, "pr_auc": 0.46949346949346943}, "chosen": false}, {"values": {"kl": 0.0, "entropy": 92.18859672649828, "entropy_gap": 41.04773096417922, "f1": 0.6, "roc_auc": 0.7881773399014779, "pr_auc": 0.46949346949346943}, "chosen": false}], "candidates_by": "a fixed LightGBM of 25 trees with 8 leaves", "rounds": 39, "seconds": 0.2878186900015862}, "finished_at": 1798558496.0327096, "stage": "samplers", "proposed_by": "optuna"}');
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
INSERT INTO "trial_values" VALUES(1,1,0,6.76569120914358834717e-01,'FINITE');
INSERT INTO "trial_values" VALUES(2,2,0,6.76569120914358834717e-01,'FINITE');
INSERT INTO "trial_values" VALUES(3,2,1,107.0,'FINITE');
INSERT INTO "trial_values" VALUES(4,3,0,7.43173560254569154359e-01,'FINITE');
INSERT INTO "trial_values" VALUES(5,4,0,7.43173560254569154359e-01,'FINITE');
INSERT INTO "trial_values" VALUES(6,4,1,9.9666666666666671407e+01,'FINITE');
INSERT INTO "trial_values" VALUES(7,5,0,7.32387057387057338608e-01,'FINITE');
INSERT INTO "trial_values" VALUES(8,6,0,7.32387057387057338608e-01,'FINITE');
INSERT INTO "trial_values" VALUES(9,6,1,9.9666666666666671407e+01,'FINITE');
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
INSERT INTO "trials" VALUES(1,0,1,'COMPLETE','2026-12-29 15:34:54.450066','2026-12-29 15:34:55.207245');
INSERT INTO "trials" VALUES(2,0,2,'COMPLETE','2026-12-29 15:34:55.289233','2026-12-29 15:34:55.289233');
INSERT INTO "trials" VALUES(3,1,1,'COMPLETE','2026-12-29 15:34:55.319693','2026-12-29 15:34:55.696484');
INSERT INTO "trials" VALUES(4,1,2,'COMPLETE','2026-12-29 15:34:55.724300','2026-12-29 15:34:55.724300');
INSERT INTO "trials" VALUES(5,2,1,'COMPLETE','2026-12-29 15:34:55.744891','2026-12-29 15:34:56.033866');
INSERT INTO "trials" VALUES(6,2,2,'COMPLETE','2026-12-29 15:34:56.073431','2026-12-29 15:34:56.073431');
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

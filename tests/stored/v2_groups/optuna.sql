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
INSERT INTO "study_user_attributes" VALUES(1,1,'rarelab','{"format_version": 2, "id": "786486a890234d21bd2910b61683194d", "the table": "9ab6848b53ef06d3", "the folds": "e2f574b8976b2195", "--metric": "pr_auc", "--seed": 0, "--samplers": ["cssmc", "none", "smote"], "--classifiers": ["logistic"], "--clusters": null, "--sample-size": null, "--bins": null, "--epsilon": null, "--params": {}}');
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
INSERT INTO "trial_intermediate_values" VALUES(1,1,0,9.3769039602372949993e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(2,1,1,9.42456309122975843806e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(3,1,2,9.05240233018010820309e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(4,1,3,9.15427088343755079868e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(5,1,4,0.893228931562265,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(6,1,5,0.903128937677549,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(7,2,0,9.62654320987654354979e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(8,2,1,9.37676366843033570752e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(9,2,2,8.99916852694630620135e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(10,2,3,9.14906775323442111869e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(11,2,4,0.899241437574771,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(12,2,5,9.08139359354637298871e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(13,3,0,9.45987654320987747524e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(14,3,1,9.52681327160493918171e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(15,3,2,9.11748269734380833995e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(16,3,3,9.23780338103254772263e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(17,3,4,8.9849738995572336897e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(18,3,5,9.07519319672097535267e-01,'FINITE');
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
INSERT INTO "trial_params" VALUES(7,2,'sampler',2.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["none", "hard_negative", "cssmc", "entropy_under", "random_under", "class_weight", "smote", "entropy_over", "random_over", "borderline_smote", "adasyn", "near_miss", "tomek", "enn", "one_sided", "ncr", "cluster_centroids", "self_paced"]}}');
INSERT INTO "trial_params" VALUES(8,2,'classifier',4.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["lightgbm", "xgboost", "random_forest", "extra_trees", "logistic", "mlp", "decision_tree", "catboost", "knn"]}}');
INSERT INTO "trial_params" VALUES(9,2,'cssmc.sample_size',17.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 17, "high": 90}}');
INSERT INTO "trial_params" VALUES(10,2,'cssmc.weighted',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(11,2,'cssmc.draws',1.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 1, "high": 3}}');
INSERT INTO "trial_params" VALUES(12,2,'cssmc.clusters',4.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 2, "high": 4}}');
INSERT INTO "trial_params" VALUES(13,2,'cssmc.allocation',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["equal", "proportional", "neyman"]}}');
INSERT INTO "trial_params" VALUES(14,2,'cssmc.refine',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(15,2,'cssmc.candidates',10.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 10, "high": 10}}');
INSERT INTO "trial_params" VALUES(16,2,'logistic.C',0.1,'{"name": "FloatDistribution", "attributes": {"step": null, "low": 0.002, "high": 30.0, "log": true}}');
INSERT INTO "trial_params" VALUES(17,2,'logistic.kernel',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["linear", "rbf"]}}');
INSERT INTO "trial_params" VALUES(18,2,'logistic.splines',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(19,2,'logistic.pairs',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(20,3,'sampler',6.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["none", "hard_negative", "cssmc", "entropy_under", "random_under", "class_weight", "smote", "entropy_over", "random_over", "borderline_smote", "adasyn", "near_miss", "tomek", "enn", "one_sided", "ncr", "cluster_centroids", "self_paced"]}}');
INSERT INTO "trial_params" VALUES(21,3,'classifier',4.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["lightgbm", "xgboost", "random_forest", "extra_trees", "logistic", "mlp", "decision_tree", "catboost", "knn"]}}');
INSERT INTO "trial_params" VALUES(22,3,'smote.ratio',1.0,'{"name": "FloatDistribution", "attributes": {"step": null, "low": 0.2833333333333333, "high": 1.0, "log": true}}');
INSERT INTO "trial_params" VALUES(23,3,'smote.neighbours',5.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 2, "high": 10}}');
INSERT INTO "trial_params" VALUES(24,3,'logistic.C',0.1,'{"name": "FloatDistribution", "attributes": {"step": null, "low": 0.002, "high": 30.0, "log": true}}');
INSERT INTO "trial_params" VALUES(25,3,'logistic.kernel',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["linear", "rbf"]}}');
INSERT INTO "trial_params" VALUES(26,3,'logistic.splines',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(27,3,'logistic.pairs',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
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
INSERT INTO "trial_user_attributes" VALUES(1,1,'rarelab','{"format_version": 2, "number": 0, "policy": {"sampler": "none", "classifier": "logistic", "sampler_params": {}, "classifier_params": {"C": 0.1, "kernel": "linear", "splines": false, "pairs": false}}, "outcome": {"state": "complete", "reason": "", "folds": [{"pr_auc": 0.9376903960237295, "roc_auc": 0.9891067538126361, "f1": 0.8181818181818182, "precision": 0.6923076923076923, "recall": 1.0, "mcc": 0.79875468685558, "g_mean": 0.9599836599916586, "brier": 0.06520627151594065, "f1_at_half": 0.2, "train_rows": 101, "fit_seconds": 0.01293703600003937, "scoring_ms": 2.772966666952925, "model_kb": 0.146}, {"pr_auc": 0.9472222222222222, "roc_auc": 0.9880952380952381, "f1": 0.8, "precision": 0.6666666666666666, "recall": 1.0, "mcc": 0.7766431633476234, "g_mean": 0.9511897312113419, "brier": 0.07886075562645163, "f1_at_half": 0.2222222222222222, "train_rows": 111, "fit_seconds": 0.008253797000065788, "scoring_ms": 2.7364800007489976, "model_kb": 0.146}, {"pr_auc": 0.8308080808080809, "roc_auc": 0.9629629629629629, "f1": 0.6666666666666666, "precision": 0.6666666666666666, "recall": 0.6666666666666666, "mcc": 0.5952380952380952, "g_mean": 0.7867957924694432, "brier": 0.08502141005942296, "f1_at_half": 0.2, "train_rows": 110, "fit_seconds": 0.01590555499990387, "scoring_ms": 3.4111764704243352, "model_kb": 0.146}, {"pr_auc": 0.9459876543209877, "roc_auc": 0.9888888888888889, "f1": 0.8571428571428571, "precision": 0.75, "recall": 1.0, "mcc": 0.8396427811873333, "g_mean": 0.9695359714832658, "brier": 0.0648418846092487, "f1_at_half": 0.2, "train_rows": 102, "fit_seconds": 0.01141104800001358, "scoring_ms": 2.1189152556547985, "model_kb": 0.146}, {"pr_auc": 0.8044363044363045, "roc_auc": 0.9560723514211886, "f1": 0.625, "precision": 0.7142857142857143, "recall": 0.5555555555555556, "mcc": 0.5642290814367446, "g_mean": 0.7278157474758992, "brier": 0.0901159897119898, "f1_at_half": 0.0, "train_rows": 109, "fit_seconds": 0.026122140999973453, "scoring_ms": 206.92340384497444, "model_kb": 0.146}, {"pr_auc": 0.9526289682539684, "roc_auc": 0.9910714285714286, "f1": 0.9411764705882353, "precision": 0.8888888888888888, "recall": 1.0, "mcc": 0.931517508007696, "g_mean": 0.9880235200593537, "brier": 0.06858594960395277, "f1_at_half": 0.4, "train_rows": 111, "fit_seconds": 0.023943249000012656, "scoring_ms": 257.6781200014011, "model_kb": 0.146}], "first_fold": {"f1": 0.9, "roc_auc": 0.9891067538126361, "pr_auc": 0.9376903960237295}, "subset": {"kl": 0.0, "entropy": 6.899804390364707, "entropy_gap": 1.1543518224630693}, "candidates": [], "candidates_by": "", "rounds": null, "seconds": 0.09857282600000872}, "finished_at": 1798509717.4505749}');
INSERT INTO "trial_user_attributes" VALUES(2,2,'rarelab','{"format_version": 2, "number": 1, "policy": {"sampler": "cssmc", "classifier": "logistic", "sampler_params": {"sample_size": 17, "weighted": false, "draws": 1, "clusters": 4, "allocation": "equal", "refine": false, "candidates": 10}, "classifier_params": {"C": 0.1, "kernel": "linear", "splines": false, "pairs": false}}, "outcome": {"state": "complete", "reason": "", "folds": [{"pr_auc": 0.9626543209876544, "roc_auc": 0.9934640522875817, "f1": 0.782608695652174, "precision": 0.6428571428571429, "recall": 1.0, "mcc": 0.7614669610515673, "g_mean": 0.9497161598676341, "brier": 0.08411884243016936, "f1_at_half": 0.6923076923076923, "train_rows": 34, "fit_seconds": 0.05428829200002383, "scoring_ms": 2.284249999699265, "model_kb": 0.146}, {"pr_auc": 0.9126984126984128, "roc_auc": 0.9791666666666666, "f1": 0.5454545454545454, "precision": 1.0, "recall": 0.375, "mcc": 0.5788837387409698, "g_mean": 0.6123724356957945, "brier": 0.10283898727794792, "f1_at_half": 0.7619047619047619, "train_rows": 35, "fit_seconds": 0.03748530799998662, "scoring_ms": 2.7228599992668023, "model_kb": 0.146}, {"pr_auc": 0.8243978243978245, "roc_auc": 0.9603174603174603, "f1": 0.6666666666666666, "precision": 0.8333333333333334, "recall": 0.5555555555555556, "mcc": 0.629170389631229, "g_mean": 0.736429251407114, "brier": 0.10991792813263772, "f1_at_half": 0.8181818181818182, "train_rows": 34, "fit_seconds": 0.020506395000097655, "scoring_ms": 2.5375098032907095, "model_kb": 0.146}, {"pr_auc": 0.9598765432098766, "roc_auc": 0.9911111111111112, "f1": 0.8571428571428571, "precision": 0.75, "recall": 1.0, "mcc": 0.8396427811873333, "g_mean": 0.9695359714832658, "brier": 0.08884861606661129, "f1_at_half": 0.75, "train_rows": 34, "fit_seconds": 0.054502812000009726, "scoring_ms": 3.544949152964657, "model_kb": 0.146}, {"pr_auc": 0.8365800865800868, "roc_auc": 0.958656330749354, "f1": 0.625, "precision": 0.7142857142857143, "recall": 0.5555555555555556, "mcc": 0.5642290814367446, "g_mean": 0.7278157474758992, "brier": 0.10929703353823042, "f1_at_half": 0.6666666666666666, "train_rows": 34, "fit_seconds": 0.0265120429999115, "scoring_ms": 3.470384613662575, "model_kb": 0.146}, {"pr_auc": 0.9526289682539684, "roc_auc": 0.9910714285714286, "f1": 0.8, "precision": 0.6666666666666666, "recall": 1.0, "mcc": 0.7766431633476234, "g_mean": 0.9511897312113419, "brier": 0.09019325201616332, "f1_at_half": 0.7272727272727273, "train_rows": 35, "fit_seconds": 0.011075978000008035, "scoring_ms": 3.224800000225514, "model_kb": 0.146}], "first_fold": {"f1": 0.9473684210526316, "roc_auc": 0.9934640522875817, "pr_auc": 0.9626543209876544}, "subset": {"kl": 0.729068462544, "entropy": 6.434383658401799, "entropy_gap": 0.6889310905001613}, "candidates": [{"values": {"kl": 1.949483891138, "entropy": 6.482132470969242, "entropy_gap": 0.7366799030676043, "f1": 0.8235294117647058, "roc_auc": 0.9531590413943355, "pr_auc": 0.861863711001642}, "chosen": false}, {"values": {"kl": 0.729068462544, "entropy": 6.434383658401799, "entropy_gap": 0.6889310905001613, "f1": 0.8888888888888888, "roc_auc": 0.9793028322440087, "pr_auc": 0.9320987654320988}, "chosen": true}, {"values": {"kl": 0.789919377902, "entropy": 6.199881776955335, "entropy_gap": 0.4544292090536972, "f1": 0.7619047619047619, "roc_auc": 0.9411764705882353, "pr_auc": 0.7419631093544136}, "chosen": false}, {"values": {"kl": 1.012659313672, "entropy": 6.459496870635086, "entropy_gap": 0.7140443027334484, "f1": 0.7777777777777778, "roc_auc": 0.954248366013072, "pr_auc": 0.8124677791344459}, "chosen": false}, {"values": {"kl": 1.144712547463, "entropy": 6.312207806654419, "entropy_gap": 0.5667552387527808, "f1": 0.6956521739130435, "roc_auc": 0.9128540305010894, "pr_auc": 0.6073124406457739}, "chosen": false}, {"values": {"kl": 1.916854144888, "entropy": 6.055070324873798, "entropy_gap": 0.3096177569721599, "f1": 0.875, "roc_auc": 0.985838779956427, "pr_auc": 0.9287749287749288}, "chosen": false}, {"values": {"kl": 1.682090387387, "entropy": 6.054410713369816, "entropy_gap": 0.30895814546817846, "f1": 0.8888888888888888, "roc_auc": 0.9738562091503268, "pr_auc": 0.9219977553310886}, "chosen": false}, {"values": {"kl": 3.566489335218, "entropy": 6.253408560450958, "entropy_gap": 0.50795599254932, "f1": 0.9411764705882353, "roc_auc": 0.9760348583877996, "pr_auc": 0.9343434343434345}, "chosen": false}, {"values": {"kl": 59875.55525691926, "entropy": 6.258792903745879, "entropy_gap": 0.5133403358442408, "f1": 0.8421052631578947, "roc_auc": 0.9607843137254902, "pr_auc": 0.8618165784832451}, "chosen": false}, {"values": {"kl": 1.143425909157, "entropy": 6.582614080932627, "entropy_gap": 0.8371615130309893, "f1": 0.8235294117647058, "roc_auc": 0.9509803921568627, "pr_auc": 0.8380541871921183}, "chosen": false}], "candidates_by": "a fixed LightGBM of 25 trees with 8 leaves", "rounds": null, "seconds": 0.6785158970000111}, "finished_at": 1798509718.3103616}');
INSERT INTO "trial_user_attributes" VALUES(3,3,'rarelab','{"format_version": 2, "number": 2, "policy": {"sampler": "smote", "classifier": "logistic", "sampler_params": {"ratio": 1.0, "neighbours": 5}, "classifier_params": {"C": 0.1, "kernel": "linear", "splines": false, "pairs": false}}, "outcome": {"state": "complete", "reason": "", "folds": [{"pr_auc": 0.9459876543209877, "roc_auc": 0.9891067538126361, "f1": 0.8181818181818182, "precision": 0.6923076923076923, "recall": 1.0, "mcc": 0.79875468685558, "g_mean": 0.9599836599916586, "brier": 0.052224969249239014, "f1_at_half": 0.782608695652174, "train_rows": 168, "fit_seconds": 0.04077952300008292, "scoring_ms": 3.067416666150772, "model_kb": 0.146}, {"pr_auc": 0.959375, "roc_auc": 0.9910714285714286, "f1": 0.8235294117647058, "precision": 0.7777777777777778, "recall": 0.875, "mcc": 0.7895178878845716, "g_mean": 0.9128709291752769, "brier": 0.0737728540847952, "f1_at_half": 0.8, "train_rows": 186, "fit_seconds": 0.053892783000037525, "scoring_ms": 3.468780000730476, "model_kb": 0.146}, {"pr_auc": 0.829882154882155, "roc_auc": 0.9603174603174603, "f1": 0.7368421052631579, "precision": 0.7, "recall": 0.7777777777777778, "mcc": 0.678224436007832, "g_mean": 0.8498365855987975, "brier": 0.08088514391503925, "f1_at_half": 0.8571428571428571, "train_rows": 186, "fit_seconds": 0.04459717100007765, "scoring_ms": 2.6205882343621103, "model_kb": 0.146}, {"pr_auc": 0.9598765432098766, "roc_auc": 0.9911111111111112, "f1": 0.8571428571428571, "precision": 0.75, "recall": 1.0, "mcc": 0.8396427811873333, "g_mean": 0.9695359714832658, "brier": 0.05258793705354473, "f1_at_half": 0.8181818181818182, "train_rows": 170, "fit_seconds": 0.04234252599997035, "scoring_ms": 3.063728814148339, "model_kb": 0.146}, {"pr_auc": 0.7973655973655975, "roc_auc": 0.9534883720930233, "f1": 0.625, "precision": 0.7142857142857143, "recall": 0.5555555555555556, "mcc": 0.5642290814367446, "g_mean": 0.7278157474758992, "brier": 0.08636499636933986, "f1_at_half": 0.72, "train_rows": 184, "fit_seconds": 0.027542490999962865, "scoring_ms": 3.8235769225663647, "model_kb": 0.146}, {"pr_auc": 0.9526289682539684, "roc_auc": 0.9910714285714286, "f1": 0.9411764705882353, "precision": 0.8888888888888888, "recall": 1.0, "mcc": 0.931517508007696, "g_mean": 0.9880235200593537, "brier": 0.06003277323851482, "f1_at_half": 0.8888888888888888, "train_rows": 186, "fit_seconds": 0.02330383499997879, "scoring_ms": 3.6284199995861854, "model_kb": 0.146}], "first_fold": {"f1": 0.8888888888888888, "roc_auc": 0.9891067538126361, "pr_auc": 0.9459876543209877}, "subset": {"kl": 0.417921623331, "entropy": 5.965282454736931, "entropy_gap": 0.9345219356277763}, "candidates": [], "candidates_by": "", "rounds": null, "seconds": 0.2324583290001101}, "finished_at": 1798509718.7723432}');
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
INSERT INTO "trial_values" VALUES(1,1,0,0.903128937677549,'FINITE');
INSERT INTO "trial_values" VALUES(2,2,0,9.08139359354637298871e-01,'FINITE');
INSERT INTO "trial_values" VALUES(3,3,0,9.07519319672097535267e-01,'FINITE');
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
INSERT INTO "trials" VALUES(1,0,1,'COMPLETE','2026-12-29 02:01:57.317742','2026-12-29 02:01:57.450786');
INSERT INTO "trials" VALUES(2,1,1,'COMPLETE','2026-12-29 02:01:57.596643','2026-12-29 02:01:58.310604');
INSERT INTO "trials" VALUES(3,2,1,'COMPLETE','2026-12-29 02:01:58.510254','2026-12-29 02:01:58.772540');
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

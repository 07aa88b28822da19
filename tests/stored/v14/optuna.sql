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
INSERT INTO "study_system_attributes" VALUES(1,1,'rarelab:plan:45dde71a28654b5c865c743dac0006f6:0','"{\"format_version\": 14, \"given\": {\"target\": \"label\", \"positive\": \"fraud\", \"categorical\": [], \"na_values\": [], \"date_format\": null, \"seed\": 0, \"test_size\": 0.25, \"split\": \"auto\", \"group_column\": null, \"time_column\": \"time\", \"folds\": 3, \"repeats\": 1, \"time_gap\": \"2d\", \"entities\": [\"device\"], \"windows\": [\"7d\"], \"increasing\": [], \"decreasing\": [], \"sample_weight\": null, \"negative_rate\": null}, \"settled\": {\"split\": \"auto\", \"group_column\": null, \"time_column\": \"time\", \"target\": \"label\", \"positive\": \"fraud\", \"entities\": [\"device\"], \"repeats\": 1}, \"cells\": {\"rows\": 285, \"columns\": {\"label\": 14312646196117083361, \"time\": 15666924012419539971, \"device\": 9673121096457062691, \"a\": 9618034705029293145, \"b\": 9454287913226584014, \"device''s rows, 7 days\": 11333314142599694627, \"days since device''s previous row\": 10152313664459623464, \"device''s mean a, 7 days\": 4133881055476698403, \"a minus device''s mean, 7 days\": 3250799641189557065, \"device''s mean b, 7 days\": 5707720021292231724, \"b minus device''s mean, 7 days\": 4731939384956170753, \"device''s positives, 7 days\": 9943911934986864931, \"device''s positive rate, 7 days\": 9432632823527657212, \"days since device''s last positive\": 13659336709286918342, \"days since device''s last negative\": 13343530008806676240, \"hour of time\": 8871905245830433059, \"weekday of time\": 14056410136200136995}}, \"digest\": \"a59701ca5ed38787\", \"target\": \"label\", \"labels\": {\"values\": [\"fine\", \"fraud\"], \"classes\": [\"fine\", \"fraud\"]}, \"roles\": {\"group\": null, \"time\": {\"name\": \"time\", \"kind\": \"date\", \"format\": \"ISO8601\", \"has_offsets\": false}, \"label_delay\": \"2d\", \"entities\": [\"device\"], \"split_entity\": \"device\", \"weight\": null, \"negative_rate\": null, \"na_values\": [], \"chosen\": null}, \"kinds\": {\"time\": \"time\", \"device\": {\"kind\": \"number\", \"is_id\": true}, \"a\": {\"kind\": \"number\"}, \"b\": {\"kind\": \"number\"}, \"label\": \"target\", \"device''s rows, 7 days\": {\"kind\": \"number\"}, \"days since device''s previous row\": {\"kind\": \"number\"}, \"device''s mean a, 7 days\": {\"kind\": \"number\"}, \"a minus device''s mean, 7 days\": {\"kind\": \"number\"}, \"device''s mean b, 7 days\": {\"kind\": \"number\"}, \"b minus device''s mean, 7 days\": {\"kind\": \"number\"}, \"device''s positives, 7 days\": {\"kind\": \"number\"}, \"device''s positive rate, 7 days\": {\"kind\": \"number\"}, \"days since device''s last positive\": {\"kind\": \"number\"}, \"days since device''s last negative\": {\"kind\": \"number\"}, \"hour of time\": {\"kind\": \"number\"}, \"weekday of time\": {\"kind\": \"number\"}}, \"schema\": {\"columns\": [{\"name\": \"device\", \"na_values\": [], \"kind\": \"number\", \"is_id\": true, \"keeps_infinity\": true}, {\"name\": \"a\", \"na_values\": [], \"kind\": \"number\", \"keeps_infinity\": true}, {\"name\": \"b\", \"na_values\": [], \"kind\": \"number\", \"keeps_infinity\": true}, {\"name\": \"device''s rows, 7 days\", \"na_values\": [], \"kind\": \"number\", \"keeps_infinity\": true, \"is_history\": true}, {\"name\": \"days since device''s previous row\", \"na_values\": [], \"kind\": \"number\", \"keeps_infinity\": true, \"is_history\": true}, {\"name\": \"device''s mean a, 7 days\", \"na_values\": [], \"kind\": \"number\", \"keeps_infinity\": true, \"is_history\": true}, {\"name\": \"a minus device''s mean, 7 days\", \"na_values\": [], \"kind\": \"number\", \"keeps_infinity\": true, \"is_history\": true}, {\"name\": \"device''s mean b, 7 days\", \"na_values\": [], \"kind\": \"number\", \"keeps_infinity\": true, \"is_history\": true}, {\"name\": \"b minus device''s mean, 7 days\", \"na_values\": [], \"kind\": \"number\", \"keeps_infinity\": true, \"is_history\": true}, {\"name\": \"device''s positives, 7 days\", \"na_values\": [], \"kind\": \"number\", \"keeps_infinity\": true, \"is_history\": true}, {\"name\": \"device''s positive rate, 7 days\", \"na_values\": [], \"kind\": \"number\", \"keeps_infinity\": true, \"is_history\": true}, {\"name\": \"days since device''s last positive\", \"na_values\": [], \"kind\": \"number\", \"keeps_infinity\": true, \"is_history\": true}, {\"name\": \"days since device''s last negative\", \"na_values\": [], \"kind\": \"number\", \"keeps_infinity\": true, \"is_history\": true}, {\"name\": \"hour of time\", \"na_values\": [], \"kind\": \"number\", \"keeps_infinity\": true, \"is_history\": true}, {\"name\": \"weekday of time\", \"na_values\": [], \"kind\": \"number\", \"keeps_infinity\": true, \"is_history\": true}], \"roles\": {\"time\": \"time\", \"device\": \"number\", \"a\": \"number\", \"b\": \"number\", \"label\": \"target\", \"device''s rows, 7 days\": \"history\", \"days since device''s previous row\": \"history\", \"device''s mean a, 7 days\": \"history\", \"a minus device''s mean, 7 days\": \"history\", \"device''s mean b, 7 days\": \"history\", \"b minus device''s mean, 7 days\": \"history\", \"device''s positives, 7 days\": \"history\", \"device''s positive rate, 7 days\": \"history\", \"days since device''s last positive\": \"history\", \"days since device''s last negative\": \"history\", \"hour of time\": \"history\", \"weekday of time\": \"history\"}, \"notices\": []}, \"recipe\": {\"clock\": {\"column\": {\"name\": \"time\", \"kind\": \"date\", \"format\": \"ISO8601\", \"has_offsets\": false}, \"unit\": 86400000000}, \"entities\": [\"device\"], \"columns\": [{\"name\": \"a\", \"na_values\": [], \"kind\": \"number\"}, {\"name\": \"b\", \"na_values\": [], \"kind\": \"number\"}], \"ids\": [], \"na_values\": [], \"label\": {\"name\": \"label\", \"classes\": [\"fine\", \"fraud\"], \"positive\": \"fraud\"}, \"label_delay\": 172800000000, \"step\": 13860000000, \"pause\": 88440000000, \"features\": [{\"name\": \"device''s rows, 7 days\", \"measure\": \"rows\", \"entity\": \"device\", \"window\": 604800000000, \"column\": null, \"code\": null}, {\"name\": \"days since device''s previous row\", \"measure\": \"since previous\", \"entity\": \"device\", \"window\": 604800000000, \"column\": null, \"code\": null}, {\"name\": \"device''s mean a, 7 days\", \"measure\": \"mean\", \"entity\": \"device\", \"window\": 604800000000, \"column\": \"a\", \"code\": null}, {\"name\": \"a minus device''s mean, 7 days\", \"measure\": \"difference\", \"entity\": \"device\", \"window\": 604800000000, \"column\": \"a\", \"code\": null}, {\"name\": \"device''s mean b, 7 days\", \"measure\": \"mean\", \"entity\": \"device\", \"window\": 604800000000, \"column\": \"b\", \"code\": null}, {\"name\": \"b minus device''s mean, 7 days\", \"measure\": \"difference\", \"entity\": \"device\", \"window\": 604800000000, \"column\": \"b\", \"code\": null}, {\"name\": \"device''s positives, 7 days\", \"measure\": \"positives\", \"entity\": \"device\", \"window\": 604800000000, \"column\": null, \"code\": null}, {\"name\": \"device''s positive rate, 7 days\", \"measure\": \"rate\", \"entity\": \"device\", \"window\": 604800000000, \"column\": null, \"code\": null}, {\"name\": \"days since device''s last positive\", \"measure\": \"since positive\", \"entity\": \"device\", \"window\": 604800000000, \"column\": null, \"code\": null}, {\"name\": \"days since device''s last negative\", \"measure\": \"since negative\", \"entity\": \"device\", \"window\": 604800000000, \"column\": null, \"code\": null}, {\"name\": \"hour of time\", \"measure\": \"hour\", \"entity\": null, \"window\": 0, \"column\": null, \"code\": null}, {\"name\": \"weekday of time\", \"measure\": \"weekday\", \"entity\": null, \"window\": 0, \"column\": null, \"code\": null}], \"start\": 1704074880000000}, \"kept\": null, \"copies\": null, \"split_choice\": {\"kind\": \"time\", \"column\": \"time\", \"scores\": {}}, \"split\": {\"train\": {\"$array\": \"eAGb7BfqGxDJyFDGUK2eklqcXKRupaBuk2mhrqOgnpZfVFKUmBefX5SSChJ3S8wpTgWKF2ckFqQC+RpGBkY6mjoKtQpkAy4GKGAcpcEhMBoOkIQwGg6j4QAKgdF0MJoOSEkHAIaFHEs=\"}, \"held_out\": {\"$array\": \"eAGb7BfqGxDJyFDGUK2eklqcXKRupaBuk2mhrqOgnpZfVFKUmBefX5SSChJ3S8wpTgWKF2ckFqQC+RrmRjqaOgq1CuQDrqsMEMA4SoNDYDQcSEsPAFmMHJM=\"}, \"repeat\": 0}, \"has_own_test\": false, \"most_trial_rows\": 285, \"folds\": {\"shared\": [{\"train\": {\"$array\": \"eAGb7BfqGxDJyFDGUK2eklqcXKRupaBuk2mirqOgnpZfVFKUmBefX5SSChJ3S8wpTgWKF2ckFqQC+RrmhjqaOgq1CuQDLgYgYBzFWMMAAPQUG7g=\"}, \"held_out\": {\"$array\": \"eAGb7BfqGxDJyFDGUK2eklqcXKRupaBuk2mirqOgnpZfVFKUmBefX5SSChJ3S8wpTgWKF2ckFqQC+RomBjqaOgq1CuQDrkAGBgbGQYwBvIob5g==\"}, \"repeat\": 0}, {\"train\": {\"$array\": \"eAGb7BfqGxDJyFDGUK2eklqcXKRupaBuk2mirqOgnpZfVFKUmBefX5SSChJ3S8wpTgWKF2ckFqQC+RqGhgY6mjoKtQpkAy4GIGAcxUMuDAD4kxvp\"}, \"held_out\": {\"$array\": \"eAGb7BfqGxDJyFDGUK2eklqcXKRupaBuk2mirqOgnpZfVFKUmBefX5SSChJ3S8wpTgWKF2ckFqQC+RomBjqaOgq1CuQDrkoGBgbGQYwB1YocDg==\"}, \"repeat\": 0}, {\"train\": {\"$array\": \"eAGb7BfqGxDJyFDGUK2eklqcXKRupaBuk2mirqOgnpZfVFKUmBefX5SSChJ3S8wpTgWKF2ckFqQC+RqGpsY6mjoKtQpkAy4GIGAcxaNhQMM0AADbixwb\"}, \"held_out\": {\"$array\": \"eAGb7BfqGxDJyFDGUK2eklqcXKRupaBuk2mirqOgnpZfVFKUmBefX5SSChJ3S8wpTgWKF2ckFqQC+RomhjqaOgq1CuQDroUMDAyMgxwDAGBbHDg=\"}, \"repeat\": 0}], \"fresh\": [], \"count\": 3, \"repeats\": 1, \"is_by_time\": true, \"digest\": \"a552711dec598e99\"}, \"notices\": [{\"code\": \"unlabelled\", \"message\": \"The newest 15 rows, from 2024-02-26 15:11 on, have no label yet. Such rows are not learnt from or scored against.\", \"column\": null}], \"unlabelled\": {\"time\": {\"name\": \"time\", \"kind\": \"date\", \"format\": \"ISO8601\", \"has_offsets\": false}, \"direction\": 1, \"since\": 19779.63263888889, \"rows\": 15, \"blank\": 15}}"');
INSERT INTO "study_system_attributes" VALUES(2,2,'study:metric_names','["pr_auc", "rows"]');
CREATE TABLE study_user_attributes (
	study_user_attribute_id INTEGER NOT NULL, 
	study_id INTEGER, 
	"key" VARCHAR(512), 
	value_json TEXT, 
	PRIMARY KEY (study_user_attribute_id), 
	UNIQUE (study_id, "key"), 
	FOREIGN KEY(study_id) REFERENCES studies (study_id)
);
INSERT INTO "study_user_attributes" VALUES(1,1,'rarelab','{"--metric": "pr_auc", "--seed": 0, "--samplers": ["cssmc", "none"], "--classifiers": ["lightgbm"], "--clusters": null, "--sample-size": null, "--bins": null, "--epsilon": null, "--params": {"cssmc.sample_size": "80", "features": "no_ids,own", "learning_rate": "0.2", "num_leaves": "4"}, "format_version": 14, "id": "19fbda12a0d540c795e1f1fdba459a99", "plan_id": "a59701ca5ed38787-a552711dec598e99", "plan_key": "45dde71a28654b5c865c743dac0006f6"}');
INSERT INTO "study_user_attributes" VALUES(2,2,'rarelab_study_id','"19fbda12a0d540c795e1f1fdba459a99"');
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
INSERT INTO "trial_intermediate_values" VALUES(1,1,0,6.23591658885776500831e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(2,1,1,6.4602201991907870493e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(3,1,2,6.68503338937399660402e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(4,3,0,5.17557829163719840259e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(5,3,1,6.09365399175697541878e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(6,3,2,6.41205782329314577516e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(7,5,0,5.35763422401353439639e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(8,5,1,6.13989167341027597402e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(9,5,2,6.60685539170112634543e-01,'FINITE');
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
INSERT INTO "trial_params" VALUES(10,1,'lightgbm.features',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["no_ids", "own"]}}');
INSERT INTO "trial_params" VALUES(11,2,'sampler',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["none", "hard_negative", "cssmc", "entropy_under", "random_under", "class_weight", "smote", "entropy_over", "random_over", "borderline_smote", "adasyn", "near_miss", "tomek", "enn", "one_sided", "ncr", "cluster_centroids", "self_paced"]}}');
INSERT INTO "trial_params" VALUES(12,3,'sampler',2.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["none", "hard_negative", "cssmc", "entropy_under", "random_under", "class_weight", "smote", "entropy_over", "random_over", "borderline_smote", "adasyn", "near_miss", "tomek", "enn", "one_sided", "ncr", "cluster_centroids", "self_paced"]}}');
INSERT INTO "trial_params" VALUES(13,3,'classifier',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["lightgbm", "xgboost", "random_forest", "extra_trees", "logistic", "mlp", "decision_tree", "catboost", "knn"]}}');
INSERT INTO "trial_params" VALUES(14,3,'cssmc.sample_size',80.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 80, "high": 80}}');
INSERT INTO "trial_params" VALUES(15,3,'cssmc.weighted',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(16,3,'cssmc.draws',1.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 1, "high": 1}}');
INSERT INTO "trial_params" VALUES(17,3,'cssmc.clusters',4.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 2, "high": 4}}');
INSERT INTO "trial_params" VALUES(18,3,'cssmc.allocation',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["equal", "proportional", "neyman"]}}');
INSERT INTO "trial_params" VALUES(19,3,'cssmc.refine',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(20,3,'cssmc.candidates',10.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 10, "high": 10}}');
INSERT INTO "trial_params" VALUES(21,3,'lightgbm.learning_rate',0.2,'{"name": "FloatDistribution", "attributes": {"step": null, "low": 0.2, "high": 0.2, "log": true}}');
INSERT INTO "trial_params" VALUES(22,3,'lightgbm.reg_lambda',3.0,'{"name": "FloatDistribution", "attributes": {"step": null, "low": 0.3, "high": 50.0, "log": true}}');
INSERT INTO "trial_params" VALUES(23,3,'lightgbm.colsample_bytree',0.6,'{"name": "FloatDistribution", "attributes": {"step": null, "low": 0.25, "high": 1.0, "log": false}}');
INSERT INTO "trial_params" VALUES(24,3,'lightgbm.pairs',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(25,3,'lightgbm.num_leaves',4.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 4, "high": 4}}');
INSERT INTO "trial_params" VALUES(26,3,'lightgbm.min_child_samples',20.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 3, "high": 30}}');
INSERT INTO "trial_params" VALUES(27,3,'lightgbm.extra_trees',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(28,3,'lightgbm.features',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["no_ids", "own"]}}');
INSERT INTO "trial_params" VALUES(29,4,'weighted',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(30,4,'clusters',4.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 2, "high": 4}}');
INSERT INTO "trial_params" VALUES(31,4,'allocation',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["equal", "proportional", "neyman"]}}');
INSERT INTO "trial_params" VALUES(32,4,'refine',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(33,4,'sampler',2.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["none", "hard_negative", "cssmc", "entropy_under", "random_under", "class_weight", "smote", "entropy_over", "random_over", "borderline_smote", "adasyn", "near_miss", "tomek", "enn", "one_sided", "ncr", "cluster_centroids", "self_paced"]}}');
INSERT INTO "trial_params" VALUES(34,5,'sampler',2.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["none", "hard_negative", "cssmc", "entropy_under", "random_under", "class_weight", "smote", "entropy_over", "random_over", "borderline_smote", "adasyn", "near_miss", "tomek", "enn", "one_sided", "ncr", "cluster_centroids", "self_paced"]}}');
INSERT INTO "trial_params" VALUES(35,5,'classifier',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["lightgbm", "xgboost", "random_forest", "extra_trees", "logistic", "mlp", "decision_tree", "catboost", "knn"]}}');
INSERT INTO "trial_params" VALUES(36,5,'cssmc.sample_size',80.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 80, "high": 80}}');
INSERT INTO "trial_params" VALUES(37,5,'cssmc.weighted',1.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(38,5,'cssmc.draws',1.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 1, "high": 1}}');
INSERT INTO "trial_params" VALUES(39,5,'cssmc.clusters',2.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 2, "high": 4}}');
INSERT INTO "trial_params" VALUES(40,5,'cssmc.allocation',2.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["equal", "proportional", "neyman"]}}');
INSERT INTO "trial_params" VALUES(41,5,'cssmc.refine',1.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(42,5,'cssmc.candidates',10.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 10, "high": 10}}');
INSERT INTO "trial_params" VALUES(43,5,'lightgbm.learning_rate',0.2,'{"name": "FloatDistribution", "attributes": {"step": null, "low": 0.2, "high": 0.2, "log": true}}');
INSERT INTO "trial_params" VALUES(44,5,'lightgbm.reg_lambda',3.0,'{"name": "FloatDistribution", "attributes": {"step": null, "low": 0.3, "high": 50.0, "log": true}}');
INSERT INTO "trial_params" VALUES(45,5,'lightgbm.colsample_bytree',0.6,'{"name": "FloatDistribution", "attributes": {"step": null, "low": 0.25, "high": 1.0, "log": false}}');
INSERT INTO "trial_params" VALUES(46,5,'lightgbm.pairs',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(47,5,'lightgbm.num_leaves',4.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 4, "high": 4}}');
INSERT INTO "trial_params" VALUES(48,5,'lightgbm.min_child_samples',20.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 3, "high": 30}}');
INSERT INTO "trial_params" VALUES(49,5,'lightgbm.extra_trees',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(50,5,'lightgbm.features',0.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["no_ids", "own"]}}');
INSERT INTO "trial_params" VALUES(51,6,'weighted',1.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(52,6,'clusters',2.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 2, "high": 4}}');
INSERT INTO "trial_params" VALUES(53,6,'allocation',2.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["equal", "proportional", "neyman"]}}');
INSERT INTO "trial_params" VALUES(54,6,'refine',1.0,'{"name": "CategoricalDistribution", "attributes": {"choices": [false, true]}}');
INSERT INTO "trial_params" VALUES(55,6,'sampler',2.0,'{"name": "CategoricalDistribution", "attributes": {"choices": ["none", "hard_negative", "cssmc", "entropy_under", "random_under", "class_weight", "smote", "entropy_over", "random_over", "borderline_smote", "adasyn", "near_miss", "tomek", "enn", "one_sided", "ncr", "cluster_centroids", "self_paced"]}}');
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
INSERT INTO "trial_user_attributes" VALUES(1,1,'rarelab','{"format_version": 14, "number": 0, "policy": {"sampler": "none", "classifier": "lightgbm", "sampler_params": {}, "classifier_params": {"learning_rate": 0.2, "reg_lambda": 3.0, "colsample_bytree": 0.6, "pairs": false, "num_leaves": 4, "min_child_samples": 20, "extra_trees": false, "features": "no_ids"}, "on_reduced_table": false, "of_class": null}, "outcome": {"state": "complete", "reason": "", "folds": [{"pr_auc": 0.6235916588857765, "roc_auc": 0.8315412186379928, "f1": 0.64, "precision": 0.5, "recall": 0.8888888888888888, "mcc": 0.5377060884116287, "g_mean": 0.8120949500429765, "brier": 0.12590651768303981, "f1_at_half": 0.625, "train_rows": 71, "fit_seconds": 0.012299434000851761, "scoring_ms": 23.64452500387415, "model_kb": 12.481}, {"pr_auc": 0.6684523809523808, "roc_auc": 0.857421875, "f1": 0.6666666666666666, "precision": 0.7142857142857143, "recall": 0.625, "mcc": 0.592156525463792, "g_mean": 0.7654655446197431, "brier": 0.10739120953456135, "f1_at_half": 0.5, "train_rows": 110, "fit_seconds": 0.013791790999675868, "scoring_ms": 34.120124996661616, "model_kb": 16.641}, {"pr_auc": 0.7134659769740415, "roc_auc": 0.8390804597701149, "f1": 0.64, "precision": 0.6153846153846154, "recall": 0.6666666666666666, "mcc": 0.4832681048178826, "g_mean": 0.7427813527082074, "brier": 0.15250820761456943, "f1_at_half": 0.47058823529411764, "train_rows": 153, "fit_seconds": 0.019937587000640633, "scoring_ms": 15.197048791068061, "model_kb": 16.687}], "first_fold": {"f1": 0.7058823529411765, "roc_auc": 0.8315412186379928, "pr_auc": 0.6235916588857765}, "subset": {"kl": 0.0, "entropy_10_bins": 23.012800350896775, "entropy_gap_10_bins": 4.940012153415697}, "candidates": [], "candidates_by": "", "rounds": 23, "seconds": 0.04602881200116826}, "finished_at": 1798803754.1993313, "stage": "samplers", "proposed_by": "portfolio", "plan_id": "a59701ca5ed38787-a552711dec598e99"}');
INSERT INTO "trial_user_attributes" VALUES(2,2,'trial','0');
INSERT INTO "trial_user_attributes" VALUES(3,3,'rarelab','{"format_version": 14, "number": 1, "policy": {"sampler": "cssmc", "classifier": "lightgbm", "sampler_params": {"sample_size": 80, "weighted": false, "draws": 1, "clusters": 4, "allocation": "equal", "refine": false, "candidates": 10}, "classifier_params": {"learning_rate": 0.2, "reg_lambda": 3.0, "colsample_bytree": 0.6, "pairs": false, "num_leaves": 4, "min_child_samples": 20, "extra_trees": false, "features": "no_ids"}, "on_reduced_table": false, "of_class": null}, "outcome": {"state": "complete", "reason": "", "folds": [{"pr_auc": 0.5175578291637198, "roc_auc": 0.7849462365591398, "f1": 0.5384615384615384, "precision": 0.4117647058823529, "recall": 0.7777777777777778, "mcc": 0.3845149594909968, "g_mean": 0.7258661863112976, "brier": 0.1379326751361354, "f1_at_half": 0.5, "train_rows": 71, "fit_seconds": 0.04596372400010296, "scoring_ms": 16.268774993477564, "model_kb": 12.392}, {"pr_auc": 0.7011729691876751, "roc_auc": 0.84765625, "f1": 0.6666666666666666, "precision": 0.7142857142857143, "recall": 0.625, "mcc": 0.592156525463792, "g_mean": 0.7654655446197431, "brier": 0.10436642179433372, "f1_at_half": 0.6153846153846154, "train_rows": 101, "fit_seconds": 0.01746614000057889, "scoring_ms": 6.952374997126753, "model_kb": 15.208}, {"pr_auc": 0.7048865486365486, "roc_auc": 0.8505747126436781, "f1": 0.64, "precision": 0.6153846153846154, "recall": 0.6666666666666666, "mcc": 0.4832681048178826, "g_mean": 0.7427813527082074, "brier": 0.15464404228502404, "f1_at_half": 0.5263157894736842, "train_rows": 111, "fit_seconds": 0.007486636000066937, "scoring_ms": 3.9622439034268964, "model_kb": 14.761}], "first_fold": {"f1": 0.6086956521739131, "roc_auc": 0.7849462365591398, "pr_auc": 0.5175578291637197}, "subset": {"kl": 0.0, "entropy_10_bins": 23.012800350896775, "entropy_gap_10_bins": 4.940012153415697}, "candidates": [{"values": {"kl": 0.0, "entropy_10_bins": 23.012800350896775, "entropy_gap_10_bins": 4.940012153415697, "f1": 0.6363636363636364, "roc_auc": 0.7741935483870968, "pr_auc": 0.5272381939048605}, "chosen": true}, {"values": {"kl": 0.0, "entropy_10_bins": 23.012800350896775, "entropy_gap_10_bins": 4.940012153415697, "f1": 0.6363636363636364, "roc_auc": 0.7741935483870968, "pr_auc": 0.5272381939048605}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 23.012800350896775, "entropy_gap_10_bins": 4.940012153415697, "f1": 0.6363636363636364, "roc_auc": 0.7741935483870968, "pr_auc": 0.5272381939048605}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 23.012800350896775, "entropy_gap_10_bins": 4.940012153415697, "f1": 0.6363636363636364, "roc_auc": 0.7741935483870968, "pr_auc": 0.5272381939048605}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 23.012800350896775, "entropy_gap_10_bins": 4.940012153415697, "f1": 0.6363636363636364, "roc_auc": 0.7741935483870968, "pr_auc": 0.5272381939048605}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 23.012800350896775, "entropy_gap_10_bins": 4.940012153415697, "f1": 0.6363636363636364, "roc_auc": 0.7741935483870968, "pr_auc": 0.5272381939048605}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 23.012800350896775, "entropy_gap_10_bins": 4.940012153415697, "f1": 0.6363636363636364, "roc_auc": 0.7741935483870968, "pr_auc": 0.5272381939048605}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 23.012800350896775, "entropy_gap_10_bins": 4.940012153415697, "f1": 0.6363636363636364, "roc_auc": 0.7741935483870968, "pr_auc": 0.5272381939048605}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 23.012800350896775, "entropy_gap_10_bins": 4.940012153415697, "f1": 0.6363636363636364, "roc_auc": 0.7741935483870968, "pr_auc": 0.5272381939048605}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 23.012800350896775, "entropy_gap_10_bins": 4.940012153415697, "f1": 0.6363636363636364, "roc_auc": 0.7741935483870968, "pr_auc": 0.5272381939048605}, "chosen": false}], "candidates_by": "a fixed LightGBM of 20 trees with 8 leaves", "rounds": 20, "seconds": 0.34528547800073284}, "finished_at": 1798803754.603839, "stage": "samplers", "proposed_by": "portfolio", "plan_id": "a59701ca5ed38787-a552711dec598e99"}');
INSERT INTO "trial_user_attributes" VALUES(4,4,'trial','1');
INSERT INTO "trial_user_attributes" VALUES(5,5,'rarelab','{"format_version": 14, "number": 2, "policy": {"sampler": "cssmc", "classifier": "lightgbm", "sampler_params": {"sample_size": 80, "weighted": true, "draws": 1, "clusters": 2, "allocation": "neyman", "refine": true, "candidates": 10}, "classifier_params": {"learning_rate": 0.2, "reg_lambda": 3.0, "colsample_bytree": 0.6, "pairs": false, "num_leaves": 4, "min_child_samples": 20, "extra_trees": false, "features": "no_ids"}, "on_reduced_table": false, "of_class": null}, "outcome": {"state": "complete", "reason": "", "folds": [{"pr_auc": 0.5357634224013534, "roc_auc": 0.8046594982078853, "f1": 0.5217391304347826, "precision": 0.42857142857142855, "recall": 0.6666666666666666, "mcc": 0.35772727794810427, "g_mean": 0.7032948570222723, "brier": 0.13860794140219823, "f1_at_half": 0.625, "train_rows": 71, "fit_seconds": 0.0196182099998623, "scoring_ms": 43.917750008404255, "model_kb": 12.874}, {"pr_auc": 0.6922149122807018, "roc_auc": 0.89453125, "f1": 0.6153846153846154, "precision": 0.8, "recall": 0.5, "mcc": 0.5669467095138409, "g_mean": 0.6959705453537527, "brier": 0.11469670317585905, "f1_at_half": 0.5, "train_rows": 101, "fit_seconds": 0.010052192999864928, "scoring_ms": 5.204025001148693, "model_kb": 28.399}, {"pr_auc": 0.7540782828282829, "roc_auc": 0.8721264367816092, "f1": 0.6666666666666666, "precision": 0.6666666666666666, "recall": 0.6666666666666666, "mcc": 0.5287356321839081, "g_mean": 0.7580980435789034, "brier": 0.14841221445538844, "f1_at_half": 0.47058823529411764, "train_rows": 111, "fit_seconds": 0.009817733000090811, "scoring_ms": 4.5978292801897265, "model_kb": 19.809}], "first_fold": {"f1": 0.6250000000000001, "roc_auc": 0.8046594982078853, "pr_auc": 0.5357634224013534}, "subset": {"kl": 0.0, "entropy_10_bins": 23.012800350896775, "entropy_gap_10_bins": 4.940012153415697}, "candidates": [{"values": {"kl": 0.0, "entropy_10_bins": 23.012800350896775, "entropy_gap_10_bins": 4.940012153415697, "f1": 0.6363636363636364, "roc_auc": 0.7741935483870968, "pr_auc": 0.5272381939048605}, "chosen": true}, {"values": {"kl": 0.0, "entropy_10_bins": 23.012800350896775, "entropy_gap_10_bins": 4.940012153415697, "f1": 0.6363636363636364, "roc_auc": 0.7741935483870968, "pr_auc": 0.5272381939048605}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 23.012800350896775, "entropy_gap_10_bins": 4.940012153415697, "f1": 0.6363636363636364, "roc_auc": 0.7741935483870968, "pr_auc": 0.5272381939048605}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 23.012800350896775, "entropy_gap_10_bins": 4.940012153415697, "f1": 0.6363636363636364, "roc_auc": 0.7741935483870968, "pr_auc": 0.5272381939048605}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 23.012800350896775, "entropy_gap_10_bins": 4.940012153415697, "f1": 0.6363636363636364, "roc_auc": 0.7741935483870968, "pr_auc": 0.5272381939048605}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 23.012800350896775, "entropy_gap_10_bins": 4.940012153415697, "f1": 0.6363636363636364, "roc_auc": 0.7741935483870968, "pr_auc": 0.5272381939048605}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 23.012800350896775, "entropy_gap_10_bins": 4.940012153415697, "f1": 0.6363636363636364, "roc_auc": 0.7741935483870968, "pr_auc": 0.5272381939048605}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 23.012800350896775, "entropy_gap_10_bins": 4.940012153415697, "f1": 0.6363636363636364, "roc_auc": 0.7741935483870968, "pr_auc": 0.5272381939048605}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 23.012800350896775, "entropy_gap_10_bins": 4.940012153415697, "f1": 0.6363636363636364, "roc_auc": 0.7741935483870968, "pr_auc": 0.5272381939048605}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 23.012800350896775, "entropy_gap_10_bins": 4.940012153415697, "f1": 0.6363636363636364, "roc_auc": 0.7741935483870968, "pr_auc": 0.5272381939048605}, "chosen": false}], "candidates_by": "a fixed LightGBM of 20 trees with 8 leaves", "rounds": 29, "seconds": 0.07401791699976457}, "finished_at": 1798803754.7077456, "stage": "samplers", "proposed_by": "optuna", "plan_id": "a59701ca5ed38787-a552711dec598e99"}');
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
INSERT INTO "trial_values" VALUES(1,1,0,6.68503338937399660402e-01,'FINITE');
INSERT INTO "trial_values" VALUES(2,2,0,6.68503338937399660402e-01,'FINITE');
INSERT INTO "trial_values" VALUES(3,2,1,1.11333333333333328596e+02,'FINITE');
INSERT INTO "trial_values" VALUES(4,3,0,6.41205782329314577516e-01,'FINITE');
INSERT INTO "trial_values" VALUES(5,4,0,6.41205782329314577516e-01,'FINITE');
INSERT INTO "trial_values" VALUES(6,4,1,9.43333333333333285981e+01,'FINITE');
INSERT INTO "trial_values" VALUES(7,5,0,6.60685539170112634543e-01,'FINITE');
INSERT INTO "trial_values" VALUES(8,6,0,6.60685539170112634543e-01,'FINITE');
INSERT INTO "trial_values" VALUES(9,6,1,9.43333333333333285981e+01,'FINITE');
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
INSERT INTO "trials" VALUES(1,0,1,'COMPLETE','2027-01-01 11:42:34.153302','2027-01-01 11:42:34.199856');
INSERT INTO "trials" VALUES(2,0,2,'COMPLETE','2027-01-01 11:42:34.233965','2027-01-01 11:42:34.233965');
INSERT INTO "trials" VALUES(3,1,1,'COMPLETE','2027-01-01 11:42:34.258554','2027-01-01 11:42:34.604470');
INSERT INTO "trials" VALUES(4,1,2,'COMPLETE','2027-01-01 11:42:34.621665','2027-01-01 11:42:34.621665');
INSERT INTO "trials" VALUES(5,2,1,'COMPLETE','2027-01-01 11:42:34.633728','2027-01-01 11:42:34.708355');
INSERT INTO "trials" VALUES(6,2,2,'COMPLETE','2027-01-01 11:42:34.724972','2027-01-01 11:42:34.724972');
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

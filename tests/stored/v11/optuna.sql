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
INSERT INTO "study_system_attributes" VALUES(1,1,'rarelab:plan:cdc3612587164071b0d593d0dfa749f4:0','"{\"format_version\": 11, \"given\": {\"target\": \"label\", \"positive\": null, \"categorical\": [], \"na_values\": [], \"date_format\": null, \"seed\": 0, \"test_size\": 0.25, \"split\": \"auto\", \"group_column\": null, \"time_column\": \"time\", \"folds\": 3, \"repeats\": 1, \"time_gap\": \"2d\", \"entities\": [\"device\"], \"windows\": [\"7d\"], \"increasing\": [], \"decreasing\": [], \"sample_weight\": null, \"negative_rate\": null}, \"settled\": {\"split\": \"auto\", \"group_column\": null, \"time_column\": \"time\", \"target\": \"label\", \"positive\": \"fraud\", \"entities\": [\"device\"], \"repeats\": 1}, \"cells\": {\"rows\": 300, \"columns\": {\"label\": 237234559414681529, \"time\": 2210963862244395366, \"device\": 16420409029427463828, \"a\": 12279086127882026733, \"b\": 9894098587575222167, \"device''s rows, 7 days\": 2407518160206227092, \"days since device''s previous row\": 1615260797431361498, \"device''s mean a, 7 days\": 15874692590348376815, \"a minus device''s mean, 7 days\": 4553239675334777495, \"device''s mean b, 7 days\": 3939859451804849017, \"b minus device''s mean, 7 days\": 16045456889018358659, \"device''s positives, 7 days\": 775200618312427156, \"device''s positive rate, 7 days\": 18312931887117230276, \"days since device''s last positive\": 12015680289322771052, \"days since device''s last negative\": 11687748498412993345, \"hour of time\": 7423457933623813780, \"weekday of time\": 8571228089622521492}}, \"digest\": \"529d081303d5a58a\", \"target\": \"label\", \"labels\": {\"negative\": \"fine\", \"positive\": \"fraud\", \"classes\": [\"fine\", \"fraud\"]}, \"roles\": {\"group\": null, \"time\": {\"name\": \"time\", \"kind\": \"date\", \"format\": \"ISO8601\", \"has_offsets\": false}, \"label_delay\": \"2d\", \"entities\": [\"device\"], \"split_entity\": \"device\", \"weight\": null, \"negative_rate\": null, \"na_values\": [], \"chosen\": null}, \"kinds\": {\"time\": \"time\", \"device\": {\"kind\": \"number\", \"is_id\": true}, \"a\": {\"kind\": \"number\"}, \"b\": {\"kind\": \"number\"}, \"label\": \"target\", \"device''s rows, 7 days\": {\"kind\": \"number\"}, \"days since device''s previous row\": {\"kind\": \"number\"}, \"device''s mean a, 7 days\": {\"kind\": \"number\"}, \"a minus device''s mean, 7 days\": {\"kind\": \"number\"}, \"device''s mean b, 7 days\": {\"kind\": \"number\"}, \"b minus device''s mean, 7 days\": {\"kind\": \"number\"}, \"device''s positives, 7 days\": {\"kind\": \"number\"}, \"device''s positive rate, 7 days\": {\"kind\": \"number\"}, \"days since device''s last positive\": {\"kind\": \"number\"}, \"days since device''s last negative\": {\"kind\": \"number\"}, \"hour of time\": {\"kind\": \"number\"}, \"weekday of time\": {\"kind\": \"number\"}}, \"schema\": {\"columns\": [{\"name\": \"device\", \"na_values\": [], \"kind\": \"number\", \"is_id\": true, \"keeps_infinity\": true}, {\"name\": \"a\", \"na_values\": [], \"kind\": \"number\", \"keeps_infinity\": true}, {\"name\": \"b\", \"na_values\": [], \"kind\": \"number\", \"keeps_infinity\": true}, {\"name\": \"device''s rows, 7 days\", \"na_values\": [], \"kind\": \"number\", \"keeps_infinity\": true, \"is_history\": true}, {\"name\": \"days since device''s previous row\", \"na_values\": [], \"kind\": \"number\", \"keeps_infinity\": true, \"is_history\": true}, {\"name\": \"device''s mean a, 7 days\", \"na_values\": [], \"kind\": \"number\", \"keeps_infinity\": true, \"is_history\": true}, {\"name\": \"a minus device''s mean, 7 days\", \"na_values\": [], \"kind\": \"number\", \"keeps_infinity\": true, \"is_history\": true}, {\"name\": \"device''s mean b, 7 days\", \"na_values\": [], \"kind\": \"number\", \"keeps_infinity\": true, \"is_history\": true}, {\"name\": \"b minus device''s mean, 7 days\", \"na_values\": [], \"kind\": \"number\", \"keeps_infinity\": true, \"is_history\": true}, {\"name\": \"device''s positives, 7 days\", \"na_values\": [], \"kind\": \"number\", \"keeps_infinity\": true, \"is_history\": true}, {\"name\": \"device''s positive rate, 7 days\", \"na_values\": [], \"kind\": \"number\", \"keeps_infinity\": true, \"is_history\": true}, {\"name\": \"days since device''s last positive\", \"na_values\": [], \"kind\": \"number\", \"keeps_infinity\": true, \"is_history\": true}, {\"name\": \"days since device''s last negative\", \"na_values\": [], \"kind\": \"number\", \"keeps_infinity\": true, \"is_history\": true}, {\"name\": \"hour of time\", \"na_values\": [], \"kind\": \"number\", \"keeps_infinity\": true, \"is_history\": true}, {\"name\": \"weekday of time\", \"na_values\": [], \"kind\": \"number\", \"keeps_infinity\": true, \"is_history\": true}], \"roles\": {\"time\": \"time\", \"device\": \"number\", \"a\": \"number\", \"b\": \"number\", \"label\": \"target\", \"device''s rows, 7 days\": \"history\", \"days since device''s previous row\": \"history\", \"device''s mean a, 7 days\": \"history\", \"a minus device''s mean, 7 days\": \"history\", \"device''s mean b, 7 days\": \"history\", \"b minus device''s mean, 7 days\": \"history\", \"device''s positives, 7 days\": \"history\", \"device''s positive rate, 7 days\": \"history\", \"days since device''s last positive\": \"history\", \"days since device''s last negative\": \"history\", \"hour of time\": \"history\", \"weekday of time\": \"history\"}, \"notices\": []}, \"recipe\": {\"clock\": {\"column\": {\"name\": \"time\", \"kind\": \"date\", \"format\": \"ISO8601\", \"has_offsets\": false}, \"unit\": 86400000000}, \"entities\": [\"device\"], \"columns\": [{\"name\": \"a\", \"na_values\": [], \"kind\": \"number\"}, {\"name\": \"b\", \"na_values\": [], \"kind\": \"number\"}], \"ids\": [], \"na_values\": [], \"label\": {\"name\": \"label\", \"classes\": [\"fine\", \"fraud\"], \"positive\": \"fraud\"}, \"label_delay\": 172800000000, \"step\": 13860000000, \"pause\": 88440000000, \"features\": [{\"name\": \"device''s rows, 7 days\", \"measure\": \"rows\", \"entity\": \"device\", \"window\": 604800000000, \"column\": null}, {\"name\": \"days since device''s previous row\", \"measure\": \"since previous\", \"entity\": \"device\", \"window\": 604800000000, \"column\": null}, {\"name\": \"device''s mean a, 7 days\", \"measure\": \"mean\", \"entity\": \"device\", \"window\": 604800000000, \"column\": \"a\"}, {\"name\": \"a minus device''s mean, 7 days\", \"measure\": \"difference\", \"entity\": \"device\", \"window\": 604800000000, \"column\": \"a\"}, {\"name\": \"device''s mean b, 7 days\", \"measure\": \"mean\", \"entity\": \"device\", \"window\": 604800000000, \"column\": \"b\"}, {\"name\": \"b minus device''s mean, 7 days\", \"measure\": \"difference\", \"entity\": \"device\", \"window\": 604800000000, \"column\": \"b\"}, {\"name\": \"device''s positives, 7 days\", \"measure\": \"positives\", \"entity\": \"device\", \"window\": 604800000000, \"column\": null}, {\"name\": \"device''s positive rate, 7 days\", \"measure\": \"rate\", \"entity\": \"device\", \"window\": 604800000000, \"column\": null}, {\"name\": \"days since device''s last positive\", \"measure\": \"since positive\", \"entity\": \"device\", \"window\": 604800000000, \"column\": null}, {\"name\": \"days since device''s last negative\", \"measure\": \"since negative\", \"entity\": \"device\", \"window\": 604800000000, \"column\": null}, {\"name\": \"hour of time\", \"measure\": \"hour\", \"entity\": null, \"window\": 0, \"column\": null}, {\"name\": \"weekday of time\", \"measure\": \"weekday\", \"entity\": null, \"window\": 0, \"column\": null}], \"start\": 1704074880000000}, \"kept\": null, \"copies\": null, \"split_choice\": {\"kind\": \"time\", \"column\": \"time\", \"scores\": {}}, \"split\": {\"train\": {\"$array\": \"eAGb7BfqGxDJyFDGUK2eklqcXKRupaBuk2mhrqOgnpZfVFKUmBefX5SSChJ3S8wpTgWKF2ckFqQC+RpGhqY6mjoKtQpkAy4GKGAcpcEhMBoOkIQwGg6j4QAKgdF0MJoOBmM6AAAkbhxc\"}, \"held_out\": {\"$array\": \"eAGb7BfqGxDJyFDGUK2eklqcXKRupaBuk2mhrqOgnpZfVFKUmBefX5SSChJ3S8wpTgWKF2ckFqQC+RrmpjqaOgq1CuQDrocMEMA4SoNDYDQcqJMeACufHKU=\"}, \"repeat\": 0}, \"has_own_test\": false, \"most_trial_rows\": 300, \"folds\": {\"shared\": [{\"train\": {\"$array\": \"eAGb7BfqGxDJyFDGUK2eklqcXKRupaBuk2mirqOgnpZfVFKUmBefX5SSChJ3S8wpTgWKF2ckFqQC+RrmFjqaOgq1CuQDLgYgYBzFJIcBAAc2G8Y=\"}, \"held_out\": {\"$array\": \"eAGb7BfqGxDJyFDGUK2eklqcXKRupaBuk2mirqOgnpZfVFKUmBefX5SSChJ3S8wpTgWKF2ckFqQC+RomxjqaOgq1CuQDrjAGBgbGIYIBEa4b8Q==\"}, \"repeat\": 0}, {\"train\": {\"$array\": \"eAGb7BfqGxDJyFDGUK2eklqcXKRupaBuk2mirqOgnpZfVFKUmBefX5SSChJ3S8wpTgWKF2ckFqQC+RqGhuY6mjoKtQpkAy4GIGAcxcMqDAAVThv3\"}, \"held_out\": {\"$array\": \"eAGb7BfqGxDJyFDGUK2eklqcXKRupaBuk2mirqOgnpZfVFKUmBefX5SSChJ3S8wpTgWKF2ckFqQC+RomxjqaOgq1CuQDrkYGBgbGIYIBLpIcHA==\"}, \"repeat\": 0}, {\"train\": {\"$array\": \"eAGb7BfqGxDJyFDGUK2eklqcXKRupaBuk2mirqOgnpZfVFKUmBefX5SSChJ3S8wpTgWKF2ckFqQC+RqGZkY6mjoKtQpkAy4GIGAcxaNhMMBpAADQSBwk\"}, \"held_out\": {\"$array\": \"eAGb7BfqGxDJyFDGUK2eklqcXKRupaBuk2mirqOgnpZfVFKUmBefX5SSChJ3S8wpTgWKF2ckFqQC+RomxjqaOgq1CuQDrjUMDAyMQwQDAEt2HEc=\"}, \"repeat\": 0}], \"fresh\": [], \"count\": 3, \"repeats\": 1, \"is_by_time\": true, \"digest\": \"2621beb4a4f6f138\"}, \"notices\": []}"');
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
INSERT INTO "study_user_attributes" VALUES(1,1,'rarelab','{"--metric": "pr_auc", "--seed": 0, "--samplers": ["cssmc", "none"], "--classifiers": ["lightgbm"], "--clusters": null, "--sample-size": null, "--bins": null, "--epsilon": null, "--params": {"num_leaves": "4", "learning_rate": "0.2", "cssmc.sample_size": "80", "features": "no_ids,own"}, "format_version": 11, "id": "1b6a1af14e5040d39bf4f29eb5ee6a48", "plan_id": "529d081303d5a58a-2621beb4a4f6f138", "plan_key": "cdc3612587164071b0d593d0dfa749f4"}');
INSERT INTO "study_user_attributes" VALUES(2,2,'rarelab_study_id','"1b6a1af14e5040d39bf4f29eb5ee6a48"');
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
INSERT INTO "trial_intermediate_values" VALUES(1,1,0,6.37144249428732156736e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(2,1,1,7.32262600904842297921e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(3,1,2,7.04762100285863835047e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(4,3,0,0.55619533722982,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(5,3,1,6.65300049567290940899e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(6,3,2,6.51854474726241917004e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(7,5,0,5.79232804232804210364e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(8,5,1,7.04497354497354510982e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(9,5,2,6.76244543785360474608e-01,'FINITE');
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
INSERT INTO "trial_user_attributes" VALUES(1,1,'rarelab','{"format_version": 11, "number": 0, "policy": {"sampler": "none", "classifier": "lightgbm", "sampler_params": {}, "classifier_params": {"learning_rate": 0.2, "reg_lambda": 3.0, "colsample_bytree": 0.6, "pairs": false, "num_leaves": 4, "min_child_samples": 20, "extra_trees": false, "features": "no_ids"}, "on_reduced_table": false}, "outcome": {"state": "complete", "reason": "", "folds": [{"pr_auc": 0.6371442494287322, "roc_auc": 0.8082386363636364, "f1": 0.5294117647058824, "precision": 0.391304347826087, "recall": 0.8181818181818182, "mcc": 0.3330079109791591, "g_mean": 0.6784005252999682, "brier": 0.1483049341067819, "f1_at_half": 0.375, "train_rows": 78, "fit_seconds": 0.01617344799979037, "scoring_ms": 8.724488367967519, "model_kb": 10.916}, {"pr_auc": 0.8273809523809524, "roc_auc": 0.9603174603174603, "f1": 0.75, "precision": 0.6666666666666666, "recall": 0.8571428571428571, "mcc": 0.7022207005148448, "g_mean": 0.8864052604279183, "brier": 0.07342004207912702, "f1_at_half": 0.4444444444444444, "train_rows": 117, "fit_seconds": 0.015141727000127503, "scoring_ms": 10.465488368174912, "model_kb": 24.937}, {"pr_auc": 0.6497610990479071, "roc_auc": 0.7534722222222222, "f1": 0.5161290322580645, "precision": 0.5333333333333333, "recall": 0.5, "mcc": 0.24415567358823811, "g_mean": 0.6085806194501846, "brier": 0.21607189700886606, "f1_at_half": 0.11764705882352941, "train_rows": 162, "fit_seconds": 0.011339375000034124, "scoring_ms": 5.536697672987641, "model_kb": 7.588}], "first_fold": {"f1": 0.6666666666666666, "roc_auc": 0.8082386363636364, "pr_auc": 0.6371442494287322}, "subset": {"kl": 0.0, "entropy_10_bins": 23.511040511937047, "entropy_gap_10_bins": 5.453877852950598}, "candidates": [], "candidates_by": "", "rounds": 13, "seconds": 0.042654549999951996}, "finished_at": 1798729746.2960517, "stage": "samplers", "proposed_by": "portfolio", "plan_id": "529d081303d5a58a-2621beb4a4f6f138"}');
INSERT INTO "trial_user_attributes" VALUES(2,2,'trial','0');
INSERT INTO "trial_user_attributes" VALUES(3,3,'rarelab','{"format_version": 11, "number": 1, "policy": {"sampler": "cssmc", "classifier": "lightgbm", "sampler_params": {"sample_size": 80, "weighted": false, "draws": 1, "clusters": 4, "allocation": "equal", "refine": false, "candidates": 10}, "classifier_params": {"learning_rate": 0.2, "reg_lambda": 3.0, "colsample_bytree": 0.6, "pairs": false, "num_leaves": 4, "min_child_samples": 20, "extra_trees": false, "features": "no_ids"}, "on_reduced_table": false}, "outcome": {"state": "complete", "reason": "", "folds": [{"pr_auc": 0.55619533722982, "roc_auc": 0.7926136363636364, "f1": 0.4864864864864865, "precision": 0.34615384615384615, "recall": 0.8181818181818182, "mcc": 0.2560583292056203, "g_mean": 0.6192921178835779, "brier": 0.15079210086767547, "f1_at_half": 0.5, "train_rows": 78, "fit_seconds": 0.041405990000157544, "scoring_ms": 103.32032557968442, "model_kb": 11.496}, {"pr_auc": 0.7744047619047619, "roc_auc": 0.9365079365079365, "f1": 0.6666666666666666, "precision": 0.8, "recall": 0.5714285714285714, "mcc": 0.6260997008639184, "g_mean": 0.7453559924999299, "brier": 0.08268644930155139, "f1_at_half": 0.4444444444444444, "train_rows": 104, "fit_seconds": 0.016729522999867186, "scoring_ms": 5.733255811931084, "model_kb": 23.624}, {"pr_auc": 0.624963325044144, "roc_auc": 0.7280092592592593, "f1": 0.5161290322580645, "precision": 0.5333333333333333, "recall": 0.5, "mcc": 0.24415567358823811, "g_mean": 0.6085806194501846, "brier": 0.2278050517584198, "f1_at_half": 0.5185185185185185, "train_rows": 113, "fit_seconds": 0.008689283999956388, "scoring_ms": 5.252302328297573, "model_kb": 7.841}], "first_fold": {"f1": 0.6923076923076923, "roc_auc": 0.7926136363636364, "pr_auc": 0.55619533722982}, "subset": {"kl": 0.0, "entropy_10_bins": 23.511040511937047, "entropy_gap_10_bins": 5.453877852950598}, "candidates": [{"values": {"kl": 0.0, "entropy_10_bins": 23.511040511937047, "entropy_gap_10_bins": 5.453877852950598, "f1": 0.6060606060606061, "roc_auc": 0.8068181818181818, "pr_auc": 0.6871768493778062}, "chosen": true}, {"values": {"kl": 0.0, "entropy_10_bins": 23.511040511937047, "entropy_gap_10_bins": 5.453877852950598, "f1": 0.6060606060606061, "roc_auc": 0.8068181818181818, "pr_auc": 0.6871768493778062}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 23.511040511937047, "entropy_gap_10_bins": 5.453877852950598, "f1": 0.6060606060606061, "roc_auc": 0.8068181818181818, "pr_auc": 0.6871768493778062}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 23.511040511937047, "entropy_gap_10_bins": 5.453877852950598, "f1": 0.6060606060606061, "roc_auc": 0.8068181818181818, "pr_auc": 0.6871768493778062}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 23.511040511937047, "entropy_gap_10_bins": 5.453877852950598, "f1": 0.6060606060606061, "roc_auc": 0.8068181818181818, "pr_auc": 0.6871768493778062}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 23.511040511937047, "entropy_gap_10_bins": 5.453877852950598, "f1": 0.6060606060606061, "roc_auc": 0.8068181818181818, "pr_auc": 0.6871768493778062}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 23.511040511937047, "entropy_gap_10_bins": 5.453877852950598, "f1": 0.6060606060606061, "roc_auc": 0.8068181818181818, "pr_auc": 0.6871768493778062}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 23.511040511937047, "entropy_gap_10_bins": 5.453877852950598, "f1": 0.6060606060606061, "roc_auc": 0.8068181818181818, "pr_auc": 0.6871768493778062}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 23.511040511937047, "entropy_gap_10_bins": 5.453877852950598, "f1": 0.6060606060606061, "roc_auc": 0.8068181818181818, "pr_auc": 0.6871768493778062}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 23.511040511937047, "entropy_gap_10_bins": 5.453877852950598, "f1": 0.6060606060606061, "roc_auc": 0.8068181818181818, "pr_auc": 0.6871768493778062}, "chosen": false}], "candidates_by": "a fixed LightGBM of 20 trees with 8 leaves", "rounds": 14, "seconds": 0.4632710439998391}, "finished_at": 1798729746.8261352, "stage": "samplers", "proposed_by": "portfolio", "plan_id": "529d081303d5a58a-2621beb4a4f6f138"}');
INSERT INTO "trial_user_attributes" VALUES(4,4,'trial','1');
INSERT INTO "trial_user_attributes" VALUES(5,5,'rarelab','{"format_version": 11, "number": 2, "policy": {"sampler": "cssmc", "classifier": "lightgbm", "sampler_params": {"sample_size": 80, "weighted": true, "draws": 1, "clusters": 2, "allocation": "neyman", "refine": true, "candidates": 10}, "classifier_params": {"learning_rate": 0.2, "reg_lambda": 3.0, "colsample_bytree": 0.6, "pairs": false, "num_leaves": 4, "min_child_samples": 20, "extra_trees": false, "features": "no_ids"}, "on_reduced_table": false}, "outcome": {"state": "complete", "reason": "", "folds": [{"pr_auc": 0.5792328042328042, "roc_auc": 0.7954545454545454, "f1": 0.5, "precision": 0.36, "recall": 0.8181818181818182, "mcc": 0.28141058827257937, "g_mean": 0.6396021490668313, "brier": 0.14737610666854423, "f1_at_half": 0.5263157894736842, "train_rows": 78, "fit_seconds": 0.02491937699983282, "scoring_ms": 14.478255812972812, "model_kb": 11.369}, {"pr_auc": 0.8297619047619047, "roc_auc": 0.9523809523809523, "f1": 0.7058823529411765, "precision": 0.6, "recall": 0.8571428571428571, "mcc": 0.6519294632182419, "g_mean": 0.8728715609439694, "brier": 0.07461931166026813, "f1_at_half": 0.4444444444444444, "train_rows": 104, "fit_seconds": 0.013145418000021891, "scoring_ms": 7.26579070075342, "model_kb": 38.46}, {"pr_auc": 0.6197389223613726, "roc_auc": 0.7662037037037037, "f1": 0.5161290322580645, "precision": 0.5333333333333333, "recall": 0.5, "mcc": 0.24415567358823811, "g_mean": 0.6085806194501846, "brier": 0.21298013308801253, "f1_at_half": 0.4166666666666667, "train_rows": 113, "fit_seconds": 0.010194114000114496, "scoring_ms": 3.901906978192761, "model_kb": 9.058}], "first_fold": {"f1": 0.6956521739130435, "roc_auc": 0.7954545454545454, "pr_auc": 0.5792328042328042}, "subset": {"kl": 0.0, "entropy_10_bins": 23.511040511937047, "entropy_gap_10_bins": 5.453877852950598}, "candidates": [{"values": {"kl": 0.0, "entropy_10_bins": 23.511040511937047, "entropy_gap_10_bins": 5.453877852950598, "f1": 0.6060606060606061, "roc_auc": 0.8068181818181818, "pr_auc": 0.6871768493778062}, "chosen": true}, {"values": {"kl": 0.0, "entropy_10_bins": 23.511040511937047, "entropy_gap_10_bins": 5.453877852950598, "f1": 0.6060606060606061, "roc_auc": 0.8068181818181818, "pr_auc": 0.6871768493778062}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 23.511040511937047, "entropy_gap_10_bins": 5.453877852950598, "f1": 0.6060606060606061, "roc_auc": 0.8068181818181818, "pr_auc": 0.6871768493778062}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 23.511040511937047, "entropy_gap_10_bins": 5.453877852950598, "f1": 0.6060606060606061, "roc_auc": 0.8068181818181818, "pr_auc": 0.6871768493778062}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 23.511040511937047, "entropy_gap_10_bins": 5.453877852950598, "f1": 0.6060606060606061, "roc_auc": 0.8068181818181818, "pr_auc": 0.6871768493778062}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 23.511040511937047, "entropy_gap_10_bins": 5.453877852950598, "f1": 0.6060606060606061, "roc_auc": 0.8068181818181818, "pr_auc": 0.6871768493778062}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 23.511040511937047, "entropy_gap_10_bins": 5.453877852950598, "f1": 0.6060606060606061, "roc_auc": 0.8068181818181818, "pr_auc": 0.6871768493778062}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 23.511040511937047, "entropy_gap_10_bins": 5.453877852950598, "f1": 0.6060606060606061, "roc_auc": 0.8068181818181818, "pr_auc": 0.6871768493778062}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 23.511040511937047, "entropy_gap_10_bins": 5.453877852950598, "f1": 0.6060606060606061, "roc_auc": 0.8068181818181818, "pr_auc": 0.6871768493778062}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 23.511040511937047, "entropy_gap_10_bins": 5.453877852950598, "f1": 0.6060606060606061, "roc_auc": 0.8068181818181818, "pr_auc": 0.6871768493778062}, "chosen": false}], "candidates_by": "a fixed LightGBM of 20 trees with 8 leaves", "rounds": 14, "seconds": 0.09453684200002499}, "finished_at": 1798729746.9606607, "stage": "samplers", "proposed_by": "optuna", "plan_id": "529d081303d5a58a-2621beb4a4f6f138"}');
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
INSERT INTO "trial_values" VALUES(1,1,0,7.04762100285863835047e-01,'FINITE');
INSERT INTO "trial_values" VALUES(2,2,0,7.04762100285863835047e-01,'FINITE');
INSERT INTO "trial_values" VALUES(3,2,1,119.0,'FINITE');
INSERT INTO "trial_values" VALUES(4,3,0,6.51854474726241917004e-01,'FINITE');
INSERT INTO "trial_values" VALUES(5,4,0,6.51854474726241917004e-01,'FINITE');
INSERT INTO "trial_values" VALUES(6,4,1,9.83333333333333285946e+01,'FINITE');
INSERT INTO "trial_values" VALUES(7,5,0,6.76244543785360474608e-01,'FINITE');
INSERT INTO "trial_values" VALUES(8,6,0,6.76244543785360474608e-01,'FINITE');
INSERT INTO "trial_values" VALUES(9,6,1,9.83333333333333285946e+01,'FINITE');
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
INSERT INTO "trials" VALUES(1,0,1,'COMPLETE','2026-12-31 15:09:06.253397','2026-12-31 15:09:06.296728');
INSERT INTO "trials" VALUES(2,0,2,'COMPLETE','2026-12-31 15:09:06.346046','2026-12-31 15:09:06.346046');
INSERT INTO "trials" VALUES(3,1,1,'COMPLETE','2026-12-31 15:09:06.362864','2026-12-31 15:09:06.826931');
INSERT INTO "trials" VALUES(4,1,2,'COMPLETE','2026-12-31 15:09:06.849606','2026-12-31 15:09:06.849606');
INSERT INTO "trials" VALUES(5,2,1,'COMPLETE','2026-12-31 15:09:06.866124','2026-12-31 15:09:06.961339');
INSERT INTO "trials" VALUES(6,2,2,'COMPLETE','2026-12-31 15:09:06.982025','2026-12-31 15:09:06.982025');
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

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
INSERT INTO "study_system_attributes" VALUES(1,1,'rarelab:plan:45b7695cef304718a9b88ee2be1c83ba:0','"{\"format_version\": 9, \"given\": {\"target\": \"label\", \"positive\": null, \"categorical\": [], \"na_values\": [], \"date_format\": null, \"seed\": 0, \"test_size\": 0.25, \"split\": \"auto\", \"group_column\": null, \"time_column\": \"time\", \"folds\": 3, \"repeats\": 1, \"time_gap\": \"2d\", \"entities\": [\"card\"], \"windows\": [\"7d\"], \"increasing\": [], \"decreasing\": [], \"sample_weight\": null, \"negative_rate\": null}, \"settled\": {\"split\": \"auto\", \"group_column\": null, \"time_column\": \"time\", \"target\": \"label\", \"positive\": \"fraud\", \"entities\": [\"card\"], \"repeats\": 1}, \"cells\": {\"rows\": 300, \"columns\": {\"label\": 3228310477384526546, \"time\": 13077036004983329403, \"card\": 7784521571702632310, \"a\": 4184159096923993754, \"region\": 12378205894244565656, \"sent\": 13077036004983329403, \"card''s rows, 7 days\": 14331813593135769236, \"days since card''s previous row\": 8123671869816586214, \"card''s mean a, 7 days\": 2619403426614274182, \"a minus card''s mean, 7 days\": 13867695406025555185, \"card''s positives, 7 days\": 12982860056165672596, \"card''s positive rate, 7 days\": 4158734452477342012, \"days since card''s last positive\": 10236626742861485888, \"days since card''s last negative\": 2086103496477555374, \"hour of time\": 6698124323345720980, \"weekday of time\": 17353091217273710228, \"days from sent to time\": 1630138223356077716}}, \"digest\": \"a3444f4b6d2c28cb\", \"target\": \"label\", \"labels\": {\"negative\": \"fine\", \"positive\": \"fraud\", \"classes\": [\"fine\", \"fraud\"]}, \"roles\": {\"group\": null, \"time\": {\"name\": \"time\", \"kind\": \"date\", \"format\": \"unambiguous\"}, \"label_delay\": \"2d\", \"entities\": [\"card\"], \"split_entity\": \"card\", \"weight\": null, \"negative_rate\": null, \"na_values\": [], \"chosen\": null}, \"kinds\": {\"time\": \"time\", \"card\": \"entity\", \"a\": {\"kind\": \"number\"}, \"region\": {\"kind\": \"category\"}, \"sent\": {\"kind\": \"date\", \"format\": \"unambiguous\"}, \"label\": \"target\", \"card''s rows, 7 days\": {\"kind\": \"number\"}, \"days since card''s previous row\": {\"kind\": \"number\"}, \"card''s mean a, 7 days\": {\"kind\": \"number\"}, \"a minus card''s mean, 7 days\": {\"kind\": \"number\"}, \"card''s positives, 7 days\": {\"kind\": \"number\"}, \"card''s positive rate, 7 days\": {\"kind\": \"number\"}, \"days since card''s last positive\": {\"kind\": \"number\"}, \"days since card''s last negative\": {\"kind\": \"number\"}, \"hour of time\": {\"kind\": \"number\"}, \"weekday of time\": {\"kind\": \"number\"}, \"days from sent to time\": {\"kind\": \"number\"}}, \"schema\": {\"columns\": [{\"name\": \"a\", \"na_values\": [], \"kind\": \"number\", \"keeps_infinity\": true}, {\"name\": \"region\", \"na_values\": [], \"kind\": \"category\", \"levels\": [\"NA\", \"EU\", \"AS\"], \"missing_level\": \"NA\"}, {\"name\": \"sent\", \"na_values\": [], \"kind\": \"date\", \"format\": \"unambiguous\", \"has_offsets\": false}, {\"name\": \"card''s rows, 7 days\", \"na_values\": [], \"kind\": \"number\", \"keeps_infinity\": true, \"is_history\": true}, {\"name\": \"days since card''s previous row\", \"na_values\": [], \"kind\": \"number\", \"keeps_infinity\": true, \"is_history\": true}, {\"name\": \"card''s mean a, 7 days\", \"na_values\": [], \"kind\": \"number\", \"keeps_infinity\": true, \"is_history\": true}, {\"name\": \"a minus card''s mean, 7 days\", \"na_values\": [], \"kind\": \"number\", \"keeps_infinity\": true, \"is_history\": true}, {\"name\": \"card''s positives, 7 days\", \"na_values\": [], \"kind\": \"number\", \"keeps_infinity\": true, \"is_history\": true}, {\"name\": \"card''s positive rate, 7 days\", \"na_values\": [], \"kind\": \"number\", \"keeps_infinity\": true, \"is_history\": true}, {\"name\": \"days since card''s last positive\", \"na_values\": [], \"kind\": \"number\", \"keeps_infinity\": true, \"is_history\": true}, {\"name\": \"days since card''s last negative\", \"na_values\": [], \"kind\": \"number\", \"keeps_infinity\": true, \"is_history\": true}, {\"name\": \"hour of time\", \"na_values\": [], \"kind\": \"number\", \"keeps_infinity\": true, \"is_history\": true}, {\"name\": \"weekday of time\", \"na_values\": [], \"kind\": \"number\", \"keeps_infinity\": true, \"is_history\": true}, {\"name\": \"days from sent to time\", \"na_values\": [], \"kind\": \"number\", \"keeps_infinity\": true, \"is_history\": true}], \"roles\": {\"time\": \"time\", \"card\": \"entity\", \"a\": \"number\", \"region\": \"category\", \"sent\": \"date\", \"label\": \"target\", \"card''s rows, 7 days\": \"history\", \"days since card''s previous row\": \"history\", \"card''s mean a, 7 days\": \"history\", \"a minus card''s mean, 7 days\": \"history\", \"card''s positives, 7 days\": \"history\", \"card''s positive rate, 7 days\": \"history\", \"days since card''s last positive\": \"history\", \"days since card''s last negative\": \"history\", \"hour of time\": \"history\", \"weekday of time\": \"history\", \"days from sent to time\": \"history\"}, \"notices\": []}, \"recipe\": {\"clock\": {\"column\": {\"name\": \"time\", \"kind\": \"date\", \"format\": \"unambiguous\"}, \"unit\": 86400000000}, \"entities\": [\"card\"], \"columns\": [{\"name\": \"a\", \"na_values\": [], \"kind\": \"number\"}, {\"name\": \"region\", \"na_values\": [], \"kind\": \"category\"}, {\"name\": \"sent\", \"na_values\": [], \"kind\": \"date\", \"format\": \"unambiguous\"}], \"ids\": [], \"na_values\": [], \"label\": {\"name\": \"label\", \"classes\": [\"fine\", \"fraud\"], \"positive\": \"fraud\"}, \"label_delay\": 172800000000, \"step\": 13560000000, \"pause\": 129540000000, \"features\": [{\"name\": \"card''s rows, 7 days\", \"measure\": \"rows\", \"entity\": \"card\", \"window\": 604800000000, \"column\": null}, {\"name\": \"days since card''s previous row\", \"measure\": \"since previous\", \"entity\": \"card\", \"window\": 604800000000, \"column\": null}, {\"name\": \"card''s mean a, 7 days\", \"measure\": \"mean\", \"entity\": \"card\", \"window\": 604800000000, \"column\": \"a\"}, {\"name\": \"a minus card''s mean, 7 days\", \"measure\": \"difference\", \"entity\": \"card\", \"window\": 604800000000, \"column\": \"a\"}, {\"name\": \"card''s positives, 7 days\", \"measure\": \"positives\", \"entity\": \"card\", \"window\": 604800000000, \"column\": null}, {\"name\": \"card''s positive rate, 7 days\", \"measure\": \"rate\", \"entity\": \"card\", \"window\": 604800000000, \"column\": null}, {\"name\": \"days since card''s last positive\", \"measure\": \"since positive\", \"entity\": \"card\", \"window\": 604800000000, \"column\": null}, {\"name\": \"days since card''s last negative\", \"measure\": \"since negative\", \"entity\": \"card\", \"window\": 604800000000, \"column\": null}, {\"name\": \"hour of time\", \"measure\": \"hour\", \"entity\": null, \"window\": 0, \"column\": null}, {\"name\": \"weekday of time\", \"measure\": \"weekday\", \"entity\": null, \"window\": 0, \"column\": null}, {\"name\": \"days from sent to time\", \"measure\": \"days from\", \"entity\": null, \"window\": 0, \"column\": \"sent\"}], \"start\": 1704081360000000}, \"kept\": null, \"copies\": null, \"split_choice\": {\"kind\": \"time\", \"column\": \"time\", \"scores\": {}}, \"split\": {\"train\": {\"$array\": \"eAGb7BfqGxDJyFDGUK2eklqcXKRupaBuk2mhrqOgnpZfVFKUmBefX5SSChJ3S8wpTgWKF2ckFqQC+RpGhpY6mjoKtQpkAy4GKGAcpcEhMBoOkIQwGg6j4QAKgdF0MJoOhmI6AADMzxxk\"}, \"held_out\": {\"$array\": \"eAGb7BfqGxDJyFDGUK2eklqcXKRupaBuk2mhrqOgnpZfVFKUmBefX5SSChJ3S8wpTgWKF2ckFqQC+RrmpjqaOgq1CuQDrocMEMA4SoNDYDQcqJMeACufHKU=\"}, \"repeat\": 0}, \"has_own_test\": false, \"most_trial_rows\": 300, \"folds\": {\"shared\": [{\"train\": {\"$array\": \"eAGb7BfqGxDJyFDGUK2eklqcXKRupaBuk2mirqOgnpZfVFKUmBefX5SSChJ3S8wpTgWKF2ckFqQC+RoWhjqaOgq1CuQDLgYgYBzFFIUBAEuCG8M=\"}, \"held_out\": {\"$array\": \"eAGb7BfqGxDJyFDGUK2eklqcXKRupaBuk2mirqOgnpZfVFKUmBefX5SSChJ3S8wpTgWKF2ckFqQC+RomxjqaOgq1CuQDrggGBgbGIYIBEwYb8w==\"}, \"repeat\": 0}, {\"train\": {\"$array\": \"eAGb7BfqGxDJyFDGUK2eklqcXKRupaBuk2mirqOgnpZfVFKUmBefX5SSChJ3S8wpTgWKF2ckFqQC+RqGRiY6mjoKtQpkAy4GIGAcxSMmDAAgjhv8\"}, \"held_out\": {\"$array\": \"eAGb7BfqGxDJyFDGUK2eklqcXKRupaBuk2mirqOgnpZfVFKUmBefX5SSChJ3S8wpTgWKF2ckFqQC+RomJjqaOgq1CuQDrmYGBgbGIYQBoVgcIA==\"}, \"repeat\": 0}, {\"train\": {\"$array\": \"eAGb7BfqGxDJyFDGUK2eklqcXKRupaBuk2mirqOgnpZfVFKUmBefX5SSChJ3S8wpTgWKF2ckFqQC+RqGZmY6mjoKtQpkAy4GIGAcxaNhMMjSAACeMhws\"}, \"held_out\": {\"$array\": \"eAGb7BfqGxDJyFDGUK2eklqcXKRupaBuk2mirqOgnpZfVFKUmBefX5SSChJ3S8wpTgWKF2ckFqQC+RomJjqaOgq1CuQDrvUMDAyMQwgDAL+YHEw=\"}, \"repeat\": 0}], \"fresh\": [], \"count\": 3, \"repeats\": 1, \"is_by_time\": true, \"digest\": \"af762eeff3ea10fe\"}, \"notices\": []}"');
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
INSERT INTO "study_user_attributes" VALUES(1,1,'rarelab','{"--metric": "pr_auc", "--seed": 0, "--samplers": ["cssmc", "none"], "--classifiers": ["lightgbm"], "--clusters": null, "--sample-size": null, "--bins": null, "--epsilon": null, "--params": {"num_leaves": "4", "learning_rate": "0.2", "cssmc.sample_size": "80"}, "format_version": 9, "id": "337a5d89819742a89d64c2a5e42aee0c", "plan_id": "a3444f4b6d2c28cb-af762eeff3ea10fe", "plan_key": "45b7695cef304718a9b88ee2be1c83ba"}');
INSERT INTO "study_user_attributes" VALUES(2,2,'rarelab_study_id','"337a5d89819742a89d64c2a5e42aee0c"');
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
INSERT INTO "trial_intermediate_values" VALUES(1,1,0,8.88850915166704669267e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(2,1,1,7.15188232390244760239e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(3,1,2,8.10125488260163173492e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(4,3,0,9.01562060230790884851e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(5,3,1,7.92132040216405486354e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(6,3,2,8.35968418024661485965e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(7,5,0,8.90714840714840749846e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(8,5,1,6.92282023532023504941e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(9,5,2,7.7274168732502068746e-01,'FINITE');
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
INSERT INTO "trial_params" VALUES(13,3,'cssmc.sample_size',80.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 80, "high": 80}}');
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
INSERT INTO "trial_params" VALUES(34,5,'cssmc.sample_size',80.0,'{"name": "IntDistribution", "attributes": {"log": true, "step": 1, "low": 80, "high": 80}}');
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
INSERT INTO "trial_user_attributes" VALUES(1,1,'rarelab','{"format_version": 9, "number": 0, "policy": {"sampler": "none", "classifier": "lightgbm", "sampler_params": {}, "classifier_params": {"learning_rate": 0.2, "reg_lambda": 3.0, "colsample_bytree": 0.6, "pairs": false, "num_leaves": 4, "min_child_samples": 20, "extra_trees": false}, "on_reduced_table": false}, "outcome": {"state": "complete", "reason": "", "folds": [{"pr_auc": 0.8888509151667047, "roc_auc": 0.9403409090909091, "f1": 0.7272727272727273, "precision": 0.7272727272727273, "recall": 0.7272727272727273, "mcc": 0.6335227272727273, "g_mean": 0.8118441408859887, "brier": 0.07858411744563804, "f1_at_half": 0.8421052631578947, "train_rows": 81, "fit_seconds": 0.031032000999402953, "scoring_ms": 29.811953513566298, "model_kb": 42.789}, {"pr_auc": 0.5415255496137849, "roc_auc": 0.875, "f1": 0.42857142857142855, "precision": 0.375, "recall": 0.5, "mcc": 0.3278050340535929, "g_mean": 0.6589465276604692, "brier": 0.10018357049082897, "f1_at_half": 0.4, "train_rows": 124, "fit_seconds": 0.0332712219988025, "scoring_ms": 8.561068170820363, "model_kb": 10.54}, {"pr_auc": 1.0, "roc_auc": 1.0, "f1": 0.8571428571428571, "precision": 1.0, "recall": 0.75, "mcc": 0.8280786712108251, "g_mean": 0.8660254037844386, "brier": 0.036031662696595794, "f1_at_half": 0.9565217391304348, "train_rows": 166, "fit_seconds": 0.10474440599864465, "scoring_ms": 35.72018179263316, "model_kb": 53.26}], "first_fold": {"f1": 0.8421052631578948, "roc_auc": 0.9403409090909091, "pr_auc": 0.8888509151667047}, "subset": {"kl": 0.0, "entropy_10_bins": 25.321178138327845, "entropy_gap_10_bins": 1.5973891166376148}, "candidates": [], "candidates_by": "", "rounds": 69, "seconds": 0.1690476289968501}, "finished_at": 1798708072.6417432, "stage": "samplers", "proposed_by": "portfolio", "plan_id": "a3444f4b6d2c28cb-af762eeff3ea10fe"}');
INSERT INTO "trial_user_attributes" VALUES(2,2,'trial','0');
INSERT INTO "trial_user_attributes" VALUES(3,3,'rarelab','{"format_version": 9, "number": 1, "policy": {"sampler": "cssmc", "classifier": "lightgbm", "sampler_params": {"sample_size": 80, "weighted": false, "draws": 1, "clusters": 4, "allocation": "equal", "refine": false, "candidates": 10}, "classifier_params": {"learning_rate": 0.2, "reg_lambda": 3.0, "colsample_bytree": 0.6, "pairs": false, "num_leaves": 4, "min_child_samples": 20, "extra_trees": false}, "on_reduced_table": false}, "outcome": {"state": "complete", "reason": "", "folds": [{"pr_auc": 0.9015620602307909, "roc_auc": 0.9488636363636364, "f1": 0.8421052631578947, "precision": 1.0, "recall": 0.7272727272727273, "mcc": 0.8154355063002009, "g_mean": 0.8528028654224418, "brier": 0.0714981898572706, "f1_at_half": 0.8421052631578947, "train_rows": 81, "fit_seconds": 0.21265119400050025, "scoring_ms": 19.35232555910642, "model_kb": 54.859}, {"pr_auc": 0.6827020202020201, "roc_auc": 0.9144736842105263, "f1": 0.4, "precision": 0.5, "recall": 0.3333333333333333, "mcc": 0.3350831266333564, "g_mean": 0.5619514869490163, "brier": 0.08908608792790983, "f1_at_half": 0.5714285714285714, "train_rows": 107, "fit_seconds": 0.011332828000377049, "scoring_ms": 4.113159072651549, "model_kb": 15.804}, {"pr_auc": 0.9236411736411737, "roc_auc": 0.9635416666666666, "f1": 0.8, "precision": 0.7692307692307693, "recall": 0.8333333333333334, "mcc": 0.7219385033690996, "g_mean": 0.8690272339422588, "brier": 0.06765831578478128, "f1_at_half": 0.8461538461538461, "train_rows": 112, "fit_seconds": 0.0165452870005538, "scoring_ms": 7.378386395761151, "model_kb": 50.241}], "first_fold": {"f1": 0.8421052631578948, "roc_auc": 0.9488636363636364, "pr_auc": 0.9015620602307909}, "subset": {"kl": 0.0, "entropy_10_bins": 25.321178138327845, "entropy_gap_10_bins": 1.5973891166376148}, "candidates": [{"values": {"kl": 0.0, "entropy_10_bins": 25.321178138327845, "entropy_gap_10_bins": 1.5973891166376148, "f1": 0.8461538461538461, "roc_auc": 0.9744318181818182, "pr_auc": 0.9382496291587201}, "chosen": true}, {"values": {"kl": 0.0, "entropy_10_bins": 25.321178138327845, "entropy_gap_10_bins": 1.5973891166376148, "f1": 0.8461538461538461, "roc_auc": 0.9744318181818182, "pr_auc": 0.9382496291587201}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 25.321178138327845, "entropy_gap_10_bins": 1.5973891166376148, "f1": 0.8461538461538461, "roc_auc": 0.9744318181818182, "pr_auc": 0.9382496291587201}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 25.321178138327845, "entropy_gap_10_bins": 1.5973891166376148, "f1": 0.8461538461538461, "roc_auc": 0.9744318181818182, "pr_auc": 0.9382496291587201}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 25.321178138327845, "entropy_gap_10_bins": 1.5973891166376148, "f1": 0.8461538461538461, "roc_auc": 0.9744318181818182, "pr_auc": 0.9382496291587201}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 25.321178138327845, "entropy_gap_10_bins": 1.5973891166376148, "f1": 0.8461538461538461, "roc_auc": 0.9744318181818182, "pr_auc": 0.9382496291587201}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 25.321178138327845, "entropy_gap_10_bins": 1.5973891166376148, "f1": 0.8461538461538461, "roc_auc": 0.9744318181818182, "pr_auc": 0.9382496291587201}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 25.321178138327845, "entropy_gap_10_bins": 1.5973891166376148, "f1": 0.8461538461538461, "roc_auc": 0.9744318181818182, "pr_auc": 0.9382496291587201}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 25.321178138327845, "entropy_gap_10_bins": 1.5973891166376148, "f1": 0.8461538461538461, "roc_auc": 0.9744318181818182, "pr_auc": 0.9382496291587201}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 25.321178138327845, "entropy_gap_10_bins": 1.5973891166376148, "f1": 0.8461538461538461, "roc_auc": 0.9744318181818182, "pr_auc": 0.9382496291587201}, "chosen": false}], "candidates_by": "a fixed LightGBM of 25 trees with 8 leaves", "rounds": 82, "seconds": 0.2985295489997952}, "finished_at": 1798708073.0931144, "stage": "samplers", "proposed_by": "portfolio", "plan_id": "a3444f4b6d2c28cb-af762eeff3ea10fe"}');
INSERT INTO "trial_user_attributes" VALUES(4,4,'trial','1');
INSERT INTO "trial_user_attributes" VALUES(5,5,'rarelab','{"format_version": 9, "number": 2, "policy": {"sampler": "cssmc", "classifier": "lightgbm", "sampler_params": {"sample_size": 80, "weighted": false, "draws": 1, "clusters": 3, "allocation": "equal", "refine": true, "candidates": 10}, "classifier_params": {"learning_rate": 0.2, "reg_lambda": 3.0, "colsample_bytree": 0.6, "pairs": false, "num_leaves": 4, "min_child_samples": 20, "extra_trees": false}, "on_reduced_table": false}, "outcome": {"state": "complete", "reason": "", "folds": [{"pr_auc": 0.8907148407148407, "roc_auc": 0.9403409090909091, "f1": 0.7619047619047619, "precision": 0.8, "recall": 0.7272727272727273, "mcc": 0.6865743204640421, "g_mean": 0.8257228238447705, "brier": 0.08264092030084635, "f1_at_half": 0.8421052631578947, "train_rows": 81, "fit_seconds": 0.0356422200002271, "scoring_ms": 8.554186045563087, "model_kb": 26.144}, {"pr_auc": 0.4938492063492063, "roc_auc": 0.8903508771929824, "f1": 0.47619047619047616, "precision": 0.3333333333333333, "recall": 0.8333333333333334, "mcc": 0.41279202694770534, "g_mean": 0.7836039099693788, "brier": 0.0954834730455584, "f1_at_half": 0.5714285714285714, "train_rows": 107, "fit_seconds": 0.018209018000561628, "scoring_ms": 4.85752269179846, "model_kb": 22.929}, {"pr_auc": 0.9336610149110149, "roc_auc": 0.9791666666666666, "f1": 0.7619047619047619, "precision": 0.8888888888888888, "recall": 0.6666666666666666, "mcc": 0.7015666519980601, "g_mean": 0.8036375634160795, "brier": 0.06661623224982487, "f1_at_half": 0.8695652173913043, "train_rows": 112, "fit_seconds": 0.02424957900075242, "scoring_ms": 11.430977255341448, "model_kb": 62.833}], "first_fold": {"f1": 0.8421052631578948, "roc_auc": 0.9403409090909091, "pr_auc": 0.8907148407148407}, "subset": {"kl": 0.0, "entropy_10_bins": 25.321178138327845, "entropy_gap_10_bins": 1.5973891166376148}, "candidates": [{"values": {"kl": 0.0, "entropy_10_bins": 25.321178138327845, "entropy_gap_10_bins": 1.5973891166376148, "f1": 0.8461538461538461, "roc_auc": 0.9744318181818182, "pr_auc": 0.9382496291587201}, "chosen": true}, {"values": {"kl": 0.0, "entropy_10_bins": 25.321178138327845, "entropy_gap_10_bins": 1.5973891166376148, "f1": 0.8461538461538461, "roc_auc": 0.9744318181818182, "pr_auc": 0.9382496291587201}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 25.321178138327845, "entropy_gap_10_bins": 1.5973891166376148, "f1": 0.8461538461538461, "roc_auc": 0.9744318181818182, "pr_auc": 0.9382496291587201}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 25.321178138327845, "entropy_gap_10_bins": 1.5973891166376148, "f1": 0.8461538461538461, "roc_auc": 0.9744318181818182, "pr_auc": 0.9382496291587201}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 25.321178138327845, "entropy_gap_10_bins": 1.5973891166376148, "f1": 0.8461538461538461, "roc_auc": 0.9744318181818182, "pr_auc": 0.9382496291587201}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 25.321178138327845, "entropy_gap_10_bins": 1.5973891166376148, "f1": 0.8461538461538461, "roc_auc": 0.9744318181818182, "pr_auc": 0.9382496291587201}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 25.321178138327845, "entropy_gap_10_bins": 1.5973891166376148, "f1": 0.8461538461538461, "roc_auc": 0.9744318181818182, "pr_auc": 0.9382496291587201}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 25.321178138327845, "entropy_gap_10_bins": 1.5973891166376148, "f1": 0.8461538461538461, "roc_auc": 0.9744318181818182, "pr_auc": 0.9382496291587201}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 25.321178138327845, "entropy_gap_10_bins": 1.5973891166376148, "f1": 0.8461538461538461, "roc_auc": 0.9744318181818182, "pr_auc": 0.9382496291587201}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 25.321178138327845, "entropy_gap_10_bins": 1.5973891166376148, "f1": 0.8461538461538461, "roc_auc": 0.9744318181818182, "pr_auc": 0.9382496291587201}, "chosen": false}], "candidates_by": "a fixed LightGBM of 25 trees with 8 leaves", "rounds": 40, "seconds": 0.12771962400256598}, "finished_at": 1798708073.2654185, "stage": "samplers", "proposed_by": "optuna", "plan_id": "a3444f4b6d2c28cb-af762eeff3ea10fe"}');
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
INSERT INTO "trial_values" VALUES(1,1,0,8.10125488260163173492e-01,'FINITE');
INSERT INTO "trial_values" VALUES(2,2,0,8.10125488260163173492e-01,'FINITE');
INSERT INTO "trial_values" VALUES(3,2,1,1.23666666666666671405e+02,'FINITE');
INSERT INTO "trial_values" VALUES(4,3,0,8.35968418024661485965e-01,'FINITE');
INSERT INTO "trial_values" VALUES(5,4,0,8.35968418024661485965e-01,'FINITE');
INSERT INTO "trial_values" VALUES(6,4,1,100.0,'FINITE');
INSERT INTO "trial_values" VALUES(7,5,0,7.7274168732502068746e-01,'FINITE');
INSERT INTO "trial_values" VALUES(8,6,0,7.7274168732502068746e-01,'FINITE');
INSERT INTO "trial_values" VALUES(9,6,1,100.0,'FINITE');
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
INSERT INTO "trials" VALUES(1,0,1,'COMPLETE','2026-12-31 09:07:52.472696','2026-12-31 09:07:52.642281');
INSERT INTO "trials" VALUES(2,0,2,'COMPLETE','2026-12-31 09:07:52.749988','2026-12-31 09:07:52.749988');
INSERT INTO "trials" VALUES(3,1,1,'COMPLETE','2026-12-31 09:07:52.794585','2026-12-31 09:07:53.093839');
INSERT INTO "trials" VALUES(4,1,2,'COMPLETE','2026-12-31 09:07:53.120271','2026-12-31 09:07:53.120271');
INSERT INTO "trials" VALUES(5,2,1,'COMPLETE','2026-12-31 09:07:53.137699','2026-12-31 09:07:53.266161');
INSERT INTO "trials" VALUES(6,2,2,'COMPLETE','2026-12-31 09:07:53.293334','2026-12-31 09:07:53.293334');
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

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
INSERT INTO "study_system_attributes" VALUES(1,1,'rarelab:plan:286bd0b65ea445e29f4cab59c804185a:0','"{\"format_version\": 10, \"given\": {\"target\": \"label\", \"positive\": null, \"categorical\": [], \"na_values\": [], \"date_format\": null, \"seed\": 0, \"test_size\": 0.25, \"split\": \"auto\", \"group_column\": null, \"time_column\": \"time\", \"folds\": 3, \"repeats\": 1, \"time_gap\": \"2d\", \"entities\": [\"card\"], \"windows\": [\"7d\"], \"increasing\": [], \"decreasing\": [], \"sample_weight\": null, \"negative_rate\": null}, \"settled\": {\"split\": \"auto\", \"group_column\": null, \"time_column\": \"time\", \"target\": \"label\", \"positive\": \"fraud\", \"entities\": [\"card\"], \"repeats\": 1}, \"cells\": {\"rows\": 300, \"columns\": {\"label\": 3228310477384526546, \"time\": 13077036004983329403, \"card\": 7784521571702632310, \"a\": 4184159096923993754, \"region\": 12378205894244565656, \"sent\": 7276595643891458171, \"mass\": 14056166142655886981, \"card''s rows, 7 days\": 14331813593135769236, \"days since card''s previous row\": 8123671869816586214, \"card''s mean a, 7 days\": 2619403426614274182, \"a minus card''s mean, 7 days\": 13867695406025555185, \"card''s mean mass, 7 days\": 17689409412361703857, \"mass / card''s mean, 7 days\": 15136427199878671368, \"card''s positives, 7 days\": 12982860056165672596, \"card''s positive rate, 7 days\": 4158734452477342012, \"days since card''s last positive\": 10236626742861485888, \"days since card''s last negative\": 2086103496477555374, \"hour of time\": 6698124323345720980, \"weekday of time\": 17353091217273710228, \"days from sent to time\": 15358598963534816916}}, \"digest\": \"f7d2f0b91a51cc2e\", \"target\": \"label\", \"labels\": {\"negative\": \"fine\", \"positive\": \"fraud\", \"classes\": [\"fine\", \"fraud\"]}, \"roles\": {\"group\": null, \"time\": {\"name\": \"time\", \"kind\": \"date\", \"format\": \"epoch\", \"units_a_day\": 86400000.0}, \"label_delay\": \"2d\", \"entities\": [\"card\"], \"split_entity\": \"card\", \"weight\": null, \"negative_rate\": null, \"na_values\": [], \"chosen\": null}, \"kinds\": {\"time\": \"time\", \"card\": \"entity\", \"a\": {\"kind\": \"number\"}, \"region\": {\"kind\": \"category\"}, \"sent\": {\"kind\": \"date\", \"format\": \"unambiguous\"}, \"label\": \"target\", \"mass\": {\"kind\": \"number\", \"marks\": [\".\", null, \"kg\"]}, \"card''s rows, 7 days\": {\"kind\": \"number\"}, \"days since card''s previous row\": {\"kind\": \"number\"}, \"card''s mean a, 7 days\": {\"kind\": \"number\"}, \"a minus card''s mean, 7 days\": {\"kind\": \"number\"}, \"card''s mean mass, 7 days\": {\"kind\": \"number\"}, \"mass / card''s mean, 7 days\": {\"kind\": \"number\"}, \"card''s positives, 7 days\": {\"kind\": \"number\"}, \"card''s positive rate, 7 days\": {\"kind\": \"number\"}, \"days since card''s last positive\": {\"kind\": \"number\"}, \"days since card''s last negative\": {\"kind\": \"number\"}, \"hour of time\": {\"kind\": \"number\"}, \"weekday of time\": {\"kind\": \"number\"}, \"days from sent to time\": {\"kind\": \"number\"}}, \"schema\": {\"columns\": [{\"name\": \"a\", \"na_values\": [], \"kind\": \"number\", \"keeps_infinity\": true}, {\"name\": \"region\", \"na_values\": [], \"kind\": \"category\", \"levels\": [\"NA\", \"EU\", \"AS\"]}, {\"name\": \"sent\", \"na_values\": [], \"kind\": \"date\", \"format\": \"unambiguous\", \"zones\": [\"CDT\", \"CST\"]}, {\"name\": \"mass\", \"na_values\": [], \"kind\": \"number\", \"marks\": [\".\", null, \"kg\"], \"keeps_infinity\": true}, {\"name\": \"card''s rows, 7 days\", \"na_values\": [], \"kind\": \"number\", \"keeps_infinity\": true, \"is_history\": true}, {\"name\": \"days since card''s previous row\", \"na_values\": [], \"kind\": \"number\", \"keeps_infinity\": true, \"is_history\": true}, {\"name\": \"card''s mean a, 7 days\", \"na_values\": [], \"kind\": \"number\", \"keeps_infinity\": true, \"is_history\": true}, {\"name\": \"a minus card''s mean, 7 days\", \"na_values\": [], \"kind\": \"number\", \"keeps_infinity\": true, \"is_history\": true}, {\"name\": \"card''s mean mass, 7 days\", \"na_values\": [], \"kind\": \"number\", \"keeps_infinity\": true, \"is_history\": true}, {\"name\": \"mass / card''s mean, 7 days\", \"na_values\": [], \"kind\": \"number\", \"keeps_infinity\": true, \"is_history\": true}, {\"name\": \"card''s positives, 7 days\", \"na_values\": [], \"kind\": \"number\", \"keeps_infinity\": true, \"is_history\": true}, {\"name\": \"card''s positive rate, 7 days\", \"na_values\": [], \"kind\": \"number\", \"keeps_infinity\": true, \"is_history\": true}, {\"name\": \"days since card''s last positive\", \"na_values\": [], \"kind\": \"number\", \"keeps_infinity\": true, \"is_history\": true}, {\"name\": \"days since card''s last negative\", \"na_values\": [], \"kind\": \"number\", \"keeps_infinity\": true, \"is_history\": true}, {\"name\": \"hour of time\", \"na_values\": [], \"kind\": \"number\", \"keeps_infinity\": true, \"is_history\": true}, {\"name\": \"weekday of time\", \"na_values\": [], \"kind\": \"number\", \"keeps_infinity\": true, \"is_history\": true}, {\"name\": \"days from sent to time\", \"na_values\": [], \"kind\": \"number\", \"keeps_infinity\": true, \"is_history\": true}], \"roles\": {\"time\": \"time\", \"card\": \"entity\", \"a\": \"number\", \"region\": \"category\", \"sent\": \"date\", \"label\": \"target\", \"mass\": \"number\", \"card''s rows, 7 days\": \"history\", \"days since card''s previous row\": \"history\", \"card''s mean a, 7 days\": \"history\", \"a minus card''s mean, 7 days\": \"history\", \"card''s mean mass, 7 days\": \"history\", \"mass / card''s mean, 7 days\": \"history\", \"card''s positives, 7 days\": \"history\", \"card''s positive rate, 7 days\": \"history\", \"days since card''s last positive\": \"history\", \"days since card''s last negative\": \"history\", \"hour of time\": \"history\", \"weekday of time\": \"history\", \"days from sent to time\": \"history\"}, \"notices\": []}, \"recipe\": {\"clock\": {\"column\": {\"name\": \"time\", \"kind\": \"date\", \"format\": \"epoch\", \"units_a_day\": 86400000.0}, \"unit\": 86400000000}, \"entities\": [\"card\"], \"columns\": [{\"name\": \"a\", \"na_values\": [], \"kind\": \"number\"}, {\"name\": \"region\", \"na_values\": [], \"kind\": \"category\"}, {\"name\": \"sent\", \"na_values\": [], \"kind\": \"date\", \"format\": \"unambiguous\", \"zones\": [\"CDT\", \"CST\"]}, {\"name\": \"mass\", \"na_values\": [], \"kind\": \"number\", \"marks\": [\".\", null, \"kg\"]}], \"ids\": [], \"na_values\": [], \"label\": {\"name\": \"label\", \"classes\": [\"fine\", \"fraud\"], \"positive\": \"fraud\"}, \"label_delay\": 172800000000, \"step\": 13560000000, \"pause\": 129540000000, \"features\": [{\"name\": \"card''s rows, 7 days\", \"measure\": \"rows\", \"entity\": \"card\", \"window\": 604800000000, \"column\": null}, {\"name\": \"days since card''s previous row\", \"measure\": \"since previous\", \"entity\": \"card\", \"window\": 604800000000, \"column\": null}, {\"name\": \"card''s mean a, 7 days\", \"measure\": \"mean\", \"entity\": \"card\", \"window\": 604800000000, \"column\": \"a\"}, {\"name\": \"a minus card''s mean, 7 days\", \"measure\": \"difference\", \"entity\": \"card\", \"window\": 604800000000, \"column\": \"a\"}, {\"name\": \"card''s mean mass, 7 days\", \"measure\": \"mean\", \"entity\": \"card\", \"window\": 604800000000, \"column\": \"mass\"}, {\"name\": \"mass / card''s mean, 7 days\", \"measure\": \"ratio\", \"entity\": \"card\", \"window\": 604800000000, \"column\": \"mass\"}, {\"name\": \"card''s positives, 7 days\", \"measure\": \"positives\", \"entity\": \"card\", \"window\": 604800000000, \"column\": null}, {\"name\": \"card''s positive rate, 7 days\", \"measure\": \"rate\", \"entity\": \"card\", \"window\": 604800000000, \"column\": null}, {\"name\": \"days since card''s last positive\", \"measure\": \"since positive\", \"entity\": \"card\", \"window\": 604800000000, \"column\": null}, {\"name\": \"days since card''s last negative\", \"measure\": \"since negative\", \"entity\": \"card\", \"window\": 604800000000, \"column\": null}, {\"name\": \"hour of time\", \"measure\": \"hour\", \"entity\": null, \"window\": 0, \"column\": null}, {\"name\": \"weekday of time\", \"measure\": \"weekday\", \"entity\": null, \"window\": 0, \"column\": null}, {\"name\": \"days from sent to time\", \"measure\": \"days from\", \"entity\": null, \"window\": 0, \"column\": \"sent\"}], \"start\": 1704081360000000}, \"kept\": null, \"copies\": null, \"split_choice\": {\"kind\": \"time\", \"column\": \"time\", \"scores\": {}}, \"split\": {\"train\": {\"$array\": \"eAGb7BfqGxDJyFDGUK2eklqcXKRupaBuk2mhrqOgnpZfVFKUmBefX5SSChJ3S8wpTgWKF2ckFqQC+RpGhpY6mjoKtQpkAy4GKGAcpcEhMBoOkIQwGg6j4QAKgdF0MJoOhmI6AADMzxxk\"}, \"held_out\": {\"$array\": \"eAGb7BfqGxDJyFDGUK2eklqcXKRupaBuk2mhrqOgnpZfVFKUmBefX5SSChJ3S8wpTgWKF2ckFqQC+RrmpjqaOgq1CuQDrocMEMA4SoNDYDQcqJMeACufHKU=\"}, \"repeat\": 0}, \"has_own_test\": false, \"most_trial_rows\": 300, \"folds\": {\"shared\": [{\"train\": {\"$array\": \"eAGb7BfqGxDJyFDGUK2eklqcXKRupaBuk2mirqOgnpZfVFKUmBefX5SSChJ3S8wpTgWKF2ckFqQC+RoWhjqaOgq1CuQDLgYgYBzFFIUBAEuCG8M=\"}, \"held_out\": {\"$array\": \"eAGb7BfqGxDJyFDGUK2eklqcXKRupaBuk2mirqOgnpZfVFKUmBefX5SSChJ3S8wpTgWKF2ckFqQC+RomxjqaOgq1CuQDrggGBgbGIYIBEwYb8w==\"}, \"repeat\": 0}, {\"train\": {\"$array\": \"eAGb7BfqGxDJyFDGUK2eklqcXKRupaBuk2mirqOgnpZfVFKUmBefX5SSChJ3S8wpTgWKF2ckFqQC+RqGRiY6mjoKtQpkAy4GIGAcxSMmDAAgjhv8\"}, \"held_out\": {\"$array\": \"eAGb7BfqGxDJyFDGUK2eklqcXKRupaBuk2mirqOgnpZfVFKUmBefX5SSChJ3S8wpTgWKF2ckFqQC+RomJjqaOgq1CuQDrmYGBgbGIYQBoVgcIA==\"}, \"repeat\": 0}, {\"train\": {\"$array\": \"eAGb7BfqGxDJyFDGUK2eklqcXKRupaBuk2mirqOgnpZfVFKUmBefX5SSChJ3S8wpTgWKF2ckFqQC+RqGZmY6mjoKtQpkAy4GIGAcxaNhMMjSAACeMhws\"}, \"held_out\": {\"$array\": \"eAGb7BfqGxDJyFDGUK2eklqcXKRupaBuk2mirqOgnpZfVFKUmBefX5SSChJ3S8wpTgWKF2ckFqQC+RomJjqaOgq1CuQDrvUMDAyMQwgDAL+YHEw=\"}, \"repeat\": 0}], \"fresh\": [], \"count\": 3, \"repeats\": 1, \"is_by_time\": true, \"digest\": \"af762eeff3ea10fe\"}, \"notices\": [{\"code\": \"levels_read_as_missing\", \"message\": \"Column ''region'' has the level ''NA'', which pandas.read_csv turns into a missing cell. If you read rows for this model with that, pass keep_default_na=False.\", \"column\": \"region\"}]}"');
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
INSERT INTO "study_user_attributes" VALUES(1,1,'rarelab','{"--metric": "pr_auc", "--seed": 0, "--samplers": ["cssmc", "none"], "--classifiers": ["lightgbm"], "--clusters": null, "--sample-size": null, "--bins": null, "--epsilon": null, "--params": {"num_leaves": "4", "learning_rate": "0.2", "cssmc.sample_size": "80"}, "format_version": 10, "id": "2786ca7d208e4472835c71dcb3e1353c", "plan_id": "f7d2f0b91a51cc2e-af762eeff3ea10fe", "plan_key": "286bd0b65ea445e29f4cab59c804185a"}');
INSERT INTO "study_user_attributes" VALUES(2,2,'rarelab_study_id','"2786ca7d208e4472835c71dcb3e1353c"');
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
INSERT INTO "trial_intermediate_values" VALUES(1,1,0,8.76708259061200201323e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(2,1,1,6.76629742806213352324e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(3,1,2,7.84419828537475605223e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(4,3,0,8.77777777777777767909e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(5,3,1,6.68697478991596594433e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(6,3,2,7.70889894419306109796e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(7,5,0,8.6414141414141421027e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(8,5,1,6.7834595959595955783e-01,'FINITE');
INSERT INTO "trial_intermediate_values" VALUES(9,5,2,7.64277697611030926161e-01,'FINITE');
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
INSERT INTO "trial_user_attributes" VALUES(1,1,'rarelab','{"format_version": 10, "number": 0, "policy": {"sampler": "none", "classifier": "lightgbm", "sampler_params": {}, "classifier_params": {"learning_rate": 0.2, "reg_lambda": 3.0, "colsample_bytree": 0.6, "pairs": false, "num_leaves": 4, "min_child_samples": 20, "extra_trees": false}, "on_reduced_table": false}, "outcome": {"state": "complete", "reason": "", "folds": [{"pr_auc": 0.8767082590612002, "roc_auc": 0.9346590909090909, "f1": 0.8, "precision": 0.8888888888888888, "recall": 0.7272727272727273, "mcc": 0.7465072662964459, "g_mean": 0.8393720596645177, "brier": 0.08730174464715704, "f1_at_half": 0.7777777777777778, "train_rows": 81, "fit_seconds": 0.021724803000324755, "scoring_ms": 9.637372069085169, "model_kb": 26.083}, {"pr_auc": 0.47655122655122656, "roc_auc": 0.881578947368421, "f1": 0.5, "precision": 0.5, "recall": 0.5, "mcc": 0.42105263157894735, "g_mean": 0.6786208925382962, "brier": 0.0937958544917008, "f1_at_half": 0.5, "train_rows": 124, "fit_seconds": 0.018187607998697786, "scoring_ms": 6.619454573162577, "model_kb": 13.226}, {"pr_auc": 1.0, "roc_auc": 1.0, "f1": 1.0, "precision": 1.0, "recall": 1.0, "mcc": 1.0, "g_mean": 1.0, "brier": 0.022566151893889958, "f1_at_half": 0.9565217391304348, "train_rows": 166, "fit_seconds": 0.1355831050004781, "scoring_ms": 18.136977277291326, "model_kb": 89.898}], "first_fold": {"f1": 0.7999999999999999, "roc_auc": 0.9346590909090909, "pr_auc": 0.8767082590612002}, "subset": {"kl": 0.0, "entropy_10_bins": 31.447806978406106, "entropy_gap_10_bins": 1.2601600271239661}, "candidates": [], "candidates_by": "", "rounds": 39, "seconds": 0.17549551599950064}, "finished_at": 1798708658.1957111, "stage": "samplers", "proposed_by": "portfolio", "plan_id": "f7d2f0b91a51cc2e-af762eeff3ea10fe"}');
INSERT INTO "trial_user_attributes" VALUES(2,2,'trial','0');
INSERT INTO "trial_user_attributes" VALUES(3,3,'rarelab','{"format_version": 10, "number": 1, "policy": {"sampler": "cssmc", "classifier": "lightgbm", "sampler_params": {"sample_size": 80, "weighted": false, "draws": 1, "clusters": 4, "allocation": "equal", "refine": false, "candidates": 10}, "classifier_params": {"learning_rate": 0.2, "reg_lambda": 3.0, "colsample_bytree": 0.6, "pairs": false, "num_leaves": 4, "min_child_samples": 20, "extra_trees": false}, "on_reduced_table": false}, "outcome": {"state": "complete", "reason": "", "folds": [{"pr_auc": 0.8777777777777778, "roc_auc": 0.9289772727272727, "f1": 0.7619047619047619, "precision": 0.8, "recall": 0.7272727272727273, "mcc": 0.6865743204640421, "g_mean": 0.8257228238447705, "brier": 0.08736716765009399, "f1_at_half": 0.8421052631578947, "train_rows": 81, "fit_seconds": 0.19493378900006064, "scoring_ms": 28.484604627010413, "model_kb": 27.508}, {"pr_auc": 0.4596171802054155, "roc_auc": 0.8881578947368421, "f1": 0.47619047619047616, "precision": 0.3333333333333333, "recall": 0.8333333333333334, "mcc": 0.41279202694770534, "g_mean": 0.7836039099693788, "brier": 0.09586142367823164, "f1_at_half": 0.5, "train_rows": 107, "fit_seconds": 0.01083634700080438, "scoring_ms": 4.412590897118207, "model_kb": 12.225}, {"pr_auc": 0.9752747252747254, "roc_auc": 0.9895833333333334, "f1": 0.8571428571428571, "precision": 1.0, "recall": 0.75, "mcc": 0.8280786712108251, "g_mean": 0.8660254037844386, "brier": 0.053354367335836476, "f1_at_half": 0.8333333333333334, "train_rows": 112, "fit_seconds": 0.016441581999970367, "scoring_ms": 6.92527274540308, "model_kb": 41.517}], "first_fold": {"f1": 0.8421052631578948, "roc_auc": 0.9289772727272727, "pr_auc": 0.8777777777777778}, "subset": {"kl": 0.0, "entropy_10_bins": 31.447806978406106, "entropy_gap_10_bins": 1.2601600271239661}, "candidates": [{"values": {"kl": 0.0, "entropy_10_bins": 31.447806978406106, "entropy_gap_10_bins": 1.2601600271239661, "f1": 0.7777777777777778, "roc_auc": 0.9346590909090909, "pr_auc": 0.8670284120607792}, "chosen": true}, {"values": {"kl": 0.0, "entropy_10_bins": 31.447806978406106, "entropy_gap_10_bins": 1.2601600271239661, "f1": 0.7777777777777778, "roc_auc": 0.9346590909090909, "pr_auc": 0.8670284120607792}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 31.447806978406106, "entropy_gap_10_bins": 1.2601600271239661, "f1": 0.7777777777777778, "roc_auc": 0.9346590909090909, "pr_auc": 0.8670284120607792}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 31.447806978406106, "entropy_gap_10_bins": 1.2601600271239661, "f1": 0.7777777777777778, "roc_auc": 0.9346590909090909, "pr_auc": 0.8670284120607792}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 31.447806978406106, "entropy_gap_10_bins": 1.2601600271239661, "f1": 0.7777777777777778, "roc_auc": 0.9346590909090909, "pr_auc": 0.8670284120607792}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 31.447806978406106, "entropy_gap_10_bins": 1.2601600271239661, "f1": 0.7777777777777778, "roc_auc": 0.9346590909090909, "pr_auc": 0.8670284120607792}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 31.447806978406106, "entropy_gap_10_bins": 1.2601600271239661, "f1": 0.7777777777777778, "roc_auc": 0.9346590909090909, "pr_auc": 0.8670284120607792}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 31.447806978406106, "entropy_gap_10_bins": 1.2601600271239661, "f1": 0.7777777777777778, "roc_auc": 0.9346590909090909, "pr_auc": 0.8670284120607792}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 31.447806978406106, "entropy_gap_10_bins": 1.2601600271239661, "f1": 0.7777777777777778, "roc_auc": 0.9346590909090909, "pr_auc": 0.8670284120607792}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 31.447806978406106, "entropy_gap_10_bins": 1.2601600271239661, "f1": 0.7777777777777778, "roc_auc": 0.9346590909090909, "pr_auc": 0.8670284120607792}, "chosen": false}], "candidates_by": "a fixed LightGBM of 25 trees with 8 leaves", "rounds": 42, "seconds": 0.3002132479996362}, "finished_at": 1798708658.6414053, "stage": "samplers", "proposed_by": "portfolio", "plan_id": "f7d2f0b91a51cc2e-af762eeff3ea10fe"}');
INSERT INTO "trial_user_attributes" VALUES(4,4,'trial','1');
INSERT INTO "trial_user_attributes" VALUES(5,5,'rarelab','{"format_version": 10, "number": 2, "policy": {"sampler": "cssmc", "classifier": "lightgbm", "sampler_params": {"sample_size": 80, "weighted": false, "draws": 1, "clusters": 3, "allocation": "equal", "refine": true, "candidates": 10}, "classifier_params": {"learning_rate": 0.2, "reg_lambda": 3.0, "colsample_bytree": 0.6, "pairs": false, "num_leaves": 4, "min_child_samples": 20, "extra_trees": false}, "on_reduced_table": false}, "outcome": {"state": "complete", "reason": "", "folds": [{"pr_auc": 0.8641414141414142, "roc_auc": 0.9289772727272727, "f1": 0.7777777777777778, "precision": 1.0, "recall": 0.6363636363636364, "mcc": 0.7521014330903549, "g_mean": 0.7977240352174656, "brier": 0.08942521728310161, "f1_at_half": 0.7368421052631579, "train_rows": 81, "fit_seconds": 0.03833643399957509, "scoring_ms": 8.139674444168502, "model_kb": 26.453}, {"pr_auc": 0.492550505050505, "roc_auc": 0.8552631578947368, "f1": 0.36363636363636365, "precision": 0.4, "recall": 0.3333333333333333, "mcc": 0.27507002339182823, "g_mean": 0.5540916385036406, "brier": 0.1080496894720221, "f1_at_half": 0.26666666666666666, "train_rows": 107, "fit_seconds": 0.015979185000105645, "scoring_ms": 4.556272704741621, "model_kb": 13.34}, {"pr_auc": 0.9361411736411736, "roc_auc": 0.9739583333333334, "f1": 0.8148148148148148, "precision": 0.7333333333333333, "recall": 0.9166666666666666, "mcc": 0.7438122780519577, "g_mean": 0.8955910525085282, "brier": 0.06181104598574536, "f1_at_half": 0.8148148148148148, "train_rows": 112, "fit_seconds": 0.02411888399910822, "scoring_ms": 8.67193181296567, "model_kb": 51.903}], "first_fold": {"f1": 0.7777777777777778, "roc_auc": 0.9289772727272727, "pr_auc": 0.8641414141414142}, "subset": {"kl": 0.0, "entropy_10_bins": 31.447806978406106, "entropy_gap_10_bins": 1.2601600271239661}, "candidates": [{"values": {"kl": 0.0, "entropy_10_bins": 31.447806978406106, "entropy_gap_10_bins": 1.2601600271239661, "f1": 0.7777777777777778, "roc_auc": 0.9346590909090909, "pr_auc": 0.8670284120607792}, "chosen": true}, {"values": {"kl": 0.0, "entropy_10_bins": 31.447806978406106, "entropy_gap_10_bins": 1.2601600271239661, "f1": 0.7777777777777778, "roc_auc": 0.9346590909090909, "pr_auc": 0.8670284120607792}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 31.447806978406106, "entropy_gap_10_bins": 1.2601600271239661, "f1": 0.7777777777777778, "roc_auc": 0.9346590909090909, "pr_auc": 0.8670284120607792}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 31.447806978406106, "entropy_gap_10_bins": 1.2601600271239661, "f1": 0.7777777777777778, "roc_auc": 0.9346590909090909, "pr_auc": 0.8670284120607792}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 31.447806978406106, "entropy_gap_10_bins": 1.2601600271239661, "f1": 0.7777777777777778, "roc_auc": 0.9346590909090909, "pr_auc": 0.8670284120607792}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 31.447806978406106, "entropy_gap_10_bins": 1.2601600271239661, "f1": 0.7777777777777778, "roc_auc": 0.9346590909090909, "pr_auc": 0.8670284120607792}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 31.447806978406106, "entropy_gap_10_bins": 1.2601600271239661, "f1": 0.7777777777777778, "roc_auc": 0.9346590909090909, "pr_auc": 0.8670284120607792}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 31.447806978406106, "entropy_gap_10_bins": 1.2601600271239661, "f1": 0.7777777777777778, "roc_auc": 0.9346590909090909, "pr_auc": 0.8670284120607792}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 31.447806978406106, "entropy_gap_10_bins": 1.2601600271239661, "f1": 0.7777777777777778, "roc_auc": 0.9346590909090909, "pr_auc": 0.8670284120607792}, "chosen": false}, {"values": {"kl": 0.0, "entropy_10_bins": 31.447806978406106, "entropy_gap_10_bins": 1.2601600271239661, "f1": 0.7777777777777778, "roc_auc": 0.9346590909090909, "pr_auc": 0.8670284120607792}, "chosen": false}], "candidates_by": "a fixed LightGBM of 25 trees with 8 leaves", "rounds": 40, "seconds": 0.13323641399802}, "finished_at": 1798708658.8206215, "stage": "samplers", "proposed_by": "optuna", "plan_id": "f7d2f0b91a51cc2e-af762eeff3ea10fe"}');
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
INSERT INTO "trial_values" VALUES(1,1,0,7.84419828537475605223e-01,'FINITE');
INSERT INTO "trial_values" VALUES(2,2,0,7.84419828537475605223e-01,'FINITE');
INSERT INTO "trial_values" VALUES(3,2,1,1.23666666666666671405e+02,'FINITE');
INSERT INTO "trial_values" VALUES(4,3,0,7.70889894419306220818e-01,'FINITE');
INSERT INTO "trial_values" VALUES(5,4,0,7.70889894419306220818e-01,'FINITE');
INSERT INTO "trial_values" VALUES(6,4,1,100.0,'FINITE');
INSERT INTO "trial_values" VALUES(7,5,0,7.64277697611030926161e-01,'FINITE');
INSERT INTO "trial_values" VALUES(8,6,0,7.64277697611030926161e-01,'FINITE');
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
INSERT INTO "trials" VALUES(1,0,1,'COMPLETE','2026-12-31 09:17:38.020216','2026-12-31 09:17:38.237190');
INSERT INTO "trials" VALUES(2,0,2,'COMPLETE','2026-12-31 09:17:38.306045','2026-12-31 09:17:38.306045');
INSERT INTO "trials" VALUES(3,1,1,'COMPLETE','2026-12-31 09:17:38.341192','2026-12-31 09:17:38.642096');
INSERT INTO "trials" VALUES(4,1,2,'COMPLETE','2026-12-31 09:17:38.668569','2026-12-31 09:17:38.668569');
INSERT INTO "trials" VALUES(5,2,1,'COMPLETE','2026-12-31 09:17:38.687385','2026-12-31 09:17:38.821316');
INSERT INTO "trials" VALUES(6,2,2,'COMPLETE','2026-12-31 09:17:38.847865','2026-12-31 09:17:38.847865');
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

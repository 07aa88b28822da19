"""The classifiers that a policy can name, one file a family."""

from rarelab.classifiers import catboost, forests, lightgbm, logistic, mlp, neighbours, xgboost
from rarelab.classifiers.base import ClassifierKind

CLASSIFIERS: dict[str, ClassifierKind] = {
    "lightgbm": lightgbm.LIGHTGBM,
    "xgboost": xgboost.XGBOOST,
    "random_forest": forests.RANDOM_FOREST,
    "extra_trees": forests.EXTRA_TREES,
    "logistic": logistic.LOGISTIC,
    "mlp": mlp.MLP,
    "decision_tree": forests.DECISION_TREE,
    "catboost": catboost.CATBOOST,
    "knn": neighbours.KNN,
}

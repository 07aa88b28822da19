"""The classifiers that a policy can name."""

from rarelab.model.classifiers import boosting, forests, logistic, mlp
from rarelab.model.classifiers.base import ClassifierKind
from rarelab.model.classifiers.pairs import offering_pairs

CLASSIFIERS: dict[str, ClassifierKind] = {
    "lightgbm": offering_pairs(boosting.LIGHTGBM),
    "xgboost": offering_pairs(boosting.XGBOOST),
    "random_forest": forests.RANDOM_FOREST,
    "extra_trees": forests.EXTRA_TREES,
    "logistic": logistic.LOGISTIC,
    "mlp": mlp.MLP,
    "decision_tree": forests.DECISION_TREE,
}

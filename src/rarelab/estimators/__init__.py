"""The search, and a stored policy, as scikit-learn classifiers. They have no side effects."""

from rarelab.estimators.policy import PolicyClassifier
from rarelab.estimators.searched import RareLabClassifier

__all__ = ["PolicyClassifier", "RareLabClassifier"]

"""`load_policy`: a registered model's recipe, for the user's own code."""

from rarelab.data.schema import kind_of
from rarelab.estimators import PolicyClassifier
from rarelab.tracking import store
from rarelab.tracking.loading import load_model


def load_policy(uri: str) -> PolicyClassifier:
    """A registered model's sampler and classifier, as an unfitted scikit-learn classifier.

    It can be cloned, takes the raw frame, and keeps the model's column roles and threshold rule.
    A blend gives all of its policies, with their weights.

    Parameters
    ----------
    uri : str
        Such as ``models:/NAME@champion``.

    Returns
    -------
    estimator : classifier with `fit`, `predict_proba`, `predict` and `threshold_`

    Examples
    --------
    >>> cross_val_score(load_policy("models:/fraud@champion"), X, y)  # doctest: +SKIP
    """
    with store.session():
        model = load_model(uri)
    state = model.predictor.state
    policies = [member["policy"] | {"weight": member["weight"]} for member in state["members"]]
    columns = [{"name": column["name"], **kind_of(column)} for column in state["columns"]]
    settings = model.settings | {"positive": str(state["labels"][1])}
    return PolicyClassifier(policies, columns, settings, settings.get("seed", 0))

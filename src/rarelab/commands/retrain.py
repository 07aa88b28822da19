"""`retrain`: a registered model's policy, column roles and threshold rule, on new rows.

With `--threshold-only`, the fitted model stays, and only its threshold is set again.
"""

from rarelab.columns.labels import Labels
from rarelab.errors import InputError
from rarelab.evaluation.sampling import check_sampling
from rarelab.plan.dataset import load_dataset
from rarelab.plan.plan import Plan, Precedent
from rarelab.plan.table import Table
from rarelab.process import Start
from rarelab.report.screen import Screen
from rarelab.results import RetrainResult
from rarelab.runtime.model import Json
from rarelab.runtime.predictor import Predictor
from rarelab.runtime.recipe import Recipe
from rarelab.scheduling.passes import ScheduledPasses, open_passes
from rarelab.scoring.opening import NewTable
from rarelab.scoring.scorer import TableScorer
from rarelab.search.own_samplers import kinds_for
from rarelab.settings import RetrainSettings, SearchSettings, overridden
from rarelab.tracking import outputs, registry, results, store
from rarelab.tracking.fixed_policies import fit_and_register
from rarelab.tracking.kept_rule import with_champions_rule
from rarelab.tracking.loading import LoadedModel, load_model
from rarelab.tracking.new_threshold import set_threshold_again
from rarelab.training.folds import Kinds
from rarelab.urls import without_password


@store.session()
def run(given: RetrainSettings, screen: Screen, start: Start) -> RetrainResult:
    outputs.check_outputs(given)
    model = load_model(given.model)
    if given.threshold_only:
        with open_passes(screen, given.n_jobs) as passes:
            return set_threshold_again(model, given, passes, screen)
    if not (model.settings or given.target):
        raise InputError(
            f"The run that made {given.model} is not in this store, so its label's column is not "
            "known. Give --target, and the threshold rule if it was not the best F1."
        )
    if not (given.model_name or model.name):
        raise InputError(f"{given.model} does not name a registered model. Give --model-name.")
    if given.history and not model.model.history:
        raise InputError(f"{given.model} has no history features. Leave out --history.")
    kinds = kinds_for([policy for policy, _ in model.policies], given.samplers)
    defaults: Json = {"positive": model.model.positive, "model_name": model.name}
    defaults |= {"na_values": model.model.columns[0]["na_values"], "folds": None, "repeats": None}
    settings = SearchSettings.resolve(
        **overridden(model.settings | defaults, given.given("model", "samplers", "threshold_only"))
    )
    held_back = "a retrained model must first beat it on new rows"
    terms = results.Terms(str(settings.model_name), bool(settings.rule), held_back, "Retrained")
    registry.check_name(terms.name)
    settings = with_champions_rule(settings, terms.name, screen)
    with open_passes(screen, settings.n_jobs) as passes:
        return _retrain(model, given, settings, terms, kinds, passes, screen)


def _retrain(
    model: LoadedModel,
    given: RetrainSettings,
    settings: SearchSettings,
    terms: results.Terms,
    kinds: Kinds,
    passes: ScheduledPasses,
    screen: Screen,
) -> RetrainResult:
    table = NewTable.of(given, settings)
    earlier = table.as_read_by(model.model)

    def check(plan: Plan, rows: Table) -> None:
        """Refuse rows that the model itself would refuse, such as those of a broken feed."""
        (scorer := TableScorer(Predictor(earlier), given.data_location.title)).read(rows.frame)
        scorer.finish()

    labels = Labels(earlier.labels, frozenset(earlier.classes or [])) if earlier.stack else None
    precedent = Precedent(earlier.columns, Recipe.of_model(earlier), labels, check=check)
    data = load_dataset(settings, earlier=precedent, passes=passes)
    screen.table_read(data.profile())
    if settings.negative_rate and not given.negative_rate:
        check_sampling(model.model.card, data.counts.sum(axis=0), is_taken_as_sample=True)
    # So that the run's own config gives these columns again.
    unused = ("left out: not in the model", "entity", "group", "time")
    dropped = [name for name, role in data.schema.roles.items() if role in unused]
    categorical = [column["name"] for column in model.model.columns if column["kind"] == "category"]
    settings = settings.model_copy(update={"drop": dropped, "categorical": categorical})
    tags = {"retrained_from": without_password(given.model)}
    return fit_and_register(
        "retrain", model.policies, data, settings, passes, screen, tags, terms, kinds
    )

"""Telling whether new rows are a sample of the negatives, as a model's training table was."""

import numpy as np

from rarelab.columns.inclusion import table_counts
from rarelab.errors import InputError
from rarelab.runtime.card import Card
from rarelab.scoring.labelled_table import LabelledTable
from rarelab.wording import percent

# Between the odds of a positive in the training table and in reality. Less would matter little.
_LEAST_FACTOR = 1.5


def check_taken_as_whole(table: LabelledTable) -> None:
    """Refuse new rows that have no weights, but seem to be sampled as the model's own were."""
    model, settings, read = table.models[0], table.settings, table.labelled
    was_sampled = model.settings.keys() & {"negative_rate", "sample_weight"}
    if was_sampled and not (settings.sample_weight or settings.negative_rate):
        inclusion = read.survey.inclusion if read.survey else None
        counts = table_counts(table.reader.labels_of(read.frame), inclusion)
        check_sampling(model.card, counts, is_taken_as_sample=False)


def check_sampling(card: Card, counts: np.ndarray, is_taken_as_sample: bool) -> None:
    """Refuse rows whose share of positives contradicts what they are taken to be.

    `counts` has their rows of each class. Nothing else can tell a sample from the whole.
    """
    counts = np.array([counts[0], counts[1:].sum()])
    if not (counts.all() and card.real_rate and 0 < card.test_positives < card.test_rows):
        return
    rates = np.array(
        [card.test_positives / card.test_rows, card.real_rate, counts[1] / counts.sum()]
    )
    sampled, real, observed = np.log(rates / (1 - rates))
    is_like_sample = abs(observed - sampled) < abs(observed - real)
    if abs(sampled - real) < np.log(_LEAST_FACTOR) or is_like_sample == is_taken_as_sample:
        return
    raise InputError(
        f"The model's training table was a sample with {percent(rates[0])} positives, where the "
        f"real rate is {percent(rates[1])}. This table has {percent(rates[2])}, so it "
        f"{'seems' if is_like_sample else 'does not seem'} to be such a sample. If it holds all "
        "the negatives, pass --negative-rate 1. If not, give their share as --negative-rate, or "
        "the rows' weights as --sample-weight."
    )

"""One line for each sampler and term, which a report gives where it first uses them."""

import re

from rarelab.samplers.subsets import COMMON_BINS

SAMPLER_TEXTS = {
    "none": "trains on all rows as they are, and is the baseline.",
    "hard_negative": "keeps mostly the negatives that a quick first model mistakes for positives, "
    "and weights them to undo that bias.",
    "cssmc": "clusters the negatives, draws several subsets across the clusters, and keeps the one "
    "that is most like all negatives.",
    "entropy_under": "draws subsets of the negatives until one has about the entropy (variety) of "
    "the positives.",
    "random_under": "keeps a random subset of the negatives.",
    "class_weight": "keeps every row and gives the positives more weight, so it does not count as "
    "resampling.",
    "smote": "makes new positives on the line between two neighbouring ones.",
    "entropy_over": "copies positives until their entropy (variety) is near that of the negatives.",
    "random_over": "copies positives at random.",
    "borderline_smote": "is SMOTE for only those positives that lie close to negatives.",
    "adasyn": "is SMOTE with more new rows where positives are surrounded by negatives.",
    "near_miss": "keeps the negatives that lie closest to the positives.",
    "tomek": "removes each negative that is the mutual nearest neighbour of a positive.",
    "enn": "(edited nearest neighbours) removes negatives that have a positive among their "
    "nearest neighbours.",
    "one_sided": "(one-sided selection) removes negatives that are redundant or lie on the border.",
    "ncr": "(the neighbourhood cleaning rule) removes negatives that would make their neighbours "
    "be misclassified.",
    "cluster_centroids": "replaces the negatives with the centres of their clusters.",
    "self_paced": "averages several models, each trained on a subset with harder negatives than "
    "the last.",
}
TERMS = {
    "PR-AUC": "(average precision) is the area under the precision-recall curve. It is 1 for a "
    "perfect model, and the rate of positives for guessing.",
    "clusters": "is the number of clusters into which the CSSMC sampler divides the negatives.",
    "sample_size": "is the number of negatives that an undersampler keeps.",
    "bins": "is the number of bins into which an entropy sampler divides each column.",
    "epsilon": "is the largest difference in entropy between the classes that such a sampler "
    "accepts.",
    "KL": "(the Kullback-Leibler divergence) says how far resampling has changed the distribution "
    "of a class. It is 0 for no change.",
    "entropy gap": "is the difference in entropy, or variety, between the two classes after "
    f'resampling. It is measured with {COMMON_BINS} bins a column, unless it says "own bins".',
    "trial": "is one sampler and one classifier, with their settings, scored by cross-validation.",
    "pruned": "marks a trial that was ended before its last fold, because it trailed the others or "
    "the time ran out.",
    "candidate": "is one of the subsets that cssmc or an entropy sampler drew before it chose one.",
    "blend": "is a weighted average of several of the search's models.",
    "stack": "joins the scores of several of the search's models into one probability for each "
    "class, by a logistic regression that is fitted on the folds.",
}
_ON_A_REDUCED_TABLE = {
    "none": "trains on the reduced table as it is, and is the baseline.",
    "class_weight": "keeps the reduced table, and gives the positives more weight.",
    "reduced table": "is what was kept of a long table: its positives, the negatives that a quick "
    "first model finds hard, and some others. Each row has a weight, so that they stand for all.",
}


class Glossary:
    """Hands out each explanation once, for the first text that uses its term."""

    def __init__(self, is_reduced: bool = False) -> None:
        self._unexplained = SAMPLER_TEXTS | TERMS | (_ON_A_REDUCED_TABLE if is_reduced else {})

    def new_in(self, *texts: object) -> dict[str, str]:
        """Explain the terms that these texts, or tables of text, are the first to use."""
        whole = " ".join(map(str, texts))
        terms = [term for term in self._unexplained if re.search(rf"\b{term}s?\b", whole)]
        return {term: self._unexplained.pop(term) for term in terms}

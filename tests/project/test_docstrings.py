import doctest
import inspect

import pytest

import rarelab

PUBLIC = [getattr(rarelab, name) for name in set(rarelab.__all__) - {"measures", "RareLabError"}]
PUBLIC += [getattr(rarelab.measures, name) for name in rarelab.measures.__all__]


@pytest.mark.parametrize("public", sorted(PUBLIC, key=str), ids=lambda public: public.__name__)
def test_every_public_name_has_its_parameters_and_an_example_that_runs(public):
    text = inspect.getdoc(public)
    assert all(
        name in text
        for name in ["Parameters\n---", "Examples\n---", *inspect.signature(public).parameters]
    )
    names = dict(vars(inspect.getmodule(public)))
    example = doctest.DocTestParser().get_doctest(text, names, public.__name__, None, 0)
    assert example.examples and doctest.DocTestRunner().run(example).failed == 0

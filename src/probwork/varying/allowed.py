"""The combinations that `where` allows."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

import numpy

from probwork.model.evaluate import evaluator
from probwork.model.terms import Term
from probwork.model.values import Value


def allowed(lists: Mapping[Term, Sequence[Value]], tests: Sequence[Term]) -> Sequence[Any]:
    """For each name, the place of its value in each combination that passes every test, in dictionary order."""
    passes = [evaluator(test) for test in tests]
    outcomes = (dict(zip(lists, row, strict=True)) for row in product(*lists.values()))
    table = numpy.array([all(test(outcome) for test in passes) for outcome in outcomes])
    return table.reshape([len(values) for values in lists.values()]).nonzero()

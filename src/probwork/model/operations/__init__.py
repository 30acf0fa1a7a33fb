"""What each operation does to values. Every evaluator uses this one table, made from `probwork.builtins`."""

from collections.abc import Callable

from probwork import exact
from probwork.builtins import RECORDS
from probwork.model.operations import bags, chains, counting, events, lists, matrices, numbers, special
from probwork.model.operations.events import known
from probwork.model.operations.numbers import CONSTANTS, constant, looks_unknown, may_be_number, unknown
from probwork.model.values import Value

__all__ = [
    "COMPARISONS",
    "CONSTANTS",
    "MIRRORED",
    "OPERATIONS",
    "ORDERINGS",
    "constant",
    "known",
    "looks_unknown",
    "may_be_number",
    "unknown",
]

ORDERINGS = ("<", "<=", ">", ">=")
COMPARISONS = ("=", *ORDERINGS)
MIRRORED = {"=": "=", "!=": "!=", "<": ">", ">": "<", "<=": ">=", ">=": "<="}
_MODULES = {
    "exact": exact,
    "bags": bags,
    "chains": chains,
    "counting": counting,
    "events": events,
    "lists": lists,
    "matrices": matrices,
    "special": special,
    "numbers": numbers,
}


def _function(evaluation: str) -> Callable[..., Value]:
    module, name = evaluation.split(".")
    function: Callable[..., Value] = getattr(_MODULES[module], name)
    return function


OPERATIONS = {record.name: _function(record.evaluation) for record in RECORDS if record.evaluation}

"""Alike results that have names of their own, as one list, which can be counted where they would have to be listed."""

from itertools import combinations

from probwork.builtins import Trait, names_with
from probwork.model.kinds import TRUTH, list_of
from probwork.model.terms import Const, Repeat, Term, Trial, const
from probwork.model.values import Bag
from probwork.solvers.experiments.plans.flat_program import FlatProgram
from probwork.solvers.experiments.shapes import call, is_call, item_at, listed

_MOST_LISTED = 100_000
_ORDERLESS = ("distinct", *names_with(Trait.ARRANGEMENT))


def gather_alike_picks(flat: FlatProgram) -> None:
    """`distinct([a, b, c])` and `a = b or b = c or a = c`, of three birthdays, are about a list of three."""
    for term in [part for whole in flat.terms() for part in whole.walk() if len(part.variables) > 2]:
        is_of_list = is_call(term, *_ORDERLESS) and term.parts[0] == listed(*term.variables)
        if not (is_of_list or _tests_every_pair(term)) or (trial := _common_pick(flat, term)) is None:
            continue
        count = const(len(term.variables))
        source = flat.define(Repeat(count, trial, kind=list_of(trial.kind), span=term.span))
        known: dict[Term, Term] = {
            result: item_at(source, place) for place, result in enumerate(term.variables, 1)
        }
        if is_of_list:
            flat.put({term.parts[0]: source, **known})
        else:
            sign = "<" if is_call(term, "or") else "="
            flat.put({term: call(sign, call("distinct", source), count, kind=TRUTH), **known})
        for result in term.variables:
            del flat.definitions[result]


def _tests_every_pair(term: Term) -> bool:
    """Whether it says that some two of its variables are equal, or that no two are."""
    if is_call(term, "and") and all(is_call(part, "not") for part in term.parts):
        tests = tuple(part.parts[0] for part in term.parts)
    else:
        tests = term.parts if is_call(term, "or") else ()
    count = len(term.variables)
    if 2 * len(tests) != count * (count - 1) or not all(is_call(test, "=") for test in tests):
        return False
    return {frozenset(test.parts) for test in tests} == set(map(frozenset, combinations(term.variables, 2)))


def _common_pick(flat: FlatProgram, term: Term) -> Term | None:
    """The pick from a fixed bag that each of the term's variables is, if they have many outcomes together."""
    match [*{flat.definition(variable) for variable in term.variables}]:
        case [Trial("pick", (Const(Bag() as bag) as fixed,)) as trial] if not fixed.unknowns:
            is_plain = not (trial.kind.is_collection or trial.kind.card)
            return trial if is_plain and len(bag.counts) ** len(term.variables) > _MOST_LISTED else None
    return None

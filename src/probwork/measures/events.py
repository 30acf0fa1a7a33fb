"""The measures that are answered yes or no: independence, exclusion, partition and certainty.

Each value is a term: true, false, or the equations in unknowns that say when the relation holds.
"""

from collections.abc import Iterable, Iterator
from itertools import combinations, product
from typing import NamedTuple

from probwork import exact
from probwork.answers import Chain, Equation, Line, Note, Step, Worked, maths
from probwork.answers.maths import Known, Math
from probwork.exact import Number
from probwork.measures.joint import Table, gathered
from probwork.measures.tables import Cells, Distribution
from probwork.model.evaluate import folded
from probwork.model.kinds import TRUTH
from probwork.model.terms import FALSE, TRUE, Apply, Measure, Term, both, const, either, probability
from probwork.model.values import Value
from probwork.steps import rules
from probwork.steps.terms import name_of
from probwork.steps.working import are_equal

RELATIONS = ("independent", "pairwise_independent", "exclusive", "partition", "surely")
# Up to so many events, the steps go through every group of them.
_MOST_EVENTS = 4
_LONG_DENOMINATOR = 1_000


def work(measure: Measure, table: Distribution, wants_steps: bool) -> Worked:
    if "independent" in measure.name:
        return _independence(measure, table, wants_steps)
    if measure.name == "surely":
        return _certainty(table, wants_steps)
    return _overlap(measure, table, wants_steps)


def _equal(left: Number, right: Number) -> Term:
    if exact.unknowns_in(left) and are_equal(left, right):
        return TRUE
    return folded(Apply("=", (const(exact.simplest(left)), const(exact.simplest(right)))))


def _verdict(holds: Term, yes: str, no: str) -> Note:
    if holds in (TRUE, FALSE):
        return Note(yes if holds == TRUE else no)
    return Note("It holds just for the values of the unknowns that make this so.")


def _known(table: Distribution, event: Cells, within: Cells) -> Known:
    return maths.known(name_of(table.measure(event, within)), table.probability(event, within))


def _steps_to(table: Distribution, chances: Iterable[tuple[Cells, Cells]]) -> tuple[Step, ...]:
    distinct = {table.measure(*chance): chance for chance in chances}
    return tuple(dict.fromkeys(step for chance in distinct.values() for step in table.steps_to(*chance)))


def independent_groups(measure: Measure) -> list[tuple[int, ...]]:
    """The places of the operands that must be independent together."""
    places = range(len(measure.operands))
    return list(combinations(places, 2)) if measure.name == "pairwise_independent" else [tuple(places)]


class _ProductTest(NamedTuple):
    """Whether the chance of some values together is the product of their own chances."""

    together: Cells
    within: Cells
    holds: Term

    @property
    def chances(self) -> list[tuple[Cells, Cells]]:
        return [*(({at: x}, self.within) for at, x in self.together.items()), (self.together, self.within)]

    def lines(self, table: Distribution) -> tuple[Line, ...]:
        *each, together = (_known(table, *chance) for chance in self.chances)
        multiplied = maths.times(*each)
        result = maths.Num(exact.simplest(multiplied.value))
        rounded = [
            (maths.Approximate(side.value),) if _is_hard_to_compare(together, result) else ()
            for side in (together, result)
        ]
        return (
            Chain((together.name, together.worth, *rounded[0])),
            Chain((multiplied, multiplied.with_numbers(), *(rounded[1] or (result,)))),
        )


def _is_hard_to_compare(*sides: Math) -> bool:
    """Whether these are long fractions that differ, and visibly so as decimals."""
    numbers = [side.value for side in sides]
    if not all(map(exact.is_rational, numbers)):
        return False
    is_long = any(number.denominator > _LONG_DENOMINATOR for number in numbers)
    return is_long and len({exact.decimal(number)[0] for number in numbers}) > 1


def _are_few_events(measure: Measure) -> bool:
    return len(measure.operands) <= _MOST_EVENTS and all(term.kind == TRUTH for term in measure.operands)


def _product_tests(measure: Measure, table: Distribution) -> Iterator[_ProductTest]:
    """For each value of what stands after the bar: every group of a few events, or every combination of values."""
    size, are_events = len(measure.operands), _are_few_events(measure)
    strata: dict[tuple[Value, ...], Table] = {}
    for row, weight in table.rows:
        strata.setdefault(row[size:], {})[row] = weight
    groups = independent_groups(measure)
    if are_events and measure.name == "independent":
        groups = [group for count in range(2, size + 1) for group in combinations(range(size), count)]
    for stratum, rows in strata.items():
        within, margins = dict(enumerate(stratum, size)), [_margin(rows, (at,)) for at in range(size)]
        for group in groups:
            together = _margin(rows, group)
            for values in product(*([True] if are_events else [x for (x,) in margins[at]] for at in group)):
                cells = dict(zip(group, values, strict=True))
                multiplied = exact.product(margins[at].get((x,), 0) for at, x in cells.items())
                yield _ProductTest(cells, within, _equal(together.get(values, 0), multiplied))


def _margin(rows: Table, places: tuple[int, ...]) -> Table:
    total = exact.total(rows.values())
    weights = gathered((tuple(row[place] for place in places), weight) for row, weight in rows.items())
    return {values: exact.simplest(exact.divide(weight, total)) for values, weight in weights.items()}


def _independence(measure: Measure, table: Distribution, wants_steps: bool) -> Worked:
    """It stops at the first test that fails, which is all that a reader needs."""
    tests: list[_ProductTest] = []
    for test in _product_tests(measure, table):
        if test.holds == FALSE:
            tests = [test]
            break
        tests.append(test)
    holds = both(*dict.fromkeys(test.holds for test in tests))
    if not wants_steps:
        return table.worked(holds)
    shown = tests if _are_few_events(measure) and len(tests) < 2**_MOST_EVENTS else tests[:1]
    scope = "" if shown is tests or len(tests) == 1 else f" for all {len(tests):,} combinations of values"
    verdict = _verdict(
        holds,
        f"They are {measure.name.replace('_', ' ')}, as the product is right{scope}.",
        "These differ, so they are not independent.",
    )
    chances = [chance for test in shown for chance in test.chances]
    last = rules.INDEPENDENCE_TEST.step(*(line for test in shown for line in test.lines(table)), verdict)
    return table.worked(holds, (*_steps_to(table, chances), last))


def _all_happen(*places: int) -> tuple[Cells, Cells]:
    return dict.fromkeys(places, True), {}


def _overlap(measure: Measure, table: Distribution, wants_steps: bool) -> Worked:
    """Whether no two events can happen together and, for a partition, whether one must."""
    are_exclusive = _equal(table.chance(lambda *row: sum(row) > 1), 0)
    is_partition = measure.name == "partition"
    holds = _equal(table.chance(lambda *row: sum(row) != 1), 0) if is_partition else are_exclusive
    if not wants_steps:
        return table.worked(holds)
    steps = _exclusion_steps(table, are_exclusive)
    if is_partition and are_exclusive == TRUE:
        each = [_all_happen(place) for place in range(len(table.terms))]
        name = name_of(probability(either(*table.terms), table.given))
        total = Equation(name, maths.plus(*(_known(table, *chance) for chance in each)))
        verdict = _verdict(
            holds, "Their chances add up to 1, so exactly one happens.", "Their chances do not add up to 1."
        )
        steps += (
            *(s for s in _steps_to(table, each) if s not in steps),
            rules.PARTITION_TEST.step(total, verdict),
        )
    return table.worked(holds, steps)


def _exclusion_steps(table: Distribution, holds: Term) -> tuple[Step, ...]:
    verdict = _verdict(
        holds, "No two can happen together.", "These can happen together, so they are not exclusive."
    )
    places = range(len(table.terms))
    if holds == FALSE:
        row = next(row for row in table.chances if row.count(True) > 1)
        pairs = [tuple(place for place in places if row[place])[:2]]
    elif len(places) <= _MOST_EVENTS:
        pairs = list(combinations(places, 2))
    else:
        return (*table.shown(), rules.EXCLUSION_TEST.step(verdict))
    return (*_steps_to(table, [_all_happen(*pair) for pair in pairs]), rules.EXCLUSION_TEST.step(verdict))


def _certainty(table: Distribution, wants_steps: bool) -> Worked:
    holds = _equal(table.chance(lambda happens: not happens), 0)
    if not wants_steps:
        return table.worked(holds)
    verdict = _verdict(
        holds, "Its probability is 1, so it surely holds.", "Its probability is below 1, so it can fail."
    )
    return table.worked(holds, (*_steps_to(table, [_all_happen(0)]), rules.CERTAINTY_TEST.step(verdict)))

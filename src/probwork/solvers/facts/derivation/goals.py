"""What a question asks to be found, and the last lines of its working."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice, pairwise, permutations, product

from probwork import exact
from probwork.answers import Chain, Entries, Equation, Line, Note, Several, Step
from probwork.answers.maths import Known, Math, Num
from probwork.base.errors import listing
from probwork.exact import Number
from probwork.exact.lazy import sympy
from probwork.model.describe import describe
from probwork.model.kinds import NUMBER
from probwork.model.terms import Apply, Measure, Term, both, conjuncts, const, equals, negation, probability
from probwork.model.values import Value
from probwork.solvers.facts.derivation import search_limits
from probwork.solvers.facts.derivation.algebra import Solution, value_at
from probwork.solvers.facts.derivation.events import opposite
from probwork.solvers.facts.derivation.independence import outcomes_of, strata_of
from probwork.solvers.facts.derivation.naming import filled
from probwork.solvers.facts.derivation.relations import Quantity
from probwork.solvers.facts.derivation.stated import Stated, items_of
from probwork.solvers.facts.derivation.writeup import Writeup, putting_in
from probwork.steps import rules
from probwork.steps.rules import Rule
from probwork.steps.terms import name_of

_SIGNS = {"=": (0,), "<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1)}
_TESTS = {
    "independent": rules.INDEPENDENCE_TEST,
    "exclusive": rules.EXCLUSION_TEST,
    "partition": rules.PARTITION_TEST,
}
_TESTS["pairwise_independent"] = _TESTS["independent"]


@dataclass
class Goal(ABC):
    """Some numbers to work out, which should bear out the solver."""

    stated: Stated
    terms: Sequence[Term]

    def __post_init__(self) -> None:
        measures = (measure for term in self.terms for measure in term.measures)
        self.quantities: list[Quantity] = list(dict.fromkeys(map(self.stated.names.quantity, measures)))

    @property
    def kept(self) -> set[sympy.Symbol]:
        """The unknowns that the answer is a formula in."""
        return set()

    def formulas(self, writeup: Writeup) -> list[Math]:
        return [worded(writeup, term) for term in self.terms]

    def numbers(self, writeup: Writeup) -> list[Number]:
        return [formula.value for formula in self.formulas(writeup)]

    @abstractmethod
    def is_met(self, cases: list[list[Number]]) -> bool:
        """Whether the numbers give the solver's answer. There is a case for each solution of the unknowns."""

    @abstractmethod
    def finish(self, writeup: Writeup) -> None:
        """Write the last lines."""

    def finish_each(self, writeup: Writeup, solutions: Sequence[Solution]) -> None:
        for formula in self.formulas(writeup):
            number = exact.simplest(formula.value)
            if exact.has_unknowns(number) and (not isinstance(formula, Num) or not number.is_Symbol):
                for each in solutions:
                    line = Chain((formula, Num(number), Num(value_at(number, each))), remark=_case(each))
                    writeup.write(rules.SUBSTITUTE, [line])


def _case(solution: Solution) -> str:
    return "if " + listing(f"{x} = {exact.spell(value)}" for x, value in solution.items())


def worded(writeup: Writeup, term: Term) -> Math:
    """Arithmetic on measures in the words of the question, with the numbers that are in the write-up."""

    def shown(measure: Measure) -> Math:
        worth = writeup.worths.get(writeup.stated.names.quantity(measure))
        return name_of(measure) if worth is None else Known(name_of(measure), worth)

    return filled(term, shown)


def _difference(left: Number, right: Number) -> int | None:
    """The sign of left − right, if it does not depend on any unknown."""
    gap = exact.simplest(left - right) if left != right else 0
    return None if exact.unknowns_in(gap) else exact.sign(gap)


@dataclass
class Values(Goal):
    """Each term has one of the values listed for it, and takes every one of them."""

    wanted: Sequence[Sequence[Number]]

    @property
    def kept(self) -> set[sympy.Symbol]:
        return {x for values in self.wanted for value in values for x in exact.unknowns_in(value)}

    def is_met(self, cases: list[list[Number]]) -> bool:
        return all(
            all(any(_difference(one, other) == 0 for other in others) for one in ones)
            for found, wanted in zip(zip(*cases, strict=True), self.wanted, strict=True)
            for ones, others in ((found, wanted), (wanted, found))
        )

    def finish(self, writeup: Writeup) -> None:
        for term, formula in zip(self.terms, self.formulas(writeup), strict=True):
            if isinstance(term, Measure):
                self._restate(writeup, term)
                continue
            number = exact.simplest(formula.value)
            if term.measures:
                writeup.write(rules.ARITHMETIC, [writeup.worked(formula, number)])
            if (solved := value_at(formula.value, writeup.solution)) != number and not isinstance(
                formula.value, sympy.Symbol
            ):
                writeup.write(
                    putting_in(writeup.solution, formula.value), [Chain((Num(number), Num(solved)))]
                )

    def _restate(self, writeup: Writeup, measure: Measure) -> None:
        """Say so if the question is a fact, or was worked out under another name."""
        quantity = self.stated.names.quantity(measure)
        known, name = writeup.shown(quantity), self.stated.names.name(quantity)
        if not writeup.steps or (name != name_of(measure) and "…" not in self.stated.names.text(quantity)):
            writeup.write(
                rules.GIVEN,
                [
                    Equation(name_of(measure), known),
                ],
            )


@dataclass
class Comparisons(Goal):
    """The terms in pairs, each with the signs that its difference may have."""

    signs: Sequence[Sequence[int]]
    rule: Rule

    def is_met(self, cases: list[list[Number]]) -> bool:
        pairs = (zip(case[::2], case[1::2], self.signs, strict=True) for case in cases)
        return all(_difference(left, right) in signs for case in pairs for left, right, signs in case)

    def finish(self, writeup: Writeup) -> None:
        sides, lines = self.formulas(writeup), list[Line]()
        for pair in zip(sides[::2], sides[1::2], strict=True):
            values = [value_at(side.value, writeup.solution) for side in pair]
            found = _difference(*values)
            unequal = ("<" if found == -1 else ">") if self.rule is rules.COMPARISON else "≠"
            lines += [
                writeup.worked(side, value)
                for side, value in zip(pair, values, strict=True)
                if not isinstance(side, Num) or exact.unknowns_in(side.number)
            ]
            if found != 0 and not any(isinstance(side, Num) for side in pair):
                numbers = (
                    writeup.worked(side, value).sides[-1] for side, value in zip(pair, values, strict=True)
                )
                lines.append(Chain(tuple(numbers), unequal))
            elif found != 0 or not any(isinstance(side, Num) for side in pair):
                lines.append(Chain(pair, "=" if found == 0 else unequal))
        writeup.write(self.rule, dict.fromkeys(lines))


def goals(stated: Stated, term: Term, value: Value | Several) -> list[Goal]:
    """Each of these would show that the question has this answer."""
    if isinstance(value, bool):
        return _verdicts(stated, term, value)
    if isinstance(value, Entries) and isinstance(term, Measure):
        rows = [probability(equals(term.operands[0], outcome), term.given) for outcome, _ in value.rows]
        return [Values(stated, rows, [[chance] for _, chance in value.rows])]
    wanted = value.values if isinstance(value, Several) else (value,)
    numbers = [each for each in wanted if exact.is_number(each)]
    return [Values(stated, [term], [numbers])] if term.kind.number and len(numbers) == len(wanted) else []


def _verdicts(stated: Stated, claim: Term, holds: bool) -> list[Goal]:
    """A claim holds if every test of it does, and one failure is enough to refute it."""
    if isinstance(claim, Apply) and claim.operation == "not":
        return _verdicts(stated, claim.operands[0], not holds)
    if isinstance(claim, Apply) and claim.operation == "or" and holds:
        return [goal for operand in claim.operands for goal in _verdicts(stated, operand, holds)]
    rule = _TESTS.get(claim.name, rules.COMPARISON) if isinstance(claim, Measure) else rules.COMPARISON
    by_condition = list(_conditional_tests(stated, claim, holds))
    by_covariance = [] if holds else _covariance_test(stated, claim)
    return [*by_condition, *_by_tests(stated, claim, holds, rule), *by_covariance]


def _covariance_test(stated: Stated, claim: Term) -> list[Goal]:
    """Independent variables would have a covariance of 0."""
    match claim:
        case Measure("independent", (x, y), given, ()) if x.kind.number and y.kind.number:
            tested = (Measure(name, (x, y), given, kind=NUMBER) for name in ("Cov", "Corr"))
            return [
                Comparisons(stated, (each, const(0)), [(-1, 1)], rules.COVARIANCE_TEST) for each in tested
            ]
    return []


def _conditional_tests(stated: Stated, claim: Term, holds: bool) -> Iterator[Goal]:
    """If the facts state P(A | B), independence is tested by comparing it with P(A), or with P(A | not B)."""
    if not (isinstance(claim, Measure) and claim.name == "independent" and len(claim.operands) == 2):
        return
    if claim.across or not all(map(stated.vocabulary.is_event, claim.operands)):
        return
    rule = rules.INDEPENDENCE_TEST.titled(
        "Test for independence: knowing one must not change the other's chance"
    )
    for event, other in permutations(claim.operands):
        when, otherwise = (probability(event, both(case, claim.given)) for case in (other, negation(other)))
        is_stated = {m: stated.names.plain(m) in stated.outline.values for m in (when, otherwise)}
        pairs = [(when, otherwise)] if all(is_stated.values()) else []
        pairs += [(measure, probability(event, claim.given)) for measure in is_stated if is_stated[measure]]
        yield from (Comparisons(stated, pair, [(0,) if holds else (-1, 1)], rule) for pair in pairs)


def _by_tests(stated: Stated, claim: Term, holds: bool, rule: Rule) -> list[Goal]:
    tests = list(
        islice((test for part in conjuncts(claim) for test in _tests(stated, part)), search_limits.CASES)
    )
    if not holds:
        return [
            Comparisons(stated, test.parts, [[sign for sign in (-1, 0, 1) if sign not in signs]], rule)
            for test in tests
            if (signs := _signs(test))
        ]
    if not 0 < len(tests) < search_limits.CASES or not all(map(_signs, tests)):
        return []
    return [
        Comparisons(stated, [side for test in tests for side in test.parts], list(map(_signs, tests)), rule)
    ]


def _signs(test: Term) -> tuple[int, ...]:
    is_numeric = isinstance(test, Apply) and all(side.kind.number for side in test.operands)
    return _SIGNS.get(getattr(test, "operation", ""), ()) if is_numeric else ()


def _tests(stated: Stated, claim: Term) -> Iterator[Term]:
    """Comparisons of numbers that together say the same as a claim."""
    match claim:
        case Measure(name="independent" | "pairwise_independent"):
            yield from _product_tests(stated, claim)
        case Measure("surely", (event,), given):
            failure = stated.phrases.term(opposite(stated.vocabulary.event(event)))
            yield Apply("=", (probability(failure, given), const(0)))
        case Measure("exclusive" | "partition" as name, members, given):
            yield from (
                Apply("=", (probability(both(*two), given), const(0))) for two in combinations(members, 2)
            )
            if name == "partition":
                chances = tuple(probability(member, given) for member in members)
                yield Apply("=", (Apply("+", chances, kind=NUMBER), const(1)))
        case Apply("proportional", (left, right)):
            for (a, c), (b, d) in pairwise(zip(items_of(left), items_of(right), strict=True)):
                yield Apply("=", (Apply("/", (a, b), kind=NUMBER), Apply("/", (c, d), kind=NUMBER)))
        case _:
            yield claim


def _product_tests(stated: Stated, claim: Measure) -> Iterator[Term]:
    vocabulary = stated.vocabulary
    # What holds for all the outcomes but the last holds for that one too.
    outcomes = [
        [vocabulary.phrases.term(e) for e in outcomes_of(vocabulary, term)[:-1]] for term in claim.operands
    ]
    if not all(outcomes):
        yield claim
    for size in range(2, (2 if claim.name == "pairwise_independent" else len(outcomes)) + 1):
        for members in combinations(outcomes, size):
            for stratum, chosen in product(strata_of(vocabulary, claim), product(*members)):
                given = vocabulary.phrases.term(stratum)
                factors = tuple(probability(event, given) for event in chosen)
                yield Apply("=", (probability(both(*chosen), given), Apply("*", factors, kind=NUMBER)))


def stated_independence(stated: Stated, claim: Term) -> tuple[Step, ...]:
    """The working for an independence that is part of a stated one."""
    if not isinstance(claim, Measure) or "independent" not in claim.name:
        return ()
    vocabulary = stated.vocabulary
    outcomes = [outcomes_of(vocabulary, term) for term in claim.operands]
    strata = set(strata_of(vocabulary, claim))
    for independence in stated.independences:
        if strata and strata <= set(independence.strata) and independence.splits(outcomes):
            reason = Note(f"This follows from the fact `{describe(independence.measure)}`.")
            return (rules.INDEPENDENCE.step(reason),)
    return ()

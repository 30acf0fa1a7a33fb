"""The cases of a program: one for each finite outcome and each way that its comparisons can go."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cmp_to_key, partial
from typing import TypeVar

import sympy
from sympy import S

from probwork import exact, experiments, limits
from probwork.builtins import Trait, names_with
from probwork.distributions.calculus.regions import (
    ANY,
    AT_LEAST,
    AT_MOST,
    EVERYWHERE,
    NEGATIVE,
    POSITIVE,
    SIGNS,
    ZERO,
    Condition,
    Region,
    Signs,
)
from probwork.distributions.calculus.symbols import (
    Expr,
    Result,
    is_continuous,
    is_endless,
    is_whole,
    result,
    results_in,
)
from probwork.distributions.laws import FAMILIES, POOLS, broken
from probwork.distributions.laws.continuous import Density, Flat
from probwork.distributions.laws.law import Law, Need
from probwork.distributions.mass import Mass, Point
from probwork.distributions.reading.as_symbols import (
    Lifted,
    Source,
    Weight,
    cannot_use,
    is_symbolic,
)
from probwork.distributions.reading.kinks import Piece, kink_factor, tie
from probwork.errors import ProbworkError, located
from probwork.model.describe import describe
from probwork.model.evaluate import Outcome, evaluate
from probwork.model.operations import OPERATIONS
from probwork.model.terms import Apply, Const, If, Term, const, negation, separate, unknowns_in
from probwork.model.values import Value, as_list, spell

Way = TypeVar("Way")
_PASSING = names_with(Trait.FORMULA | Trait.TALLY) | {"not", "implies"}


@dataclass(frozen=True)
class Case:
    # The finite outcome in the user's words, and its probability where that is free of results.
    label: str
    chance: Expr
    mass: Mass
    values: tuple[Value, ...]
    # Where a parameter would be out of range, with the error if that has any probability.
    risks: tuple[tuple[Mass, ProbworkError], ...]
    # The continuous equations that hold in it.
    equations: tuple[Apply, ...] = ()


def cases(lifted: Lifted, known: Region) -> Iterator[Case]:
    """The cases in which the first term holds, with the values of the others."""
    terms = [*lifted.terms]
    for event in lifted.events:
        terms += [
            event.guard,
            *((event.term,) if isinstance(event, Weight) else event.parameters + event.pool),
        ]
    leaves = separate(tuple(terms), lambda term: not is_symbolic(term) and not _is_switch(term))
    table = experiments.joint(lifted.finite_model, leaves) if leaves else {(): 1}
    walked = 0
    for row, chance in table.items():
        outcome = dict(zip(leaves, row, strict=True))
        waiting: list[list[int]] = [[]]
        while waiting:
            limits.REGIONS.check(walked := walked + 1, "This question")
            path = _Path(outcome, waiting.pop(), waiting, Mass(exact.to_sympy(chance), known))
            if case := path.case(lifted):
                yield case


def _is_switch(term: Term) -> bool:
    """Whether it chooses between constants, so that its condition names the cases better than its value does."""
    return isinstance(term, If) and isinstance(term.then, Const) and isinstance(term.otherwise, Const)


def _label(outcome: Outcome) -> str:
    words = (
        describe(leaf if value else negation(leaf))
        if isinstance(value, bool)
        else f"{describe(leaf)} = {spell(value)}"
        for leaf, value in outcome.items()
        if leaf in leaf.variables or not all(variable in outcome for variable in leaf.variables)
    )
    return ", ".join(dict.fromkeys(words))


class _DeadEnd(Exception):
    """A path on which no result can lie."""


@dataclass
class _Path:
    """One walk through the terms. It follows its `choices`, and leaves the ways not taken in `waiting`."""

    outcome: Outcome
    choices: list[int]
    waiting: list[list[int]]
    mass: Mass
    made: int = 0
    is_insisting: bool = False
    equations: list[Apply] = field(default_factory=list)
    # How many of the last points are there only to be taken away.
    denied: int = 0
    risks: list[tuple[Mass, ProbworkError]] = field(default_factory=list)
    # A list of random length may be empty. That is a fault only where its largest, say, is read.
    faults_on_reading: dict[Expr, tuple[Condition, ProbworkError]] = field(default_factory=dict)

    def case(self, lifted: Lifted) -> Case | None:
        try:
            weights = self._carry_out(lifted.events)
            is_wanted = self._insist(lifted.terms[0])
            values = tuple(map(self.value, lifted.terms[1:])) if is_wanted else ()
        except _DeadEnd:
            return None
        if not is_wanted:
            return None
        sign, chance = self.mass.sign, self.mass.weight.xreplace(weights)
        mass = replace(self.mass, weight=sign * chance)
        return Case(_label(self.outcome), chance, mass, values, tuple(self.risks), tuple(self.equations))

    def _insist(self, event: Term) -> bool:
        """Whether a condition holds. A comparison's other ways are of no use, so they are not kept."""
        if not (isinstance(event, Apply) and event.operation in (*SIGNS, "and") and is_symbolic(event)):
            return bool(self.value(event))
        if event.operation == "and":
            return all(map(self._insist, event.operands))
        sides = [self.value(side) for side in event.operands]
        self.is_insisting = True
        holds = self._apply(event, sides)
        self.is_insisting = False
        return bool(holds)

    def _carry_out(self, events: list[Source | Weight]) -> dict[Expr, Expr]:
        weights = {}
        for event in events:
            happens = self.value(event.guard)
            if isinstance(event, Weight):
                # A trial that is not reached is never read, so any chance serves.
                weights[event.stand_in] = self._weight(event) if happens else S.Half
            elif happens:
                with located(event.trial.span):
                    self._draw(event)
        return weights

    def _weight(self, event: Weight) -> Expr:
        weight = self._number(event.term)
        what = (
            "a chance, and must lie between 0 and 1" if event.is_chance else "a count, and cannot be negative"
        )
        error = ProbworkError(f"`{describe(event.term)}` is {what}. Here it may not.", event.term.span)
        for formula in [weight, 1 - weight][: 1 + event.is_chance]:
            self._forbid(Condition(formula, NEGATIVE), error)
        return weight

    def _draw(self, source: Source) -> None:
        name, x = source.family.name, source.symbol
        if name == "density":
            low, high = map(self._number, source.parameters[1:])
            self.mass = self.mass.with_law(x, Density(sympy.Lambda(x, S.One), low, high))
        parameters = [self._number(parameter) for parameter in source.parameters]
        for need in FAMILIES[name].needs:
            self._check(name, need, parameters)
        if name == "density":
            error = ProbworkError(
                "A density cannot be negative, and this one is in places.", source.trial.span
            )
            # Where its range has unknowns, facts see to its sign.
            if not self.mass.unknowns_of(x):
                self._forbid(Condition(parameters[0], NEGATIVE), error)
            parameters[0] = sympy.Lambda(x, parameters[0])
        law: Law = FAMILIES[name].law(*parameters)
        if source.pool:
            count, place = self._count(source.pool[0]), map(self._number, source.pool[1:])
            law = POOLS[source.trial.name](count, law, *place)
            if source.trial.name != "sum":
                if not results_in(count):
                    known = self.mass.known.meet([Condition(count - 1, AT_LEAST)])
                    self.mass = replace(self.mass, known=known or self.mass.known)
                message = f"This list may be empty, and then it has no {source.trial.name}."
                error = ProbworkError(
                    message, source.trial.span, "Say what happens then, with `if … then … else`."
                )
                self.faults_on_reading[x] = Condition(count, ZERO), error
        self.mass = self.mass.with_law(x, law)

    def _check(self, name: str, need: Need, parameters: list[Expr]) -> None:
        value, bound = parameters[need.place], need.bound if need.other is None else parameters[need.other]
        if need.sign == "whole":
            if not is_whole(value) and (results_in(value) or not value.free_symbols):
                raise broken(name, need, value)
        elif not (
            is_endless(value) or is_endless(bound) or self.mass.known.signs(value - bound) <= SIGNS[need.sign]
        ):
            self._forbid(Condition(value - bound, ANY - SIGNS[need.sign]), broken(name, need, value))

    def _count(self, term: Term) -> Expr:
        count = self._number(term)
        if not count.free_symbols:
            exact.whole(count, "The number of trials", 1 if not term.is_random else 0)
        elif not is_whole(count) and results_in(count):
            raise ProbworkError("The number of trials must be a whole number.", term.span)
        return count

    def _forbid(self, condition: Condition, error: ProbworkError, has_facts: bool = True) -> None:
        """Note a fault that must have probability 0, unless facts see to what it requires of unknowns."""
        formula, signs = condition
        if not formula.free_symbols and exact.sign(formula) in signs:
            raise error
        if 0 in signs and is_continuous(formula):
            # It is 0 with a probability only through a factor that is a count, as in N × X.
            for factor in sympy.Mul.make_args(sympy.factor_terms(formula)):
                if not is_continuous(factor):
                    self._forbid(Condition(factor, ZERO), error)
            signs -= ZERO
        is_ours = results_in(formula) and not (has_facts and formula.free_symbols - set(results_in(formula)))
        if (
            is_ours
            and signs
            and (mass := replace(self.mass, weight=S.One).where([Condition(formula, signs)]))
        ):
            self.risks.append((mass, error))

    def value(self, term: Term) -> Value:
        if term in self.outcome:
            return self.outcome[term]
        if isinstance(term, If):
            return self.value(term.then if self.value(term.condition) else term.otherwise)
        if not isinstance(term, Apply):
            for x in self.faults_on_reading:
                if x in term.unknowns:
                    self._forbid(*self.faults_on_reading[x])
            return evaluate(term)
        if term.operation in ("and", "or"):
            return (all if term.operation == "and" else any)(map(self.value, term.operands))
        return exact.tidy(self._apply(term, [self.value(operand) for operand in term.operands]))

    def _apply(self, term: Apply, operands: list[Value]) -> Value:
        with located(term.span):
            if term.operation in names_with(Trait.FALLIBLE) and is_symbolic(term):
                self._check_domain(term, *map(exact.to_sympy, operands))
            is_tie = term.operation == "=" and is_symbolic(term) and tie(self.mass.region) is not None
            if not is_tie and (not unknowns_in(tuple(operands)) or _passes(term.operation, operands)):
                return OPERATIONS[term.operation](*operands)
            return self._decide(term, *operands)

    def _check_domain(self, term: Apply, first: Expr, second: Expr = S.Half) -> None:
        if term.operation == "/" or (term.operation == "^" and second.is_negative):
            zero = second if term.operation == "/" else first
            error = ProbworkError(f"`{describe(term)}` may divide by zero.", term.span)
            self._forbid(Condition(zero, ZERO), error)
        if term.operation in ("sqrt", "log") or (term.operation == "^" and not is_whole(second)):
            error = ProbworkError(
                f"`{describe(term)}` has no value for some results.",
                term.span,
                "Say what happens then, with `if … then … else`.",
            )
            outside = Condition(first, AT_MOST if term.operation == "log" else NEGATIVE)
            self._forbid(outside, error, has_facts=False)

    def _number(self, term: Term) -> Expr:
        return exact.to_sympy(OPERATIONS["number"](self.value(term)))

    def _decide(self, term: Apply, first: Value, second: Value = None) -> Value:
        match term.operation:
            case "=":
                return self._equal(term, first, second)
            case "<" | "<=" | ">" | ">=" if exact.is_number(first) and exact.is_number(second):
                return self._holds(first - second, SIGNS[term.operation])
            case "in":
                return self._member(term, first, as_list(second))
            case "abs":
                return first if self._holds(first, AT_LEAST) else -first
            case "floor" | "ceil":
                return self._floor(first) if term.operation == "floor" else -self._floor(-first)
            case "round" if second is None or type(second) is int:
                return self._rounded(first, exact.to_sympy(exact.power(10, second or 0)))
            case "mod" if not unknowns_in(second):
                return first - second * self._floor(exact.divide(first, second))
            case "even" | "odd" if not is_continuous(first):
                return self._equal(term, first - 2 * self._floor(first / 2), int(term.operation == "odd"))
            case "min" | "max":
                return self._extreme(NEGATIVE if term.operation == "min" else POSITIVE, as_list(first))
            case "sort" | "highest" | "lowest":
                return self._ranked(term.operation, as_list(first), second)
        raise cannot_use(term)

    def _rounded(self, formula: Expr, scale: Expr) -> Expr:
        side = 1 if self._holds(formula, AT_LEAST) else -1
        return side * self._floor(side * formula * scale + S.Half) / scale

    def _extreme(self, side: Signs, items: tuple[Value, ...]) -> Value:
        """The item that lies to this side of all the others. A tie goes to the first."""
        numbers = list(dict.fromkeys(map(exact.to_sympy, items)))

        def contests(place: int) -> Iterator[Condition]:
            for rank, other in enumerate(numbers):
                yield Condition(numbers[place] - other, side if rank < place else side | ZERO)

        return self._choose([(item, self.mass.where(contests(place))) for place, item in enumerate(numbers)])

    def _ranked(self, operation: str, items: tuple[Value, ...], k: Value) -> Value:
        def order(first: Value, second: Value) -> int:
            return -1 if self._holds(first - second, NEGATIVE) else 1

        ranked = tuple(sorted(items, key=cmp_to_key(order)))
        if operation == "sort":
            return ranked
        return tuple(ranked[place] for place in OPERATIONS[operation](tuple(range(len(items))), k))

    def _member(self, term: Apply, item: Value, members: tuple[Value, ...]) -> bool:
        if members and all(type(member) is int for member in members) and exact.to_sympy(item).is_integer:
            first, last = min(members), max(members)
            if len(set(members)) == last - first + 1:
                return self._holds(item - first, AT_LEAST) and self._holds(last - item, AT_LEAST)
        return any(self._equal(term, item, member) for member in members)

    def _equal(self, term: Apply, left: Value, right: Value) -> bool:
        if isinstance(left, tuple) and isinstance(right, tuple):
            return len(left) == len(right) and all(map(partial(self._equal, term), left, right))
        if not (exact.is_number(left) and exact.is_number(right)):
            return bool(OPERATIONS["="](left, right))
        gap = exact.to_sympy(exact.tidy(left - right))
        pieces = partial(self._pieces, term, left, right)
        if is_continuous(gap):
            factor = kink_factor(gap, self.mass, pieces)
            return self._at_point(term, Point(gap, S.One if factor is None else factor))
        if gap == 0 and (edge := tie(self.mass.region)) and (factor := kink_factor(edge, self.mass, pieces)):
            return self._at_point(term, Point(edge, factor))
        ways = [
            (signs == ZERO, self.mass.where([Condition(gap, signs)])) for signs in (ZERO, NEGATIVE, POSITIVE)
        ]
        return self._choose(ways)

    def _at_point(self, term: Apply, point: Point) -> bool:
        points = self.mass.points
        if any(other.gap in (point.gap, -point.gap) for other in points):
            return True
        held = len(points) - self.denied
        # The first equation sets the scale of any that says the same, so those that hold come first.
        at = replace(self.mass, points=(*points[:held], point, *points[held:]))
        # Not being at a point is being anywhere, less being at it.
        less = replace(self.mass, points=(*points, point), sign=-self.mass.sign)
        holds = self._choose([(True, at), (False, self.mass), (False, less)])
        self.denied += self.mass is less
        self.equations += [term] if holds else []
        return holds

    def _pieces(self, term: Apply, left: Value, right: Value) -> list[Piece]:
        """The gap of an equation on every path through its two sides, whatever has been chosen so far."""
        if term.operation == "in":
            term = Apply("=", (term.operands[0], const(right)))
        pieces, waiting = list[Piece](), list[list[int]]([[]])
        while waiting:
            path = _Path(self.outcome, waiting.pop(), waiting, replace(self.mass, region=EVERYWHERE))
            with suppress(_DeadEnd):
                sides = [path.value(side) for side in term.operands]
                if not all(map(exact.is_number, sides)):
                    return [Piece(exact.to_sympy(left - right), EVERYWHERE)]
                pieces.append(Piece(exact.to_sympy(sides[0] - sides[1]), path.mass.region))
        return pieces

    def _holds(self, formula: Value, signs: Signs) -> bool:
        gap = exact.to_sympy(exact.tidy(formula))
        return self._choose(
            [(way == signs, self.mass.where([Condition(gap, way)])) for way in (signs, ANY - signs)]
        )

    def _choose(self, ways: list[tuple[Way, Mass | None]]) -> Way:
        open_ways = [
            (holds, mass) for holds, mass in ways if mass is not None and (holds or not self.is_insisting)
        ]
        if not open_ways:
            raise _DeadEnd
        if self.made == len(self.choices):
            self.waiting += [[*self.choices, other] for other in reversed(range(1, len(open_ways)))]
            self.choices.append(0)
        holds, self.mass = open_ways[self.choices[self.made]]
        self.made += 1
        return holds

    def _floor(self, formula: Expr) -> Expr:
        """The whole part, as a new variable that lies within 1 below the formula."""
        if not results_in(formula):
            return OPERATIONS["floor"](formula)
        if formula.is_integer:
            return formula
        whole = result(f"floor({exact.spell(formula)})", discrete=True)
        if whole not in self.mass.laws:
            within = [Condition(formula - whole, AT_LEAST), Condition(formula - whole - 1, NEGATIVE)]
            self._choose([(True, self.mass.with_law(whole, Flat()).where(within))])
        return whole


def _passes(operation: str, operands: list[Value]) -> bool:
    """Whether the operation gives the right value with results left as symbols."""
    has_result = any(
        isinstance(symbol, Result) for symbol in unknowns_in(tuple(operands[operation == "index" :]))
    )
    return (operation in _PASSING and not (operation == "index" and has_result)) or (
        not has_result and operation not in SIGNS
    )

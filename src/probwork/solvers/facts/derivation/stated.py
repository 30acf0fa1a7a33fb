"""The facts as relations between quantities."""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

from probwork import exact
from probwork.answers import maths
from probwork.answers.maths import Num
from probwork.measures.solver import Solver
from probwork.model.kinds import NUMBER
from probwork.model.model import Model
from probwork.model.terms import TRUE, Apply, Const, Measure, Term, Variable, conjuncts, const
from probwork.model.values import as_list, as_number
from probwork.solvers.facts.derivation import events, search_limits
from probwork.solvers.facts.derivation.events import ALWAYS, NEVER, Event, Form
from probwork.solvers.facts.derivation.independence import Independence
from probwork.solvers.facts.derivation.naming import Names, formula_of
from probwork.solvers.facts.derivation.outline import Outline
from probwork.solvers.facts.derivation.relations import (
    AS_TYPED,
    GIVEN,
    INDEPENDENCE,
    TOTAL_OF_ONE,
    CostedRule,
    Relation,
    chance,
    equal,
    fixed,
)
from probwork.solvers.facts.derivation.vocabulary import Vocabulary
from probwork.steps import rules
from probwork.steps.shorten import long_list

_EQUATION = CostedRule(rules.STATED_EQUATION, 3)
_EXCLUSIVE = CostedRule(rules.EXCLUSIVE, 2)
_INSIDE = CostedRule(rules.IMPLICATION, 2)
_RATIO = CostedRule(rules.RATIO, 3)


class Stated:
    def __init__(self, model: Model, chances: Solver) -> None:
        self.vocabulary = Vocabulary(model, chances)
        self.phrases, self.names = self.vocabulary.phrases, Names(self.vocabulary)
        self.relations: list[Relation] = []
        self.independences: list[Independence] = []
        # Facts that give no equation, such as `0 < p < 1`. They can rule out a root.
        self.bounds: list[Term] = []
        self.outline = Outline(self.vocabulary)
        claims = [conjuncts(fact.term) for fact in model.facts]
        united = self._unite([claim for fact in claims for claim in fact])
        for fact in claims:
            self._read([claim for claim in fact if claim not in united])
        self.has_unknowns = any(fact.term.unknowns for fact in model.facts)
        for quantity in self.names.typed:
            if quantity.name != AS_TYPED:
                self.outline.mention(quantity)

    def _unite(self, claims: list[Term]) -> set[Term]:
        overlaps = [c for c in claims if isinstance(c, Measure) and c.name in ("partition", "exclusive")]
        overlaps.sort(key=lambda claim: (claim.name != "partition", -len(claim.operands)))
        return {c for c in overlaps if self.vocabulary.unite(c.operands, c.name == "partition")}

    def _read(self, claims: list[Term]) -> None:
        chains: list[list[Term]] = []
        for claim in claims:
            match claim:
                case Apply("=", (left, right)) if left.kind.number and right.kind.number:
                    if chains and chains[-1][-1] == left:
                        chains[-1].append(right)
                    else:
                        chains.append([left, right])
                case Apply("proportional", (left, right)):
                    self.relations += self._ratio(*sorted(map(items_of, (left, right)), key=_is_fixed))
                case Measure(name="independent" | "pairwise_independent"):
                    self.relations += self._independence(claim)
                case Measure(name="partition" | "exclusive" | "surely"):
                    self.relations += self._overlap(claim)
                case _:
                    self.bounds.append(claim)
        for chain in chains:
            self.relations += self._chain(chain)

    def _chain(self, sides: list[Term]) -> Iterator[Relation]:
        number = next((side for side in reversed(sides) if not side.measures), None)
        if number is None:
            yield from self._shares(sides, [const(1)] * len(sides))
            pairs = list(pairwise(sides))
        else:
            pairs = [(side, number) for side in sides if side is not number]
        for left, right in pairs:
            yield self._equation(*((right, left) if _is_plainer(right, left) else (left, right)))

    def _equation(self, left: Term, right: Term) -> Relation:
        both = (*left.measures, *right.measures)
        parts = [self.names.quantity(measure) for measure in both]
        if not isinstance(left, Measure):
            return Relation(_EQUATION, None, parts, formula_of(right, both), left=formula_of(left, both))
        if isinstance(right, Const):
            self.outline.values.setdefault(parts[0], as_number(right.value))
        return Relation(
            _EQUATION if right.measures else GIVEN, parts[0], parts[1:], formula_of(right, both[1:])
        )

    def _ratio(self, sides: Sequence[Term], shares: Sequence[Term]) -> Iterator[Relation]:
        if not _is_fixed(shares) or not all(isinstance(side, Measure) for side in sides):
            return
        yield from self._shares(sides, shares)
        listed = [
            (self.names.quantity(side.measures[0]), formula_of(share)())
            for side, share in zip(sides, shares, strict=True)
        ]
        for pair in pairwise(listed):
            (first, size), (second, next_size) = pair[::-1] if pair[0][1].value == 0 else pair
            multiple = maths.over(next_size, size) if size.value != 1 else next_size
            yield Relation(_RATIO, second, (first,), lambda part, by=multiple: maths.times(by, part))

    def _shares(self, sides: Sequence[Term], shares: Sequence[Term]) -> Iterator[Relation]:
        """If the sides are the chances of a whole partition, a ratio gives each of them outright."""
        quantities = [self.names.quantity(side) for side in sides if isinstance(side, Measure)]
        kinds = {(quantity.name, quantity.given) for quantity in quantities}
        if len(quantities) < len(sides) or kinds != {("P", quantities[0].given)}:
            return
        cases = [quantity.subject for quantity in quantities]
        if not all(case.form is Form.IS for case in cases) or sorted(events.cases_of(cases)) != sorted(cases):
            return
        sizes = [formula_of(share)() for share in shares]
        title = f"Exactly one of {self.vocabulary.phrases.listed(cases)} happens, "
        if len(set(shares)) == 1:
            rule = CostedRule(rules.EQUALLY_LIKELY.titled(title + "and they are equally likely"), 2)
            sizes, total = [Num(1)] * len(sizes), maths.plus(len(sizes))
        else:
            ratio = " : ".join(long_list([exact.spell(size.value) for size in sizes]))
            rule = CostedRule(rules.RATIO.titled(f"{title}in the ratio {ratio}"), 2)
            total = maths.plus(*sizes)
        for quantity, size in zip(quantities, sizes, strict=True):
            yield fixed(rule, quantity, maths.over(size, total))

    def _independence(self, claim: Measure) -> Iterator[Relation]:
        independence = Independence(self.vocabulary, claim)
        self.independences.append(independence)
        for stratum in independence.strata:
            self.outline.condition_on(stratum, independence.scope)
        if len(claim.operands) == 2 and all(map(self.vocabulary.is_event, claim.operands)):
            pair = [self.vocabulary.event(operand) for operand in claim.operands]
            for given in independence.strata:
                factors = [chance(event, given) for event in pair]
                if len(independence.groups(events.all_of(*pair).conjuncts)) != 2:
                    yield Relation(INDEPENDENCE, chance(events.all_of(*pair), given), factors, maths.times)
        elif len(claim.operands) == 2 and not claim.across and _are_combinations(claim.operands):
            covariance = self.names.plain(Measure("Cov", claim.operands, claim.given, kind=NUMBER))
            yield fixed(INDEPENDENCE, covariance, Num(0))

    def _overlap(self, claim: Measure) -> Iterator[Relation]:
        """What `exclusive`, `partition` or `implies` says of events that could not be made one variable."""
        members = [self.vocabulary.event(operand) for operand in claim.operands]
        if claim.given != TRUE or len(members) > search_limits.SHOWN:
            return
        if claim.name == "surely":
            yield from self._surely(claim.operands[0], members[0])
        for pair in combinations(members, 2):
            if (both := events.all_of(*pair)) != NEVER:
                self.outline.ruled_out.append(both)
                yield fixed(_EXCLUSIVE, chance(both), Num(0), "they cannot both happen")
        if claim.name == "partition":
            self.outline.partitions.append(members)
            yield total_of_one(members, ALWAYS)

    def _surely(self, term: Term, event: Event) -> Iterator[Relation]:
        self.outline.ruled_out.append(events.opposite(event))
        if not (isinstance(term, Apply) and term.operation == "implies"):
            yield fixed(GIVEN, chance(event), Num(1))
            return
        inner, outer = pair = [self.vocabulary.event(operand) for operand in term.operands]
        because = "{0} implies {1}"
        yield equal(_INSIDE, chance(events.all_of(*pair)), chance(inner), because, *pair)
        yield equal(_INSIDE, chance(events.any_of(*pair)), chance(outer), because, *pair)
        yield fixed(_INSIDE, chance(events.opposite(event)), Num(0), because, *pair)
        yield fixed(_INSIDE, chance(outer, inner), Num(1), because, *pair)


def total_of_one(cases: Sequence[Event], given: Event) -> Relation:
    return Relation(TOTAL_OF_ONE, None, [chance(case, given) for case in cases], lambda *_: Num(1))


def items_of(listed: Term) -> Sequence[Term]:
    return [const(value) for value in as_list(listed.value)] if isinstance(listed, Const) else listed.parts


def _are_combinations(terms: Sequence[Term]) -> bool:
    """Numbers such as 2X − Y and X + Y. The rules for moments see the independence of plain variables."""
    return all(term.kind.number for term in terms) and not all(isinstance(term, Variable) for term in terms)


def _is_fixed(items: Sequence[Term]) -> bool:
    return not any(item.measures for item in items)


def _is_plainer(side: Term, other: Term) -> bool:
    return isinstance(side, Measure) and not isinstance(other, Measure)

"""The rules of probability and counting. Each offers only the relations that the facts make promising."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations, starmap

from probwork.answers import maths
from probwork.answers.maths import Math, Num
from probwork.exact import Number
from probwork.measures.formulas import formula_of
from probwork.solvers.facts.derivation import events, formulas, search_limits
from probwork.solvers.facts.derivation.events import ALWAYS, NEVER, Event, Form
from probwork.solvers.facts.derivation.relations import (
    SOURCE,
    CostedRule,
    Quantity,
    Relation,
    chance,
    equal,
    fixed,
)
from probwork.solvers.facts.derivation.stated import Stated, total_of_one
from probwork.steps import rules
from probwork.steps.bayes import Hypothesis, Posterior

_SAME_EVENT = CostedRule(rules.SAME_EVENT, 1)
_IMPOSSIBLE = CostedRule(rules.IMPOSSIBLE, 1)
_INSIDE_NULL = CostedRule(rules.INSIDE_IMPOSSIBLE, 3, reversible=False)
_CERTAIN = CostedRule(rules.CERTAIN, 1)
_COMPLEMENT = CostedRule(rules.COMPLEMENT, 4, reversible=False)
_DE_MORGAN = CostedRule(rules.DE_MORGAN, 7, reversible=False)
_ADDITION = CostedRule(rules.ADDITION)
_EXCLUSIVE_ADDITION = CostedRule(rules.EXCLUSIVE_ADDITION)
_DIFFERENCE = CostedRule(rules.DIFFERENCE, reversible=False)
_CONDITIONAL = CostedRule(rules.CONDITIONAL)
_PRODUCT = CostedRule(rules.MULTIPLICATION, 9, reversible=False)
_TOTAL = CostedRule(rules.TOTAL_PROBABILITY)
_BAYES = CostedRule(rules.BAYES)
_BINOMIAL = CostedRule(rules.BINOMIAL, 20, reversible=False)
_FAVOURABLE = CostedRule(rules.FAVOURABLE_OVER_TOTAL, 8)
_ODDS = CostedRule(rules.ODDS, reversible=False)
_FROM_ODDS = CostedRule(rules.FROM_ODDS, reversible=False)


def same_event(stated: Stated, typed: Quantity) -> Iterator[Relation]:
    if (plain := stated.names.plain(typed.subject)) != typed:
        rivals = stated.vocabulary.rivals_in(typed.subject.parts)
        yield equal(_SAME_EVENT, typed, plain, "{0} and {1} exclude each other" if rivals else "", *rivals)


def from_source(stated: Stated, quantity: Quantity) -> Relation | None:
    """A probability that the experiment, the table or the network gives."""
    (name, event, given), vocabulary = quantity, stated.vocabulary
    if name != "P":
        return None
    if vocabulary.is_sourced(event.scope | given.scope):
        is_larger_side = event.values.bit_count() > 1 or event.values > event.others
        if event.form is Form.IS and event.others.bit_count() == 1 and is_larger_side:
            return _complement(stated, quantity)
    elif not (vocabulary.switches and vocabulary.switched(event, given)):
        return None
    return Relation(SOURCE, quantity, (), maths.plus)


def settled(quantity: Quantity) -> Relation | None:
    """What logic alone says."""
    name, event, given = quantity
    if given == NEVER or name == "odds":
        return None
    is_related = bool(event.scope & given.scope)
    if event == NEVER or (is_related and events.all_of(event, given) == NEVER):
        return fixed(_IMPOSSIBLE, quantity, Num(0), "these cannot happen together")
    if name == "P" and (event == ALWAYS or (is_related and events.all_of(event, given) == given)):
        return fixed(_CERTAIN, quantity, Num(1), "it cannot fail to happen")
    return None


def relations(stated: Stated, quantity: Quantity) -> Iterator[Relation]:
    name, event, given = quantity
    if name == "odds":
        yield from _odds(quantity)
        return
    if event != ALWAYS:
        yield _complement(stated, quantity)
    if given == ALWAYS or given in stated.outline.cases:
        for rule in (_regions, _addition, _difference, _splits):
            yield from rule(stated, quantity)
    if name == "n" and event != ALWAYS and stated.vocabulary.is_sourced(event.scope):
        yield from _favourable(stated, chance(event))
    if name == "P":
        for rule in (_bayes, _conditional, _product, _total, _binomial, _favourable, _zero):
            yield from rule(stated, quantity)
        for independence in stated.independences:
            yield from independence.relations(quantity)


def _like(quantity: Quantity, event: Event) -> Quantity:
    """The same kind of quantity, of another event."""
    return chance(event, quantity.given) if quantity.name == "P" else Quantity(quantity.name, event)


def _complement(stated: Stated, quantity: Quantity) -> Relation:
    name, event, given = quantity
    other = _like(quantity, events.opposite(event))
    is_turned = event.form in (Form.ALL, Form.ANY) and not _is_typed_as_negation(stated, event)
    rule = _DE_MORGAN if is_turned else _COMPLEMENT
    if event.form is Form.COUNT and _count_of_ways(event) <= _count_of_ways(events.opposite(event)):
        rule = rule._replace(cost=3 * _ADDITION.cost)
    if name == "n":
        return Relation(rule, quantity, (Quantity("n", ALWAYS), other), maths.minus)
    # A book turns each stated likelihood round first, sooner than the total that they lead to.
    if given != ALWAYS and other in stated.outline.values and event not in stated.outline.cases:
        rule = rule._replace(cost=1)
    return Relation(rule, quantity, (other,), rules.COMPLEMENT.formula)


def _is_typed_as_negation(stated: Stated, event: Event) -> bool:
    """`not (A or B)` is the complement of `A or B` at sight, and `A' and B'` only by De Morgan's law."""
    sides = event, events.opposite(event)
    return any(stated.phrases.is_typed(side) and stated.phrases.is_negation(side) for side in sides)


def _addition(stated: Stated, quantity: Quantity) -> Iterator[Relation]:
    event = quantity.subject
    for part in event.conjuncts if len(event.conjuncts) <= 4 else ():
        rest = events.without(event, [part])
        for pieces, are_exclusive in _alternatives(stated, part):
            cases = [case for piece in pieces if (case := events.all_of(rest, piece)) != NEVER]
            if are_exclusive or all(events.all_of(*pair) == NEVER for pair in combinations(cases, 2)):
                yield Relation(_EXCLUSIVE_ADDITION, quantity, [_like(quantity, c) for c in cases], maths.plus)
            elif len(cases) <= 4:
                yield _inclusion_exclusion(quantity, cases)


def _alternatives(stated: Stated, event: Event) -> Iterator[tuple[Sequence[Event], bool]]:
    """Lists of events whose union is this one, and whether they are sure to exclude each other."""
    if event.form is Form.ANY and len(event.parts) <= search_limits.CASES:
        yield event.parts, False
    elif event.form is Form.COUNT:
        if _count_of_ways(event) <= search_limits.WAYS:
            yield list(events.ways(event)), True
    elif event.form is Form.IS and (size := event.values.bit_count()) > 1:
        if size <= search_limits.SHOWN or event.others.bit_count() > 1:
            yield [events.narrowed(event, bit) for bit in events.bits(event.values)], True
        for inner in stated.outline.ranges.get(event.scope, ()):
            if inner.values & event.others == 0 and inner != event:
                yield (inner, events.narrowed(event, event.values & inner.others)), True


def _count_of_ways(event: Event) -> int:
    return sum(math.comb(len(event.parts), count) for count in events.counts_in(event))


def _inclusion_exclusion(quantity: Quantity, cases: Sequence[Event]) -> Relation:
    terms = [
        (1 if size % 2 else -1, _like(quantity, overlap))
        for size in range(1, len(cases) + 1)
        for chosen in combinations(cases, size)
        if (overlap := events.all_of(*chosen)) != NEVER
    ]
    return combination(_ADDITION, quantity, terms)


def combination(
    rule: CostedRule, quantity: Quantity, terms: Sequence[tuple[Number, Quantity]], constant: Number = 0
) -> Relation:
    """A quantity as a sum of multiples of others."""

    def formula(*shown: Math) -> Math:
        multiples = [(coefficient, part) for (coefficient, _), part in zip(terms, shown, strict=True)]
        return formulas.combination([*multiples, (constant, None)] if constant != 0 else multiples)

    return Relation(rule, quantity, [part for _, part in terms], formula)


def _difference(_: Stated, quantity: Quantity) -> Iterator[Relation]:
    event = quantity.subject
    for part in event.parts if event.form is Form.ALL and len(event.parts) <= 4 else ():
        rest = events.without(event, [part])
        taken = events.all_of(rest, events.opposite(part))
        rule = _DIFFERENCE._replace(cost=_DIFFERENCE.cost + 5 * len(part.parts))
        yield Relation(rule, quantity, (_like(quantity, rest), _like(quantity, taken)), maths.minus)


def _splits(stated: Stated, quantity: Quantity) -> Iterator[Relation]:
    """An event as the sum of its cells in a table that the facts have begun."""
    _, event, given = quantity
    scope = event.scope | given.scope
    if not event.is_cell or event == ALWAYS:
        return
    for table, cases in stated.outline.tables.items():
        if scope & ~table == 0 and table.bit_count() <= 4:
            for variable in events.bits(table & ~scope):
                cells = [
                    _like(quantity, events.all_of(event, case)) for case in cases if case.scope == variable
                ]
                yield Relation(_EXCLUSIVE_ADDITION, quantity, cells, maths.plus)


def _regions(stated: Stated, quantity: Quantity) -> Iterator[Relation]:
    """An event as the sum of the regions of a Venn diagram that make it up, if each of those is stated."""
    event = quantity.subject
    for regions in stated.outline.regions:
        if event.scope & ~regions[0].scope or all(
            _like(quantity, r) not in stated.outline.values for r in regions
        ):
            continue
        overlaps = {region: shared for region in regions if (shared := events.all_of(region, event)) != NEVER}
        parts = [_like(quantity, region) for region in overlaps]
        is_whole = all(region == shared for region, shared in overlaps.items())
        if is_whole and len(parts) > 2 and all(part in stated.outline.values for part in parts):
            yield Relation(_EXCLUSIVE_ADDITION, quantity, parts, maths.plus)


def whole(stated: Stated, quantity: Quantity) -> Iterator[Relation]:
    """The values of the event's variable make up the whole."""
    name, event, given = quantity
    choice = stated.vocabulary.choices[event.scope]
    if name == "odds" or choice.is_event or choice.rest or event.scope & given.scope:
        return
    if name == "n":
        counts = [_like(quantity, case) for case in choice.outcomes]
        yield Relation(_EXCLUSIVE_ADDITION, _like(quantity, ALWAYS), counts, maths.plus)
    elif given == ALWAYS or given in stated.outline.cases:
        yield total_of_one(choice.outcomes, given)


def _conditional(stated: Stated, quantity: Quantity) -> Iterator[Relation]:
    _, event, given = quantity
    if given == ALWAYS:
        return
    both = events.all_of(event, given)
    remark = "{0} lies inside {1}" if both == event else ""
    yield Relation(_CONDITIONAL, quantity, (chance(both), chance(given)), maths.over, remark, (event, given))
    if quantity in stated.outline.values:
        yield Relation(_PRODUCT, chance(both), (chance(given), quantity), maths.times, remark, (event, given))


def _product(stated: Stated, quantity: Quantity) -> Iterator[Relation]:
    _, event, given = quantity
    if event.form is not Form.ALL:
        return
    for condition in stated.outline.conditions:
        first = events.all_of(*(part for part in event.parts if part.scope & ~condition.scope == 0))
        if first not in (ALWAYS, event) and condition.affects & event.scope & ~first.scope:
            so_far = events.all_of(given, first)
            if so_far in stated.outline.cases:
                rule = _PRODUCT._replace(cost=_PRODUCT.cost + (given != ALWAYS))
                yield Relation(rule, quantity, (chance(first, given), chance(event, so_far)), maths.times)


def _hypothesis(prior: Math, likelihood: Math) -> Hypothesis:
    return Hypothesis("", prior, (likelihood,))


def weighted_sum(*shown: Math) -> Math:
    """Each prior times what follows it, added up."""
    return Posterior(list(map(_hypothesis, shown[::2], shown[1::2])), "").total_probability.formula


def by_cases(
    stated: Stated,
    rule: CostedRule,
    quantity: Quantity,
    cases: list[Event],
    within: Callable[[Event], Quantity],
) -> Relation:
    """A probability or a mean as the average of those `within` each case."""
    given = quantity.given
    inside = (case for case in cases if events.all_of(case, given) == case)
    kept = stated.outline.possible(cases) if given == ALWAYS else list(inside)
    parts = [part for case in kept for part in (chance(case, given), within(case))]
    remark = "no other case has any chance" if given == ALWAYS and kept != cases else ""
    return Relation(rule, quantity, parts, weighted_sum, remark)


def _total(stated: Stated, quantity: Quantity) -> Iterator[Relation]:
    _, event, given = quantity
    for condition in stated.outline.conditions:
        if condition.affects & event.scope and not condition.scope & event.scope and condition.refines(given):
            yield by_cases(stated, _TOTAL, quantity, condition.cases, partial(chance, event))


def _bayes(stated: Stated, quantity: Quantity) -> Iterator[Relation]:
    _, cause, evidence = quantity
    if evidence != ALWAYS and cause in stated.outline.cases and not cause.scope & evidence.scope:
        parts = chance(cause), chance(evidence, cause), chance(evidence)
        yield Relation(
            _BAYES, quantity, parts, lambda p, like, total: maths.over(_hypothesis(p, like).score, total)
        )


def _binomial(stated: Stated, quantity: Quantity) -> Iterator[Relation]:
    _, event, given = quantity
    if event.form is not Form.COUNT or len(event.parts) < 4:
        return
    n, chances = len(event.parts), {stated.outline.values.get(chance(part, given)) for part in event.parts}
    are_independent = any(
        i.stratum_in(given) == given and len(i.groups(event.parts)) == n for i in stated.independences
    )
    if not are_independent or len(chances) > 1 or None in chances:
        return

    def formula(each: Math) -> Math:
        p, q = each.with_numbers(), maths.minus(1, each.with_numbers())
        terms = (
            (maths.choose(n, k), maths.power(p, k), maths.power(q, n - k)) for k in events.counts_in(event)
        )
        return maths.plus(*starmap(maths.times, terms))

    rule = _BINOMIAL._replace(cost=_BINOMIAL.cost + 3 * event.values.bit_count())
    each = chance(event.parts[0], given)
    yield Relation(rule, quantity, (each,), formula, "independent, and equally likely")


def _favourable(stated: Stated, quantity: Quantity) -> Iterator[Relation]:
    _, event, given = quantity
    if stated.outline.has_counts:
        counts = Quantity("n", events.all_of(event, given)), Quantity("n", given)
        yield Relation(_FAVOURABLE, quantity, counts, maths.over)


def _zero(stated: Stated, quantity: Quantity) -> Iterator[Relation]:
    _, event, given = quantity
    is_lone = event.form is Form.IS and given == ALWAYS and quantity not in stated.outline.values
    if is_lone and event.values & stated.outline.possible_values(event.scope) == 0:
        yield fixed(_IMPOSSIBLE, quantity, Num(0), "the other values take up all the probability")
    for null in stated.outline.nulls if event.form is Form.ALL else ():
        if event != null and events.all_of(event, null) == event:
            yield Relation(_INSIDE_NULL, quantity, (chance(null),), maths.plus, "it lies inside {0}", (null,))


def _odds(quantity: Quantity) -> Iterator[Relation]:
    probability = quantity._replace(name="P")
    yield Relation(_ODDS, quantity, (probability,), formula_of("odds"))
    yield Relation(_FROM_ODDS, probability, (quantity,), rules.FROM_ODDS.formula)

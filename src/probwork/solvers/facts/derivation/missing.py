"""The fewest and most natural quantities that, if they were stated, would settle a question."""

from collections.abc import Collection, Sequence

from probwork.solvers.facts.derivation import events, search_limits
from probwork.solvers.facts.derivation.events import ALWAYS
from probwork.solvers.facts.derivation.relations import AS_TYPED, OF_EVENTS, Quantity
from probwork.solvers.facts.derivation.search import Search
from probwork.solvers.facts.derivation.stated import Stated

_NEED = 100


def _oddness(stated: Stated, quantity: Quantity) -> int | None:
    """How far a quantity is from what a problem would state. None if no problem would."""
    name, subject, given = quantity
    if name not in OF_EVENTS:
        is_plain = name != AS_TYPED and all(operand.is_Symbol for operand in subject)
        if not is_plain:
            return None
        return 5 if name in ("SD", "Corr") else 0
    scope = subject.scope | given.scope
    if name == "odds" or not subject.is_cell or (name == "P" and stated.vocabulary.is_sourced(scope)):
        return None
    parts = subject.conjuncts
    oddness = sum(
        (3 if stated.phrases.is_negation(part) else 0) + (0 if stated.phrases.is_typed(part) else 5)
        for part in parts
    )
    oddness += sum(20 for part in parts if part.values.bit_count() > 1)
    if parts[1:] and not stated.phrases.is_typed(subject):
        oddness += sum(150 for part in parts if stated.phrases.is_negation(part))
    if any(r.subject == quantity for r in stated.relations[: search_limits.CASES]):
        oddness += 10
    if given == ALWAYS:
        return oddness + 20 * len(parts[1:]) + (name == "P" and stated.outline.has_counts)
    conditions = [condition for condition in stated.outline.conditions if condition.affects & subject.scope]
    if not any(given in condition.cases for condition in conditions):
        return None
    # A likelihood that completes the one tree in the facts is the likeliest thing to have been left out.
    is_begun = any(
        other.name == "P" and other.subject.scope & subject.scope and other.given.scope == given.scope
        for other in stated.outline.mentioned
    )
    return oddness + 5 * len(parts[1:]) + (-25 if is_begun and len(conditions) == 1 else 5)


def candidates(search: Search, barred: Collection[Quantity] = ()) -> dict[Quantity, int]:
    """What could be asked for, the most natural first, each with its cost."""
    known = search.plan().ways
    found = [
        (quantity, _NEED + oddness)
        for quantity in search.quantities
        if quantity not in known and quantity not in barred
        if (oddness := _oddness(search.stated, quantity)) is not None
    ]
    return dict(sorted(found, key=lambda entry: entry[1]))


def for_letters(search: Search) -> dict[Quantity, int]:
    """What could be called x. A conditional probability makes for hard algebra, unless a fact is about it."""
    typed = search.stated.names.typed
    return {q: cost for q, cost in candidates(search).items() if q.given == ALWAYS or q in typed}


def namings(
    search: Search, goals: Sequence[Quantity], costs: dict[Quantity, int]
) -> list[Sequence[Quantity]]:
    """What to name by letters: all that the goals lack, or any one quantity, or what they lack and one more."""
    lacking = tuple(fewest_missing(search, goals, costs))
    simple = [lacking, *((quantity,) for quantity in (*goals, *costs))][: search_limits.TRIES]
    wider = [(*lacking, quantity) for quantity in list(costs)[:4] if quantity not in lacking]
    return [named for named in dict.fromkeys(simple + wider) if 0 < len(named) <= search_limits.LETTERS]


def fewest_missing(search: Search, goals: Sequence[Quantity], costs: dict[Quantity, int]) -> list[Quantity]:
    likelihoods = {quantity: cost for quantity, cost in costs.items() if cost < _NEED}
    options = [found for some in (likelihoods, costs) if some and (found := _fewest(search, goals, some))]
    return min(options, key=len, default=[])


def _fewest(search: Search, goals: Sequence[Quantity], costs: dict[Quantity, int]) -> list[Quantity]:
    plan = search.plan(costs)
    if not plan.reaches(goals):
        return []
    found = [quantity for quantity in plan.route(goals) if plan.ways[quantity] is None]
    # The plan pays for a quantity each time that it is used, so it may have asked for more than it must.
    for quantity in reversed(found[: search_limits.TRIES] if found[1:] else []):
        fewer = [other for other in found if other != quantity]
        found = fewer if search.plan(dict.fromkeys(fewer, 0)).reaches(goals) else found
    for quantity in list(costs)[: search_limits.TRIES] if found[1:] else ():
        if search.plan({quantity: 0}).reaches(goals):
            return [quantity]
    return found


def restatements(stated: Stated, asked: Quantity) -> list[Quantity]:
    """To ask for one of these would only be to ask the question back."""
    plain = stated.names.plain(asked.subject) if asked.name == AS_TYPED else asked
    name, subject, given = plain
    if name in ("Var", "SD"):
        return [plain._replace(name="Var"), plain._replace(name="SD")]
    if name not in OF_EVENTS or (given == ALWAYS and stated.phrases.is_negation(subject)):
        return [plain]
    return [plain, plain._replace(subject=events.opposite(subject))]


def invite_product_rule(stated: Stated, asked: Quantity) -> None:
    """What P(A and B) most naturally lacks is P(B | A), though no fact is conditioned on A."""
    name, subject, given = asked
    if name == "P" and subject.is_cell and len(subject.parts) <= 4:
        for parts in (subject.parts, subject.parts[::-1]):
            for size in range(1, len(parts)):
                stated.outline.condition_on(events.all_of(given, *parts[:size]), parts[size].scope)

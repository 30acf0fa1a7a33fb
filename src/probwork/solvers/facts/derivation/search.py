"""The search for a short derivation.

Relations are gathered outwards from the question and from the facts. Any of them gives one of its quantities
once the rest are known, so the cheapest way to each is a shortest path, found by Knuth's form of Dijkstra's
algorithm. No number is worked out here.
"""

import heapq
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from probwork.solvers.facts.derivation import chance_rules, moment_rules, search_limits
from probwork.solvers.facts.derivation.events import Event, Form
from probwork.solvers.facts.derivation.relations import AS_TYPED, OF_EVENTS, Quantity, Relation
from probwork.solvers.facts.derivation.stated import Stated

_REARRANGING = 2
# What one more round of relations would add to the cost of a derivation, roughly.
_ROUND = 12
_BRACKETS = 8
_HEAD_START = 4
_ASSUMED = -1


@dataclass
class Plan:
    """How each quantity is reached, in an order that can be followed. An assumed one has no relation."""

    ways: dict[Quantity, Relation | None]
    costs: dict[Quantity, int]

    def reaches(self, quantities: Iterable[Quantity]) -> bool:
        return all(quantity in self.ways for quantity in quantities)

    def route(self, goals: Iterable[Quantity], done: Collection[Quantity] = ()) -> list[Quantity]:
        """The quantities that the goals rest on, and no others. It stops at any that are `done`."""
        needed, waiting = set(), list(goals)
        while waiting:
            if (quantity := waiting.pop()) not in needed:
                needed.add(quantity)
                if quantity not in done and (relation := self.ways[quantity]):
                    waiting += relation.quantities
        return [quantity for quantity in self.ways if quantity in needed]


class Search:
    def __init__(self, stated: Stated, goals: Sequence[Quantity]) -> None:
        self.stated = stated
        self.relations: list[Relation] = []
        self.quantities: list[Quantity] = []
        # A relation that cannot give a quantity after all, because that would divide by zero, say.
        self.failed: set[tuple[Relation, Quantity]] = set()
        self._numbers: dict[Quantity, int] = {}
        self._members: list[tuple[int, ...]] = []
        self._uses: list[list[int]] = []
        self._awkwardness: list[int] = []
        self._size = self._visits = self._rounds = 0
        for relation in stated.relations:
            self._add(relation)
        self._facts_size = self._size
        self._frontier, self._facts = list(goals), list(self.quantities)
        self._expanded: set[Quantity] = set()
        self._wholes: set[tuple[str, int, Event]] = set()

    @property
    def is_spent(self) -> bool:
        return self._visits > search_limits.VISITS

    @property
    def is_whole(self) -> bool:
        return not (self._frontier or self._facts)

    def grow_until(self, goals: Sequence[Sequence[Quantity]]) -> None:
        """Gather relations until one of the goals is in reach, and a shorter way to it is unlikely."""
        while not self._has_reached(search_limits.MIDDLING_GRAPH):
            self._grow()
            plan = self.plan()
            costs = [sum(plan.costs[quantity] for quantity in goal) for goal in goals if plan.reaches(goal)]
            if costs and (min(costs) <= _ROUND * self._rounds or self._size > search_limits.SMALL_GRAPH):
                return

    def widen(self, size: int) -> bool:
        """Gather relations up to a size, and say whether there were any more."""
        before = self._size
        while not self._has_reached(size):
            self._grow()
        return self._size > before

    def _has_reached(self, size: int) -> bool:
        return self.is_whole or self._size >= size + search_limits.GRAPH_PER_FACT * self._facts_size

    def _grow(self) -> None:
        """One round: the relations of each quantity that the last round brought in."""
        # Working outwards from many facts is slow and seldom needed, so then the question gets a head start.
        if len(self._facts) <= 2 * search_limits.SHOWN or self._rounds == _HEAD_START:
            self._frontier, self._facts = self._frontier + self._facts, []
        found: list[Quantity] = []
        for quantity in self._frontier:
            if self._has_reached(search_limits.GRAPH):
                break
            if quantity not in self._expanded and not (
                self._facts and quantity in self.stated.outline.values
            ):
                self._expanded.add(quantity)
                for relation in self._offered(quantity):
                    self._add(relation)
                    found += relation.quantities
        self._frontier, self._rounds = found, self._rounds + 1

    def _offered(self, quantity: Quantity) -> Iterable[Relation]:
        name, subject, given = quantity
        stated = self.stated
        if name == AS_TYPED:
            return chance_rules.same_event(stated, quantity)
        if name not in OF_EVENTS:
            return moment_rules.relations(stated, quantity)
        if relation := chance_rules.settled(quantity) or chance_rules.from_source(stated, quantity):
            return [relation]
        found = list(chance_rules.relations(stated, quantity))
        if subject.form is Form.IS and (whole := (name, subject.scope, given)) not in self._wholes:
            self._wholes.add(whole)
            found += chance_rules.whole(stated, quantity)
        return found

    def _number(self, quantity: Quantity) -> int:
        number = self._numbers.setdefault(quantity, len(self.quantities))
        if number == len(self.quantities):
            self.quantities.append(quantity)
            self._uses.append([])
            self._awkwardness.append(self._awkward(quantity))
        return number

    def _awkward(self, quantity: Quantity) -> int:
        """The cost of reading an event with brackets in it, unless the user wrote it."""
        if quantity.name not in OF_EVENTS or self.stated.phrases.is_typed(quantity.subject):
            return 0
        return _BRACKETS * sum(
            bool(part.parts) or part.values.bit_count() > 1 for part in quantity.subject.parts
        )

    def _add(self, relation: Relation) -> None:
        numbers = tuple(map(self._number, relation.quantities))
        members = tuple(dict.fromkeys(numbers))
        if relation.subject is not None and numbers[0] in numbers[1:]:
            return
        for number in members:
            self._uses[number].append(len(self.relations))
        self.relations.append(relation)
        self._members.append(members)
        self._size += len(members)

    def plan(self, assumed: Mapping[Quantity, int] = {}, unused: Collection[Relation] = ()) -> Plan:
        """The cheapest way to everything in reach, if some quantities may be `assumed` at a cost."""
        lacking = [len(members) for members in self._members]
        spent, reached = [0] * len(lacking), set[int]()
        offers = [(cost, _ASSUMED, self._number(quantity)) for quantity, cost in assumed.items()]
        heapq.heapify(offers)
        plan = Plan({}, {})

        def offer(place: int) -> None:
            relation, members = self.relations[place], self._members[place]
            number = next(member for member in members if member not in reached)
            is_direct = relation.subject is None or number == members[0]
            if (is_direct or relation.rule.reversible) and relation not in unused:
                cost = spent[place] + relation.rule.cost + (0 if is_direct else _REARRANGING)
                if not self.failed or (relation, self.quantities[number]) not in self.failed:
                    heapq.heappush(offers, (cost + self._awkwardness[number], place, number))

        for place, count in enumerate(lacking):
            if count == 1:
                offer(place)
        while offers:
            cost, way, number = heapq.heappop(offers)
            if number in reached:
                continue
            reached.add(number)
            plan.ways[self.quantities[number]] = None if way == _ASSUMED else self.relations[way]
            plan.costs[self.quantities[number]] = cost
            for place in self._uses[number]:
                lacking[place] -= 1
                spent[place] += cost
                if lacking[place] == 1:
                    offer(place)
            self._visits += len(self._uses[number])
        self._visits += len(lacking)
        return plan

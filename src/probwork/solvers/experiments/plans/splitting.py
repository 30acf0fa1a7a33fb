"""Splitting terms into small steps and putting those in order, so that few variables are held at once."""

import heapq
from dataclasses import replace
from functools import reduce
from typing import Any

from probwork.builtins import Trait, names_with
from probwork.model.terms import Apply, Term, Variable
from probwork.solvers.experiments.budget import Budget
from probwork.solvers.experiments.elimination import Stage
from probwork.solvers.experiments.plans import stages
from probwork.solvers.experiments.plans.flat_program import Action, FlatProgram
from probwork.solvers.experiments.shapes import call, is_call, listed

_CHAINED = ("+", "*", "and", "or")
_ASSOCIATIVE = names_with(Trait.ASSOCIATIVE)


class Splitter:
    """Gives a variable to each part of a term that depends on fewer variables than the whole does."""

    def __init__(self, flat: FlatProgram) -> None:
        self.flat = flat
        self.defined = flat.listed()
        self.named: dict[Term, Variable] = {}

    def split_definitions(self) -> None:
        for targets, term in self.defined:
            self.flat.define(self._operands_named(term) if term.has_trial else self._split(term), *targets)

    def variable(self, term: Term) -> Variable:
        if isinstance(term, Variable):
            return term
        if term not in self.named:
            self.named[term] = self.flat.define(self._split(term))
        return self.named[term]

    def _operands_named(self, term: Term) -> Term:
        """A large bag is quicker to build where it is used than to hold in a table."""
        match term:
            case Action((bag,)) if bag.kind.bag and len(term.variables) == 1:
                return term
        return term.with_parts(self._operand)

    def _operand(self, part: Term) -> Term:
        if part.has_trial:
            return self._operands_named(part)
        return self.variable(part) if part.is_random else part

    def _split(self, term: Term) -> Term:
        if len(term.variables) < 2:
            return term
        match term:
            case Apply("count", (Apply("list", events),)) if len(events) > 2:
                return self._split(
                    replace(term, operation="+", operands=tuple(call("count", listed(x)) for x in events))
                )
            case Apply(name, (Apply("list", items),)) if name in _ASSOCIATIVE and len(items) > 2:
                return reduce(lambda a, b: self.variable(replace(term, operands=(listed(a, b),))), items)
            case Apply(name, items) if name in _CHAINED and len(items) > 2:
                return reduce(lambda a, b: self.variable(replace(term, operands=(a, b))), items)
        return term.with_parts(lambda part: self._part(part, len(term.variables)))

    def _part(self, part: Term, count: int) -> Term:
        if not part.is_random:
            return part
        if part.free_locals:
            return part.with_parts(lambda inner: self._part(inner, count))
        is_whole = len(part.variables) == count and not is_call(part, "+", "-")
        return self._split(part) if is_whole else self.variable(part)


def _as_needed(flat: FlatProgram, wanted: list[Variable]) -> dict[Variable, int]:
    """The first target of each definition, numbered depth first: each comes just after those that it reads."""
    needed: dict[Variable, int] = {}
    waiting = [(variable, False) for variable in reversed(wanted)]
    seen = set()
    while waiting:
        variable, is_ready = waiting.pop()
        if (held := flat.definitions.get(variable)) is None:
            continue
        if is_ready:
            needed[held.targets[0]] = len(needed)
        elif held.targets[0] not in seen:
            seen.add(held.targets[0])
            waiting += [(variable, True), *((part, False) for part in reversed(held.term.variables))]
    return needed


def in_order(
    flat: FlatProgram, wanted: list[Variable], conditions: list[Variable], budget: Budget
) -> list[Stage]:
    """A trial waits until it is needed. Anything certain goes at once, since it can only merge rows."""
    needed = _as_needed(flat, wanted)
    readers: dict[Variable, list[Variable]] = {}
    missing, ready = {}, list[tuple[bool, int, Any]]()
    for variable, place in needed.items():
        term = flat.definitions[variable].term
        reads = [part for part in term.variables if part in flat.definitions]
        missing[variable] = len(reads)
        for part in reads:
            readers.setdefault(part, []).append(variable)
        if not reads:
            heapq.heappush(ready, (term.has_trial, place, variable))
    ordered = []
    while ready:
        targets, term = flat.definitions[heapq.heappop(ready)[2]]
        ordered.append(stages.stage(targets, term, budget))
        ordered += [stages.requiring(target) for target in targets if target in conditions]
        for reader in (reader for target in targets for reader in readers.get(target, ())):
            missing[reader] -= 1
            if not missing[reader]:
                heapq.heappush(ready, (flat.definitions[reader].term.has_trial, needed[reader], reader))
    return ordered

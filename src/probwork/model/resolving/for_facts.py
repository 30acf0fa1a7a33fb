"""A fact with `for`, which is one fact for each value: `P(X = x) = k*x for x in 1..4`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from probwork.base import limits
from probwork.base.errors import ProbworkError
from probwork.model.resolving.collections import collection
from probwork.model.resolving.scope import Scope
from probwork.model.terms import TRUE, Const, Term, const
from probwork.model.values import Label, as_list
from probwork.syntax import tree


def add_for_each_value(scope: Scope, claim: tree.Claim, add_claim: Callable[[], None]) -> None:
    """The facts lose the user's words wherever those name a letter of the `for`, so that steps show its value."""
    ranges = {clause.name.text: clause.over.span.text for clause in claim.clauses}
    parts = list(claim.expression.walk())
    uses = [part.span.start for part in parts if isinstance(part, tree.Name) and part.text in ranges]

    def reworded(term: Term) -> Term:
        if term.span and not any(term.span.start <= use < term.span.end for use in uses):
            return term
        return term.with_parts(reworded).at(None)

    earlier = len(scope.model.facts)
    for count, _ in enumerate(_each_value(scope, claim.clauses), 1):
        limits.FACTS_FOR.check(count)
        add_claim()
    added = (replace(fact, term=reworded(fact.term)) for fact in scope.model.facts[earlier:])
    scope.change(facts=(*scope.model.facts[:earlier], *added))
    for part in parts:
        match part:
            case tree.Comparison(operands=(tree.Name(text=name), tree.Name(text=letter))) if letter in ranges:
                scope.change(listed_by_for={**scope.model.listed_by_for, Label(name): ranges[letter]})


def _each_value(scope: Scope, clauses: Sequence[tree.ForClause]) -> Iterator[None]:
    """Gives the clauses' letters each of their values in turn, as locals of the scope."""
    if not clauses:
        yield
        return
    clause, *rest = clauses
    if isinstance(clause.over, tree.Binary) and clause.over.right.span.text in ("inf", "∞"):
        mend = "For endlessly many values, write `X ~ pmf(formula, x, 1, inf)`."
        raise ProbworkError("A fact's `for` needs a last value.", clause.over.span, mend)
    over = collection(scope, clause.over)
    if not isinstance(over, Const):
        raise ProbworkError(
            "This `for` needs a fixed list to go through.", clause.over.span, "Write it as `1..6`."
        )
    for item in as_list(over.value):
        with scope.within(locals={**scope.locals, Label(clause.name.text): const(item)}):
            test = scope.event(clause.condition) if clause.condition else TRUE
            if not isinstance(test, Const):
                raise ProbworkError("The `if` of this `for` must be true or false by itself.", test.span)
            if test == TRUE:
                yield from _each_value(scope, rest)

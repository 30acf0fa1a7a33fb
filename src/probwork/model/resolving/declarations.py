"""`Outlook in {sunny, rainy}`, and what it makes of the facts stated before it."""

from dataclasses import replace

from probwork.base.errors import ProbworkError, listing
from probwork.base.source import Span
from probwork.builtins import Trait
from probwork.model.evaluate import evaluate
from probwork.model.kinds import NUMBER
from probwork.model.model import EVENT, UNDECLARED, Domain, Model, Origin
from probwork.model.operations import MIRRORED, ORDERINGS, unknown
from probwork.model.program import terms_of
from probwork.model.resolving.matching import is_infinity, refuse_interval
from probwork.model.resolving.names import MOMENTS
from probwork.model.resolving.scope import Scope, Want
from probwork.model.terms import TRUE, Apply, Const, Measure, Term, Variable, both, conjuncts, const, equals
from probwork.model.values import NO, YES, Label, Value, as_bag, spell
from probwork.syntax import tree
from probwork.syntax.words import has_trait


def declare(scope: Scope, node: tree.Node) -> bool:
    """Take the claim as the list of a variable's values, if that is what it is."""
    match node:
        case tree.Comparison(operands=(tree.Name() as subject, listed), signs=("in",)):
            name = Label(subject.text)
        case _:
            return False
    known = scope.model.names.get(name)
    if name in scope.model.unknowns or not (
        known is None or scope.is_open(known) or scope.is_stated_event(known)
    ):
        return False
    values = _values(scope, listed)
    if Domain(values).kind == NUMBER:
        refuse_interval(subject.span, listed)
    if isinstance(known, Variable) and scope.is_open(known):
        strays = [
            spell(value)
            for value in scope.model.domains[known].values
            if isinstance(value, Label) and value not in values
        ]
        if strays:
            raise ProbworkError(
                f"`{name}` was said above to take {listing(strays)}.", listed.span, "Add it to the list."
            )
    scope.state(name, EVENT if set(map(spell, values)) == {"true", "false"} else Domain(values))
    return True


def _values(scope: Scope, node: tree.Node) -> tuple[Value, ...]:
    if isinstance(node, tree.BagOf | tree.ListOf):
        node = replace(node, items=tuple(map(_as_label, node.items)))
    blank = Scope(replace(scope.model, names={n: t for n, t in scope.model.names.items() if not t.is_random}))
    listed = blank.term(node, Want.ITEM)
    if not listed.kind.is_collection or listed.is_random or listed.measures or listed.unknowns:
        raise ProbworkError(
            "A variable needs a fixed list of values.", node.span, "Write it as `{sunny, rainy}` or `0..7`."
        )
    if not (values := tuple(as_bag(evaluate(listed)).counts)):
        raise ProbworkError("A variable needs at least one value.", node.span, "List its values.")
    return values


def _as_label(node: tree.Node) -> tree.Node:
    is_word = isinstance(node, tree.Name) and Label(node.text) not in ("true", "false")
    return replace(node, quoted=True) if isinstance(node, tree.Name) and is_word else node


def declare_conditions(scope: Scope, node: tree.Node) -> None:
    """In `E(X | N) = 3N` and `Var(E(X | N)) = 2`, a new N can only be a number, and no event."""
    if not (isinstance(node, tree.Comparison) and isinstance(call := node.operands[0], tree.Call)):
        return
    outside = [side for side in node.operands[1:] if not any(map(_is_measure, side.walk()))]
    words = {part.text for side in outside for part in side.walk() if isinstance(part, tree.Name)}
    names = [name for name in call.given if name.span.text in words]
    for inner in call.arguments if has_trait(call.function.text, Trait.MOMENT) else ():
        names += inner.given if isinstance(inner, tree.Call) and _is_measure(inner) else ()
    for name in (name for name in names if isinstance(name, tree.Name)):
        reread_as_variable(scope, name)
        if Label(name.text) not in (*scope.model.names, *scope.model.unknowns, *scope.model.labels):
            scope.state(Label(name.text), UNDECLARED)


def _is_measure(node: tree.Node) -> bool:
    return isinstance(node, tree.Call) and has_trait(node.function.text, Trait.MEASURE)


def reread_as_variable(scope: Scope, node: tree.Node) -> None:
    """`X >= 0` takes X for an unknown, until `E(X) = 50` shows that it bounded a random variable."""
    if not isinstance(node, tree.Name) or (name := Label(node.text)) not in scope.model.unknowns:
        return
    model, number = scope.model, const(unknown(name))
    about = [fact for fact in model.facts if number.unknowns & fact.term.unknowns]
    bounds = [[_as_bound(part, number) for part in conjuncts(fact.term)] for fact in about]
    elsewhere = (*model.names.values(), *terms_of(model.program))
    if not all(map(all, bounds)) or any(number.unknowns & term.unknowns for term in elsewhere):
        return
    variable = scope.state(name, UNDECLARED)
    reread = {}
    for fact, own in zip(about, bounds, strict=True):
        event = both(
            *(Apply(sign, (variable, end)) for sign, end in filter(None, own) if not is_infinity(end))
        ).at(fact.term.span)
        reread[fact] = replace(fact, term=Measure("surely", (event,), TRUE, span=event.span))
    scope.change(
        facts=tuple(reread.get(fact, fact) for fact in model.facts), unknowns=model.unknowns - {name}
    )


def _as_bound(term: Term, number: Term) -> tuple[str, Term] | None:
    """How a comparison bounds the unknown by a constant, if that is all it does."""
    if not isinstance(term, Apply) or term.operation not in ORDERINGS or number not in term.operands:
        return None
    left, right = term.operands
    sign, end = (term.operation, right) if left == number else (MIRRORED[term.operation], left)
    return (sign, end) if isinstance(end, Const) and not end.unknowns else None


def reconciled(before: Model, after: Model, span: Span) -> Model:
    """Facts come in any order, so a name taken for an event may turn out to be a variable or its value."""
    changed = [
        v
        for v, domain in after.domains.items()
        if domain is not EVENT and before.domains.get(v) is not domain
    ]
    if not changed:
        return after
    events = {v.name: v for v, domain in after.domains.items() if domain is EVENT}
    meanings: dict[Term, Term] = {}
    for variable in changed:
        variable = _current(after, variable)
        for value in after.domains[variable].values:
            for phrase in (spell(value), f"{variable.name} is {spell(value)}"):
                if (event := events.get(Label(phrase))) and not _is_defined_by_use(after, variable, phrase):
                    meanings[event] = equals(variable, value)
    retyped = {_current(after, v) for v in changed if before.domains.get(v) is EVENT}
    if not meanings and not retyped:
        return after
    model = after.with_terms(lambda term: _reread(term, meanings, retyped, span))
    return replace(
        model,
        names={name: term for name, term in model.names.items() if term not in meanings},
        domains={variable: domain for variable, domain in model.domains.items() if variable not in meanings},
    )


def _current(model: Model, variable: Variable) -> Variable:
    current = model.names[variable.name]
    assert isinstance(current, Variable)
    return current


def _is_defined_by_use(model: Model, variable: Variable, phrase: str) -> bool:
    """A value of several variables, such as `yes`, does not take over an event of that name."""
    owners = [v for v in model.variables(Origin.STATED) if Label(phrase) in v.kind.labels]
    return any(owner != variable for owner in owners)


def _reread(
    term: Term, meanings: dict[Term, Term], retyped: set[Variable], span: Span, as_event: bool = False
) -> Term:
    if term in meanings:
        return meanings[term].at(term.span)
    if isinstance(term, Variable) and term in retyped:
        variable = next(v for v in retyped if v == term).at(term.span)
        if as_event and variable.kind.labels != {YES, NO}:
            raise ProbworkError(
                f"`{term.name}` was used as an event above.", span, "Give the variable another name."
            )
        return equals(variable, YES).at(term.span) if as_event else variable
    takes_events = isinstance(term, Apply) and term.operation in ("and", "or", "not", "implies", "list")
    takes_events |= isinstance(term, Measure) and "independent" not in term.name and term.name not in MOMENTS
    return term.with_parts(lambda part: _reread(part, meanings, retyped, span, takes_events))

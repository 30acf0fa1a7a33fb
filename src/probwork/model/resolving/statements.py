"""What each statement adds to the model, and what a question asks of it."""

import re
from dataclasses import replace

from probwork.base.errors import ProbworkError, located, two_readings
from probwork.base.source import Span
from probwork.builtins import BUILT_INS, Trait
from probwork.model.evaluate import refuse_certain_fault
from probwork.model.model import Fact, Model
from probwork.model.resolving.arguments import arguments_of
from probwork.model.resolving.blocks import add_block
from probwork.model.resolving.conventions import add_conventions
from probwork.model.resolving.declarations import declare, declare_conditions, reconciled
from probwork.model.resolving.definitions import define_function, define_name, is_mentioned
from probwork.model.resolving.for_facts import add_for_each_value
from probwork.model.resolving.joint import define_several
from probwork.model.resolving.measures import surely
from probwork.model.resolving.names import with_unknown
from probwork.model.resolving.scope import NotDefined, Scope, Want
from probwork.model.terms import Apply, Conditioned, Term, both
from probwork.model.values import Label
from probwork.syntax import tree
from probwork.syntax.words import built_in_named, has_trait

_CHANCE = r"P\([^()]*\) ?= ?(?:0?\.\d+|[\d.]+%)"
_TWO_FACTS = re.compile(rf"({_CHANCE}) ({_CHANCE})")
_FACT_WITH_COLON = re.compile(r"(P\([^()]*\)): ?([\d./]+%?)")


def extend(model: Model, statement: tree.Statement) -> Model:
    """The model with one more statement in it."""
    scope = Scope(model)
    with located(statement.span):
        match statement:
            case tree.Claim(expression=claim, clauses=(_, *_)):
                add_for_each_value(scope, statement, lambda: _add_claim(scope, claim, statement.span))
            case tree.Claim(expression=claim):
                _add_claim(scope, claim, statement.span)
            case tree.Define(target=tree.Call() as head, sign="=") if _is_about_built_in(
                scope, head, statement.value
            ):
                _add_claim(scope, _as_equation(head, statement.value), statement.span)
            case tree.Define(target=tree.Call() as head):
                define_function(scope, statement, head)
            case tree.Define(target=tree.Name() as name) if _is_fact(scope, statement, name):
                _add_claim(scope, _as_equation(name, statement.value), statement.span)
            case tree.Define(target=tree.Name() as name):
                define_name(scope, statement, name)
            case tree.DefineSeveral():
                define_several(scope, statement)
            case tree.Given(event=event):
                _add_condition(scope, event)
            case tree.Directive(call=call) if tree.is_convention(statement):
                add_conventions(scope, call)
            case tree.Directive(call=call):
                _add_unknowns(scope, call)
            case tree.LoopBlock() | tree.IfBlock():
                add_block(scope, statement)
        return reconciled(model, scope.model, statement.span)


def resolve_question(model: Model, node: tree.Node) -> tuple[Model, Term]:
    """The term that a question asks for, and the model with any events that only the question names."""
    scope = Scope(model, is_question=True)
    if found := _FACT_WITH_COLON.fullmatch(node.span.text):
        raise two_readings(node.span, f"{found[1]} = {found[2]}", f"{found[1]} / ({found[2]})")
    with located(node.span):
        term = scope.term(node, Want.NUMBER)
        if isinstance(term, Apply) and term.operation == "implies" and term.is_random:
            term = surely(scope, term)
        if term.is_random and not isinstance(term, Conditioned):
            raise _asks_for_an_outcome(scope, node, term)
        return reconciled(model, scope.model, node.span), term


def _asks_for_an_outcome(scope: Scope, node: tree.Node, term: Term) -> ProbworkError:
    text = node.span.text
    mend = (
        f"Ask for `P({text})`."
        if term.kind.truth
        else f"Ask for `dist({text})`, or `E({text})` if it is a number."
    )
    if scope.is_open(term):
        mend += f" If it is a constant, write `unknown({text})` above its first mention."
    return ProbworkError(f"`{text}` is random, so it has no one value.", node.span, mend)


def _is_about_built_in(scope: Scope, head: tree.Call, value: tree.Node) -> bool:
    """These define no function: `median(X) = 5` if X is known, and `Φ(z) = 0.9`, which never uses its z."""
    names = [Label(argument.span.text) for argument in head.arguments]
    if has_trait(head.function.text, Trait.MEASURE) and any(name in scope.model.names for name in names):
        return True
    used = {Label(node.text) for node in value.walk() if isinstance(node, tree.Name)}
    is_built_in = (
        built_in_named(head.function.text) and Label(head.function.text) not in scope.model.functions
    )
    return (
        bool(is_built_in and names)
        and used.isdisjoint(names)
        and not has_trait(head.function.text, Trait.MEASURE)
    )


def _is_fact(scope: Scope, statement: tree.Define, name: tree.Name) -> bool:
    """`p = 1/2` defines p, unless p has come up before. `p = 1 - p` and `p = P(A) = 0.3` are facts too."""
    if statement.sign == "~":
        return False
    if is_mentioned(scope, Label(name.text)):
        return True
    if isinstance(statement.value, tree.Comparison) and set(statement.value.signs) == {"="}:
        return not replace(scope).term(statement.value, Want.ITEM).is_random
    names_itself = any(
        isinstance(node, tree.Name) and node.text == name.text for node in statement.value.walk()
    )
    return (
        names_itself
        and not replace(scope).term(statement.value, Want.ITEM).kind.is_collection
        and len(name.text) < 3
    )


def _as_equation(name: tree.Node, value: tree.Node) -> tree.Node:
    span = name.span.to(value.span)
    if isinstance(value, tree.Comparison):
        return tree.Comparison(span, (name, *value.operands), ("=", *value.signs))
    if isinstance(value, tree.Logic) and isinstance(value.operands[-1], tree.Comparison):
        return tree.Logic(span, value.word, (_as_equation(name, value.operands[0]), *value.operands[1:]))
    return tree.Comparison(span, (name, value), ("=",))


def _add_claim(scope: Scope, node: tree.Node, span: Span) -> None:
    if declare(scope, node):
        return
    declare_conditions(scope, node)
    _refuse_facts_run_together(node)
    known = scope.model.names
    with scope.within(measuring="P" if isinstance(node, tree.Logic) and node.word == "implies" else ""):
        term = scope.event(node)
    _refuse_sentence(node, [name for name in scope.model.names if name not in known])
    refuse_certain_fault(term)
    fact = Fact(surely(scope, term) if term.is_random else term, span, tuple(scope.rests_on))
    scope.model = scope.model.with_facts((fact, *(Fact(need, span) for need in scope.needs_of(term))))


def _refuse_facts_run_together(claim: tree.Node) -> None:
    """`P(A) = 0.3 P(B) = 0.2` is more often two facts than a chain with a product in it."""
    if found := _TWO_FACTS.fullmatch(claim.span.text):
        raise two_readings(claim.span, f"{found[1]}; {found[2]}", f"{found[1]} * {found[2]}")


def _refuse_sentence(claim: tree.Node, new_names: list[Label]) -> None:
    """`a die is rolled twice` would be a certain event, which is of use only if the text names it again."""
    links = claim.operands if isinstance(claim, tree.Logic) and claim.word != "implies" else (claim,)
    for link in links:
        if new_names and isinstance(link, tree.Comparison) and "is" in link.signs:
            phrase, source = link.span.text, " ".join(link.span.source.text.casefold().split())
            if source.count(phrase.casefold()) == 1 and any(" is " in name for name in new_names):
                raise NotDefined(f"`{phrase}` is not defined.", link.span)


def _add_condition(scope: Scope, node: tree.Node) -> None:
    with scope.within(measuring="P"):
        event = scope.event(node)
    if event.has_trial:
        mend = "Name the result first, as in `x ~ die; given x > 2`."
        raise ProbworkError("This condition is about a fresh trial, so it bears on nothing.", node.span, mend)
    scope.change(condition=both(scope.model.condition, event))


def _add_unknowns(scope: Scope, call: tree.Call) -> None:
    for node in arguments_of(call, BUILT_INS["unknown"]).positional:
        if not isinstance(node, tree.Name):
            raise ProbworkError(
                f"`{node.span.text}` cannot be an unknown.", node.span, "Give a name that is not in use."
            )
        scope.model = with_unknown(scope.model, node)

"""Calls: to the user's own functions, which are written out in place, and to the built-in ones. The user's win."""

from collections.abc import Callable
from functools import cache
from pkgutil import resolve_name
from typing import TypeAlias

from probwork.base import limits
from probwork.base.errors import ProbworkError, did_you_mean
from probwork.builtins import BUILT_INS, BuiltIn
from probwork.model.kinds import Kind
from probwork.model.resolving.arguments import arguments
from probwork.model.resolving.arithmetic import as_product, is_product
from probwork.model.resolving.scope import Scope, Want, resolve
from probwork.model.terms import Local, Term
from probwork.model.values import Label
from probwork.syntax import tree
from probwork.syntax.words import built_in_named

Reader: TypeAlias = Callable[[Scope, tree.Call, BuiltIn], Term]
# What other tools and books call our functions, where the spelling gives no clue.
_ELSEWHERE = {
    "C": "comb combin combination combinations choose nchoosek",
    "perm": "permut permutation permutations",
    "P": "prob probability",
    "E": "ev expect expected expectation",
    "Var": "variance",
    "SD": "std stdev stddev",
    "Cov": "covariance",
    "Corr": "cor correl correlation",
    "mean": "average avg",
    "exclusive": "disjoint mutually_exclusive",
    "dist": "distribution",
    "Normal": "gaussian gauss",
}


@resolve.register
def _call(node: tree.Call, scope: Scope, want: Want) -> Term:
    name = Label(node.function.text)
    if name == "no" and len(node.arguments) == 1:
        return scope.term(tree.Unary(node.span, "not", node.arguments[0]), want)
    if is_product(scope, node) and not (want is Want.EVENT and scope.measuring):
        return scope.term(as_product(node), want)
    with scope.within(like=Kind()):
        if name in scope.model.functions:
            return _write_out(scope, node, scope.model.functions[name], want).at(node.span)
        if built_in := built_in_named(name.text):
            return reader_named(built_in.reader)(scope, node, built_in).at(node.span)
    raise ProbworkError(f"There is no function `{name}`.", node.function.span, _likely_meant(scope, node))


def our_name_for(name: str) -> str:
    return next((ours for ours, others in _ELSEWHERE.items() if name.casefold() in others.split()), "")


def _likely_meant(scope: Scope, call: tree.Call) -> str:
    name, count = call.function.text, len(call.arguments)
    if ours := our_name_for(name):
        return f"Did you mean `{ours}`?"
    if count == 1 and not call.given and (known := scope.find(Label(name))) and known.kind.number:
        return f"For a product, write `{name} * ({call.arguments[0].span.text})`."
    fitting = (
        each for each in BUILT_INS.values() if each.arity[0] <= count <= each.arity[1] + len(each.options)
    )
    spellings = [spelling for each in fitting for spelling in (each.name, *each.aliases)]
    own = list(map(str, scope.model.functions))
    return (
        did_you_mean(name, [*own, *spellings])
        or did_you_mean(name, BUILT_INS)
        or f"The manual lists them, as does `help functions` at the prompt. To define your own, write `{name}(x) = …`."
    )


@cache
def reader_named(path: str) -> Reader:
    reader: Reader = resolve_name(f"{__package__}.{path.replace('.', ':')}")
    return reader


def misplaced_directive(_: Scope, call: tree.Call, built_in: BuiltIn) -> Term:
    raise ProbworkError(
        f"`{built_in.name}` is a statement, not a value.", call.span, "Put it on a line of its own."
    )


def _write_out(scope: Scope, call: tree.Call, definition: tree.Define, want: Want) -> Term:
    assert isinstance(definition.target, tree.Call)
    name = Label(call.function.text)
    if name in scope.calling:
        raise ProbworkError(f"`{name}` calls itself.", call.span, "Use a `repeat` or `while` block.")
    limits.NESTING.check(len(scope.calling), f"`{name}`")
    parameters = [Label(parameter.span.text) for parameter in definition.target.arguments]
    nodes = arguments(call, definition.target.span.text, len(parameters)).positional
    values = [scope.term(node, Want.ITEM) for node in nodes]

    def with_values(fixed: list[Term]) -> Term:
        if len(fixed) < len(values):
            return scope.once(values[len(fixed)], lambda value: with_values([*fixed, value]))
        with scope.within(locals=dict(zip(parameters, fixed, strict=True)), calling=(*scope.calling, name)):
            body = scope.term(definition.value, Want.EVENT if want is Want.EVENT else Want.ITEM)
        _refuse_random_parameter(scope, call, body, fixed)
        return body

    return with_values([])


def _refuse_random_parameter(scope: Scope, call: tree.Call, body: Term, values: list[Term]) -> None:
    """With `f(k) = P(die > k)`, `E(f(x))` needs a probability for each value of x, and not one for them all."""
    asked = {part for measure in body.measures for part in measure.walk()}
    for value, node in zip(values, call.arguments, strict=True):
        is_one_result = isinstance(value, Local) and node.span.text not in scope.locals
        if value in asked and (is_one_result or (value.is_random and scope.measuring)):
            raise ProbworkError(
                f"`{call.function.text}` asks a question, so it cannot take the random `{node.span.text}` here.",
                node.span,
                "Give it one value at a time, as in `sum(f(k) P(x = k) for k in 1..6)`.",
            )

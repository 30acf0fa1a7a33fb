"""The named distributions, as trials.

Where books disagree on a parameter, the trial's name says which one was given, as in "Normal sd".
"""

from probwork.errors import ProbworkError
from probwork.model.kinds import NUMBER
from probwork.model.resolving.arguments import Function, arguments
from probwork.model.resolving.collections import collection
from probwork.model.resolving.names import number
from probwork.model.resolving.scope import Scope
from probwork.model.terms import Let, Local, Term, Trial
from probwork.model.values import Label
from probwork.syntax import tree

_OTHER_SPELLINGS = {"variance": "var", "sigma": "sd", "σ": "sd", "mu": "mean", "μ": "mean"}


def _family(
    name: str, *parameters: str, either: tuple[str, ...] = (), also: tuple[str, ...] = ()
) -> Function:
    """Its `parameters` may be given by place or by name. One of `either` follows them, and must be named."""
    usage = f"{name}({', '.join([*parameters, *(f'{option} = …' for option in either[:1])])})"
    options = (*parameters, *either)
    spellings = _OTHER_SPELLINGS | dict.fromkeys(also, options[0])
    options += tuple(other for other, meant in spellings.items() if meant in options)

    def function(scope: Scope, call: tree.Call) -> Term:
        given = arguments(call, usage, 0, len(parameters) + bool(either), options)
        if len(given.positional) > len(parameters):
            raise _unnamed(call, name, given.positional, either)
        nodes = dict(zip(parameters, given.positional, strict=False))
        nodes |= {spellings.get(option, option): node for option, node in given.named.items()}
        chosen = [option for option in either if option in nodes]
        wanted = len(parameters) + bool(either)
        if not len(call.arguments) == len(nodes) == wanted or len(chosen) != bool(either):
            other = f", or give `{either[1]} = …` in place of `{either[0]}`" if either else ""
            raise ProbworkError(
                f"`{name}` needs each of its parameters once.", call.span, f"Write it as `{usage}`{other}."
            )
        operands = tuple(number(scope, nodes[parameter]) for parameter in (*parameters, *chosen))
        return Trial(" ".join([name, *chosen]), operands, kind=NUMBER)

    return function


def _unnamed(
    call: tree.Call, name: str, nodes: tuple[tree.Node, ...], either: tuple[str, ...]
) -> ProbworkError:
    *before, last = (node.span.text for node in nodes)
    first, second = (f"{name}({', '.join([*before, f'{option} = {last}'])})" for option in either)
    return ProbworkError(
        f"Books disagree on what `{last}` means in `{call.span.text}`.",
        call.span,
        f"Write `{first}` or `{second}`.",
    )


def _pmf(scope: Scope, call: tree.Call) -> Term:
    bag = collection(scope, arguments(call, "pmf({0: 1/4, 1: 3/4})", 1).positional[0])
    return Trial("pmf", (bag,), kind=bag.kind.item)


def _density(scope: Scope, call: tree.Call) -> Term:
    """The formula stands in a `Let` over a random point, so its variable is no unknown and is never folded."""
    usage = "density(2x, x, 0, 1)"
    formula, variable, *ends = arguments(call, usage, 4).positional
    if not isinstance(variable, tree.Name):
        raise ProbworkError(
            "The second argument of `density` names its variable.", variable.span, f"Write it as `{usage}`."
        )
    low, high = (number(scope, end) for end in ends)
    local = Local(scope.depth, kind=NUMBER, span=variable.span)
    with scope.within(locals={**scope.locals, Label(variable.text): local}, depth=scope.depth + 1):
        height = number(scope, formula)
    if height.has_trial:
        raise ProbworkError(
            "The formula of a density cannot hold a trial.", formula.span, "Name its result on a line above."
        )
    return Trial(
        "density", (Let(local, Trial("point", (), kind=NUMBER), height, kind=NUMBER), low, high), kind=NUMBER
    )


FAMILIES: dict[str, Function] = {
    "bernoulli": _family("Bernoulli", "p"),
    "binomial": _family("Binomial", "n", "p"),
    "hypergeometric": _family("Hypergeometric", "N", "K", "n"),
    "geometric": _family("Geometric", "p"),
    **dict.fromkeys(("negativebinomial", "negative_binomial"), _family("NegativeBinomial", "r", "p")),
    "poisson": _family("Poisson", "mean", also=("lambda", "λ", "rate")),
    "pmf": _pmf,
    "uniform": _family("Uniform", "a", "b"),
    "normal": _family("Normal", "mean", either=("sd", "var")),
    "exponential": _family("Exponential", either=("rate", "mean")),
    "beta": _family("Beta", "a", "b"),
    "gamma": _family("Gamma", "shape", either=("rate", "scale")),
    "density": _density,
}

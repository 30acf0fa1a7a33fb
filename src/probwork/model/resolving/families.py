"""The named distributions, as trials.

Where books disagree on a parameter, the trial's name says which one was given, as in "Normal sd".
"""

from probwork.base.errors import ProbworkError
from probwork.builtins import BuiltIn
from probwork.model.kinds import NUMBER
from probwork.model.resolving.arguments import arguments_of, split_arguments
from probwork.model.resolving.collections import collection
from probwork.model.resolving.conventions import unnamed_parameter
from probwork.model.resolving.names import number
from probwork.model.resolving.scope import Scope
from probwork.model.terms import Apply, Let, Local, Term, Trial, const
from probwork.model.values import Label
from probwork.syntax import tree

_OTHER_SPELLINGS = {"variance": "var", "sigma": "sd", "σ": "sd", "mu": "mean", "μ": "mean"}
_POISSON_SPELLINGS = dict.fromkeys(("lambda", "λ", "rate"), "mean")


def family(scope: Scope, call: tree.Call, built_in: BuiltIn) -> Term:
    """Its parameters may be given by place or by name. One of `either` follows them, named or by a convention."""
    name, parameters, either = built_in.name, built_in.parameters, built_in.named_parameters
    options = (*parameters, *either)
    spellings = _OTHER_SPELLINGS | (_POISSON_SPELLINGS if name == "Poisson" else {})
    options += tuple(other for other, meant in spellings.items() if meant in options)
    wanted = len(parameters) + bool(either)
    given = split_arguments(call, built_in.mend, 0, wanted, options)
    nodes, remark = dict(zip(parameters, given.positional, strict=False)), ""
    if len(given.positional) > len(parameters):
        meant, remark = unnamed_parameter(scope, call, built_in, given.positional)
        nodes[meant] = given.positional[-1]
    nodes |= {spellings.get(option, option): node for option, node in given.named.items()}
    chosen = [option for option in either if option in nodes]
    if not len(call.arguments) == len(nodes) == wanted or len(chosen) != bool(either):
        raise ProbworkError(f"`{name}` needs each of its parameters once.", call.span, built_in.mend)
    operands = tuple(number(scope, nodes[parameter]) for parameter in (*parameters, *chosen))
    if scope.model.conventions.get(name) == "failures":
        return _failures(scope, name, operands)
    return Trial(" ".join([name, *chosen]), operands, kind=NUMBER, remark=remark)


def _failures(scope: Scope, name: str, operands: tuple[Term, ...]) -> Term:
    """The trials less the successes."""
    *successes, p = operands
    remark = f"By `convention({name} = failures)` only failures count, so the successes are taken from this."

    def less(r: Term) -> Term:
        trials = Trial(name, (r, p) if successes else (p,), kind=NUMBER, remark=remark)
        return Apply("-", (trials, r), kind=NUMBER)

    return scope.once(successes[0] if successes else const(1), less)


def pmf(scope: Scope, call: tree.Call, built_in: BuiltIn) -> Term:
    bag = collection(scope, arguments_of(call, built_in).positional[0])
    return Trial("pmf", (bag,), kind=bag.kind.item)


def density(scope: Scope, call: tree.Call, built_in: BuiltIn) -> Term:
    """The formula stands in a `Let` over a random point, so its variable is no unknown and is never folded."""
    formula, variable, *ends = arguments_of(call, built_in).positional
    if not isinstance(variable, tree.Name):
        raise ProbworkError(
            "The second argument of `density` names its variable.", variable.span, built_in.mend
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

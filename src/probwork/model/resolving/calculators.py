"""What tables and calculators call their functions. Each is read as the `P` or the `quantile` that it stands for."""

from dataclasses import replace

from probwork import exact
from probwork.base.errors import ProbworkError
from probwork.base.source import spanning
from probwork.builtins import BuiltIn
from probwork.exact.lazy import sympy
from probwork.model.describe import describe
from probwork.model.evaluate import evaluate
from probwork.model.kinds import NUMBER
from probwork.model.operations import unknown
from probwork.model.resolving.arguments import split_arguments
from probwork.model.resolving.functions import of_numbers
from probwork.model.resolving.names import number
from probwork.model.resolving.scope import Scope, apply
from probwork.model.terms import TRUE, Apply, Const, Measure, Term, Trial, both, const, probability
from probwork.model.values import Label, as_number
from probwork.syntax import tree

# Each function's trial, with the parameters that it takes in order.
_TRIALS = {
    name: trial
    for names, trial in {
        "binompdf binomcdf dbinom pbinom": ("Binomial", "n", "p"),
        "poissonpdf poissoncdf dpois ppois": ("Poisson", "mean"),
        "geometpdf geometcdf": ("Geometric", "p"),
        "normalcdf invNorm pnorm qnorm": ("Normal sd", "mean", "sd"),
        "BetaCDF": ("Beta", "a", "b"),
    }.items()
    for name in names.split()
}
_OF_ONE_VALUE = ("binompdf", "poissonpdf", "geometpdf", "dbinom", "dpois")
_DEFAULTS = {"Normal sd": {"mean": const(0), "sd": const(1)}}
_NAMES_IN_R = {"size": "n", "prob": "p", "lambda": "mean"}
# A TI-84 has no infinity, and its manual says to write 1E99.
_ENDLESS = 10**99


def short_form(scope: Scope, call: tree.Call, built_in: BuiltIn) -> Term:
    family, *parameters = _TRIALS[built_in.name]
    given = {**_DEFAULTS.get(family, {}), **_arguments(scope, call, built_in, parameters)}
    if missing := [name for name in built_in.parameters if name not in given]:
        raise ProbworkError(f"`{call.span.text}` lacks its `{missing[0]}`.", call.span, built_in.mend)
    if built_in.name == "BetaCDF" and scope.measuring == "root":  # An equation needs it as a formula.
        x, a, b = (exact.to_sympy(as_number(evaluate(given[name]))) for name in built_in.parameters)
        return const(sympy.betainc_regularized(a, b, 0, x))
    trial = Trial(family, tuple(given.pop(name) for name in parameters), kind=NUMBER)
    if (
        scope.model.conventions.get(family) == "failures"
    ):  # There the family's own name would mean another count.
        trial = trial.at(spanning("trials to the first success"))
    if "q" in given:
        measure = Measure("quantile", (trial, given["q"]), TRUE, kind=NUMBER)
    elif "low" in given:
        measure = probability(_between(scope, call, trial, given))
    else:
        sign = "=" if built_in.name in _OF_ONE_VALUE else "<="
        measure = probability(Apply(sign, (trial, *given.values())))
    return replace(measure, called=call.span.text)


def _arguments(scope: Scope, call: tree.Call, built_in: BuiltIn, parameters: list[str]) -> dict[str, Term]:
    """The family's own parameters may be named, as they often are in R."""
    options = (*parameters, *(other for other, meant in _NAMES_IN_R.items() if meant in parameters))
    given = split_arguments(call, built_in.mend, 0, len(built_in.parameters), options)
    nodes = {_NAMES_IN_R.get(name, name): node for name, node in given.named.items()}
    nodes |= dict(zip([p for p in built_in.parameters if p not in nodes], given.positional, strict=False))
    if len(nodes) < len(call.arguments):
        raise ProbworkError(f"`{built_in.name}` needs each of its arguments once.", call.span, built_in.mend)
    terms = {name: number(scope, node) for name, node in nodes.items()}
    for name, term in terms.items():
        if term.is_random:
            mend = "Name the variable, and ask for its probability with `P(…)`."
            raise ProbworkError(f"The `{name}` of `{built_in.name}` cannot be random.", term.span, mend)
    return terms


def _between(scope: Scope, call: tree.Call, trial: Trial, ends: dict[str, Term]) -> Term:
    low, high = ends["low"], ends["high"]
    if apply(">", low, high) == TRUE:
        mend = "Put the lower end first."
        raise ProbworkError(f"The ends of `{call.span.text}` are in the wrong order.", call.span, mend)
    is_open_below = low in (const(-_ENDLESS), const(-sympy.oo))
    is_open_above = high in (const(_ENDLESS), const(sympy.oo))
    if is_open_below and is_open_above:
        return Apply("<", (trial, const(sympy.oo)))
    if is_open_below or is_open_above:
        return Apply("<=", (trial, high)) if is_open_below else Apply(">=", (trial, low))
    words = " <= ".join(map(describe, (low, trial, high)))
    event = scope.once(trial, lambda x: both(Apply("<=", (low, x)), Apply("<=", (x, high))))
    return event.at(spanning(words))


def of_standard_normal(scope: Scope, call: tree.Call, built_in: BuiltIn) -> Term:
    if call.function.text == "phi":
        raise ProbworkError(
            "There is no function `phi`: books keep the small letter for the density.",
            call.function.span,
            f"For the area to the left, write `Φ{call.span.text.removeprefix('phi')}`.",
        )
    return of_numbers(scope, call, built_in)


def root(scope: Scope, call: tree.Call, built_in: BuiltIn) -> Term:
    """A root as answers print it."""
    from probwork.exact.roots import real_roots

    match (*call.arguments, *call.given):
        case (
            tree.Comparison(operands=sides, signs=("=",)),
            tree.Comparison(operands=(first, tree.Name() as name, last), signs=("<", "<")) as interval,
        ):
            x = unknown(Label(name.text))
        case _:
            raise ProbworkError("`root` needs an equation and two ends.", call.span, built_in.mend)
    with scope.within(locals={**scope.locals, Label(name.text): const(x)}, measuring="root"):
        terms = [number(scope, node) for node in (*sides, first, last)]
    values = [exact.to_sympy(as_number(term.value)) for term in terms if isinstance(term, Const)]
    if len(values) < len(terms) or any(t.unknowns - {x} for t in terms) or any(t.unknowns for t in terms[2:]):
        mend = f"For a formula, ask `solve({call.arguments[0].span.text}, {name.text})`."
        raise ProbworkError(f"`root` takes only numbers and `{name.text}`.", call.span, mend)
    left, right, low, high = values
    found = real_roots(left - right, x, low, high)
    if len(found) != 1:
        raise ProbworkError(
            f"This equation has {len(found) or 'no'} solutions with {interval.span.text}.",
            call.span,
            "Give two ends that have just one between them.",
        )
    return const(found[0])

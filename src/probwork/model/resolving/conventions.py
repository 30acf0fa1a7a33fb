"""Which book's reading a family gets where books disagree: `convention(Normal = sd)`, and `N(μ, σ²)`."""

from probwork.base.errors import ProbworkError, listing
from probwork.builtins import BUILT_INS, BuiltIn
from probwork.model.resolving.scope import Scope
from probwork.syntax import tree
from probwork.syntax.words import built_in_named

_CONVENTION = BUILT_INS["convention"]


def add_conventions(scope: Scope, call: tree.Call) -> None:
    if not call.arguments or call.given:
        raise ProbworkError("`convention` needs a family and its reading.", call.span, _CONVENTION.mend)
    chosen: dict[str, str] = {}
    for node in call.arguments:
        family, reading = _convention(node)
        if chosen.setdefault(family, reading) != reading:
            raise ProbworkError(f"`{family}` is given two conventions.", node.span, "Keep one.")
    scope.change(conventions={**scope.model.conventions, **chosen})


def _convention(node: tree.Node) -> tuple[str, str]:
    match node:
        case tree.Comparison(operands=(tree.Name() as name, tree.Name() as word), signs=("=",)):
            family = built_in_named(name.text.capitalize()) if name.text.islower() else None
            family = family or built_in_named(name.text)
        case _:
            raise ProbworkError(f"`{node.span.text}` is not a convention.", node.span, _CONVENTION.mend)
    if family is None or family.name not in _CONVENTION.options:
        mend = f"There are conventions for {listing(_CONVENTION.options)}."
        raise ProbworkError(f"`{name.text}` has no convention to choose.", name.span, mend)
    readings = _CONVENTION.options[family.name]
    reading = word.text.casefold().replace("variance", "var")
    if reading not in readings:
        first, second = (f"`convention({family.name} = {each})`" for each in readings)
        raise ProbworkError(
            f"`{word.text}` is not a way to read `{family.name}`.", word.span, f"Write {first} or {second}."
        )
    return family.name, reading


def unnamed_parameter(
    scope: Scope, call: tree.Call, family: BuiltIn, nodes: tuple[tree.Node, ...]
) -> tuple[str, str]:
    """What the last of these parameters is, and a sentence for the steps that says why."""
    name, last = family.name, nodes[-1]
    reading = scope.model.conventions.get(name)
    if name == "Normal" and _is_square(last):
        if reading == "sd":
            raise ProbworkError(
                f"`{last.span.text}` is written as a variance, but the convention is `Normal = sd`.",
                last.span,
                f"Write {_spellings(family, nodes)}.",
            )
        return "var", f"`{last.span.text}` is written as a square, so it is the variance."
    if reading:
        return reading, f"By `convention({name} = {reading})`, {last.span.text} is the {reading}."
    if name == "Normal" and isinstance(last, tree.Numeral) and last.text in ("1", "1.0"):
        return "sd", ""
    first, second = (f"`convention({name} = {each})`" for each in family.named_parameters)
    raise ProbworkError(
        f"Books disagree on what `{last.span.text}` means in `{call.span.text}`.",
        call.span,
        f"Write {_spellings(family, nodes)}. To settle it for good, first write {first} or {second}.",
    )


def _is_square(node: tree.Node) -> bool:
    """`15^2`, or `σ²/n` as the variance of a mean is written."""
    match tree.bare(node):
        case tree.Binary(sign="/", left=top):
            return _is_square(top)
        case tree.Binary(sign="^", right=exponent):
            return tree.bare(exponent) == tree.Numeral(exponent.span, "2")
    return False


def _spellings(family: BuiltIn, nodes: tuple[tree.Node, ...]) -> str:
    *before, last = (node.span.text for node in nodes)
    return " or ".join(
        f"`{family.name}({', '.join([*before, f'{option} = {last}'])})`" for option in family.named_parameters
    )

"""Whether a term of a student's working is right but for the rounding of its decimals."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from fractions import Fraction

from probwork import exact
from probwork.base.errors import ProbworkError
from probwork.checking.readings import Reading, Valuer
from probwork.checking.targets import Target
from probwork.exact import Number, Rational
from probwork.model.values import Value, as_number
from probwork.syntax import tree
from probwork.syntax.words import ARITHMETIC_FUNCTIONS

_LONGEST = 400
# A product of coarser decimals may come near the answer by luck.
_FEWEST_FIGURES = 3


def is_within_rounding(reading: Reading, target: Target, valuer: Valuer, exactly: Collection[Value]) -> bool:
    """Each decimal moves by half its last place, but for those whose values are known `exactly`."""
    if reading.precision is not None:
        return target.rounds_to(reading)
    if reading.node is None or len(reading.text) > _LONGEST:
        return False
    if not (target.is_finite_number and Target(reading.value).is_finite_number):
        return False
    try:
        return _can_reach(reading, target.number, valuer, exactly)
    except ProbworkError:
        return False


def worked_out(reading: Reading, exactly: Collection[Value]) -> Reading | None:
    """Arithmetic on rounded decimals, such as `1 - 0.3799`, as the decimal that it comes to."""
    rounded = [each for text, each in reading.decimals.items() if exact.read_number(text) not in exactly]
    if reading.node is None or reading.precision or not (rounded and Target(reading.value).is_finite_number):
        return None
    if all(map(_is_part_of_sum, reading.node.walk())):
        decimal = exact.round_half_up(
            as_number(reading.value), max(each.places for each in reading.decimals.values())
        )
    elif (figures := min(each.figures for each in rounded)) >= _FEWEST_FIGURES:
        decimal = exact.significant(as_number(reading.value), figures)
    else:
        return None
    return Reading(f"{decimal:f}", exact.tidy(Fraction(decimal)))


def _is_part_of_sum(node: tree.Node) -> bool:
    if isinstance(node, tree.Binary | tree.Unary):
        return node.sign in ("+", "-")
    return isinstance(node, tree.Numeral | tree.Group)


def _can_reach(reading: Reading, goal: Number, valuer: Valuer, exactly: Collection[Value]) -> bool:
    """Move every decimal to the end of its range that helps. Any value on the way there can be reached."""
    assert reading.node is not None
    node, typed = reading.node, as_number(reading.value)

    def value_with(values: dict[str, Rational]) -> Number:
        return as_number(valuer(_with_values(node, values)))

    towards, moved = exact.compare(goal, typed), {}
    for text, precision in reading.decimals.items():
        if (value := exact.read_number(text)) and value not in exactly:
            half = Fraction(10) ** -precision.places / 2
            effect = exact.compare(value_with({text: value + half}), typed)
            moved[text] = exact.tidy(value + half * effect * towards)
    return bool(moved) and exact.compare(goal, value_with(moved)) != towards


def _with_values(node: tree.Node, values: Mapping[str, exact.Rational]) -> tree.Node:
    """Only arithmetic is entered: the 1.5 of `P(X > 1.5)` is no rounded result."""
    match node:
        case tree.Numeral(text=text) if text in values:
            return replace(node, text=exact.spell_for_sympy(values[text]))
        case tree.Binary():
            return replace(node, left=_with_values(node.left, values), right=_with_values(node.right, values))
        case tree.Unary():
            return replace(node, operand=_with_values(node.operand, values))
        case tree.Group():
            return replace(node, inner=_with_values(node.inner, values))
        case tree.Ratio():
            return replace(node, terms=tuple(_with_values(term, values) for term in node.terms))
        case tree.Call() if node.function.text in ARITHMETIC_FUNCTIONS:
            return replace(node, arguments=tuple(_with_values(each, values) for each in node.arguments))
    return node

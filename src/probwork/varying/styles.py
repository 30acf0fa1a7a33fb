"""A value in the text for students: as it was typed, or else in the style of the numbers that it comes from."""

from contextlib import suppress
from enum import IntEnum

from probwork import exact
from probwork.answers.maths import as_decimal
from probwork.base.errors import ProbworkError
from probwork.model.describe import describe
from probwork.model.model import Model
from probwork.model.values import Label, Value, spell
from probwork.steps.numbers import Style
from probwork.syntax import parse_expression, tree

_MOST_PLACES = 12


class _Form(IntEnum):
    """Where numbers of two forms meet, the later form wins.

    `MULTIPLE` is the 2 of `2p`, which counts nothing. A `QUOTIENT` of whole numbers is 1/8, but 12.5.
    """

    MULTIPLE = 0
    COUNT = 1
    QUOTIENT = 2
    DECIMAL = 3
    FRACTION = 4
    PERCENTAGE = 5


def styled(value: Value, expression: tree.Node, model: Model) -> str:
    """It is never rounded unless the expression rounds it, since students must be able to reach the key's answer."""
    if isinstance(value, Label):
        return value.text
    node = _meaning(expression, model)
    if _is_plain(node) or (isinstance(expression, tree.Name) and Label(expression.text) in model.varied):
        return node.span.text
    if isinstance(value, tuple):
        return f"[{', '.join(styled(item, expression, model) for item in value)}]"
    if isinstance(value, bool) or not exact.is_rational(value):
        return spell(value)
    form = _form(expression, model)
    if form is _Form.PERCENTAGE and (100 * value).denominator == 1:
        return f"{100 * value}%"
    if form in (_Form.DECIMAL, _Form.PERCENTAGE) or (form is _Form.QUOTIENT and not -1 < value < 1):
        return as_decimal(value, _MOST_PLACES, form is _Form.PERCENTAGE).typed.replace("−", "-") or spell(
            value
        )
    return spell(value)


def _meaning(node: tree.Node, model: Model) -> tree.Node:
    """What was typed for a name, and any other expression itself."""
    node = tree.bare(node)
    if isinstance(node, tree.Name) and Label(node.text) in model.defined_at:
        with suppress(ProbworkError):  # Not every value is spelt in the language.
            return parse_expression(describe(model.names[Label(node.text)]))
    return node


def _is_plain(node: tree.Node) -> bool:
    """Whether it is a value already, with nothing in it to work out."""
    match node:
        case tree.ListOf() | tree.BagOf() | tree.Ratio():
            return all(
                (isinstance(part, tree.Name) and part.quoted) or _is_plain(part) for part in node.children
            )
    return exact.read_number(node.span.text) is not None


def _form(node: tree.Node, model: Model, whole: _Form = _Form.MULTIPLE) -> _Form:
    """`whole` is the form of a small whole number here."""
    match tree.bare(node):
        case tree.Numeral(text=text) if text.isdecimal():
            return whole if len(text) == 1 else _Form.COUNT
        case tree.Numeral(text=text):
            is_decimal = "." in text or "e" in text.casefold()
            return _Form.PERCENTAGE if "%" in text else _Form.DECIMAL if is_decimal else _Form.FRACTION
        case tree.Name() as name:
            meaning = _meaning(name, model)
            if "/" in meaning.span.text and _is_plain(meaning):
                return _Form.FRACTION
            return _Form.COUNT if isinstance(meaning, tree.Name) else _form(meaning, model, _Form.COUNT)
        case tree.Call(function=tree.Name(text="round"), arguments=(rounded, *_)):
            return _Form.PERCENTAGE if _form(rounded, model) is _Form.PERCENTAGE else _Form.DECIMAL
        case tree.Call(function=tree.Name(text="P" | "E" | "Var" | "SD")) if Style.of(model, "").in_decimals:
            return _Form.DECIMAL
        case tree.Binary(sign="*" | "" | "/" as sign, left=left, right=right):
            return _of_product(_form(left, model, whole), sign, _form(right, model, whole))
    return max((_form(part, model, whole) for part in tree.bare(node).children), default=whole)


def _of_product(left: _Form, sign: str, right: _Form) -> _Form:
    """2% of 25 people is 0.5 people, and 2% over 8% is 0.25."""
    if right is _Form.PERCENTAGE and sign == "/":
        return _Form.DECIMAL
    if _Form.PERCENTAGE in (left, right) and sign != "/" and {left, right} & {_Form.COUNT, _Form.DECIMAL}:
        return _Form.DECIMAL
    is_quotient_of_wholes = sign == "/" and max(left, right) <= _Form.COUNT
    return _Form.QUOTIENT if is_quotient_of_wholes else max(left, right)

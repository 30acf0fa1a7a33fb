"""The ways to put brackets into a term, of the kinds that people leave out."""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

from probwork.base.errors import ProbworkError
from probwork.checking.readings import Reading, Valuer
from probwork.syntax import parse_expression, tree

# The places of the first and last operands inside one pair of brackets.
Pair: TypeAlias = tuple[int, int]

_BINDING = {"+": 1, "-": 1, "*": 2, "": 2, "/": 2, "mod": 2, "^": 3, "..": 0}
_LONGEST = 200


def bracketings(reading: Reading, valuer: Valuer) -> Iterator[Reading]:
    """The term with brackets put in, in each likely way that gives it a value."""
    if reading.node is None or len(reading.text) > _LONGEST:
        return
    span = reading.node.span
    for inner in (reading.node, *(n.inner for n in reading.node.walk() if isinstance(n, tree.Group))):
        operands, signs = _flattened(inner)
        for pairs in _placings(signs):
            text = span.typed
            for first, last in reversed(pairs):
                start, end = operands[first].span.start - span.start, operands[last].span.end - span.start
                text = f"{text[:start]}({text[start:end]}){text[end:]}"
            try:
                yield Reading(" ".join(text.split()), valuer(node := parse_expression(text)), node)
            except ProbworkError:
                continue


def _flattened(node: tree.Node) -> tuple[list[tree.Node], list[str]]:
    if not isinstance(node, tree.Binary):
        return [node], []
    (left, left_signs), (right, right_signs) = _flattened(node.left), _flattened(node.right)
    return left + right, [*left_signs, node.sign, *right_signs]


def _placings(signs: Sequence[str]) -> Iterator[tuple[Pair, ...]]:
    """Brackets round the end, the start or two neighbours, or on both sides of a division."""
    last = len(signs)
    ends = [(first, last) for first in range(1, last)]
    starts = [(0, final) for final in range(1, last)]
    neighbours = [(first, first + 1) for first in range(1, last - 1)]
    yield from ((pair,) for pair in ends + starts + neighbours if _matters(signs, pair))
    for place, sign in enumerate(signs):
        top, bottom = (0, place), (place + 1, last)
        if sign == "/" and _matters(signs, top) and _matters(signs, bottom):
            yield top, bottom


def _matters(signs: Sequence[str], pair: Pair) -> bool:
    first, last = pair
    loosest = min((_BINDING[sign] for sign in signs[first:last]), default=9)
    before, after = signs[first - 1] if first else "+", signs[last] if last < len(signs) else "+"
    return loosest < max(_BINDING[before] + (before in ("-", "/")), _BINDING[after])

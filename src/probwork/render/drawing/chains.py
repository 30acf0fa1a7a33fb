"""The scene of a chain: states in a row if each moves only to its neighbours, and otherwise in a ring.

Places are complex numbers here, so that turning an arrow is a product.
"""

import cmath
import math
from collections.abc import Iterator
from dataclasses import replace

from probwork.answers.figures import StateDiagram
from probwork.render.drawing.shapes import (
    COLOURS,
    FONT_SIZE,
    GREY,
    Disc,
    Label,
    Path,
    Place,
    Scene,
    Shape,
    room_for,
)
from probwork.render.lines import clipped
from probwork.render.phrases import cell_text

_GAP, _LOOP, _BOW, _HEAD, _PAD, _CLEAR, _PIECES = 90, 17, 9, 9, 8, 12, 36
_LONGEST_NAME, _LONGEST_ROW = 12, 9


def chain_scene(diagram: StateDiagram) -> Scene:
    names = [clipped(name, _LONGEST_NAME) for name in diagram.states]
    radius = max(18, room_for(names) / 2 + 5)
    apart = 2 * radius + max(_GAP, room_for(cell_text(move.chance) for move in diagram.moves) + 40)
    if len(names) <= _LONGEST_ROW and all(abs(move.source - move.target) <= 1 for move in diagram.moves):
        centres, outwards = [complex(apart * place) for place in range(len(names))], [-1j] * len(names)
    else:
        outwards = [-1j * cmath.exp(2j * math.pi * place / len(names)) for place in range(len(names))]
        crowding = max(1.4, 0.55 * len(diagram.moves) / len(names))
        centres = [way * crowding * apart / (2 * math.sin(math.pi / len(names))) for way in outwards]
    colours = {at: COLOURS[n % len(COLOURS)] for n, members in enumerate(diagram.classes) for at in members}
    pairs = {(move.source, move.target) for move in diagram.moves}
    curves = [
        _loop(centres[move.source], outwards[move.source], radius)
        if move.source == move.target
        else _arc(centres[move.source], centres[move.target], radius, (move.target, move.source) in pairs)
        for move in diagram.moves
    ]
    shapes: list[Shape] = [part for curve in curves for part in _arrow(curve)]
    for place, centre in enumerate(centres):
        shapes += (
            Disc(_place(centre), radius, colours[place], colours[place], 0.12),
            Label(_place(centre), names[place]),
        )
    taken: list[complex] = []
    for move, curve in zip(diagram.moves, curves, strict=True):
        others = [point for other in curves if other is not curve for point in other]
        taken.append(_beside(curve, text := cell_text(move.chance), others, taken))
        shapes.append(Label(_place(taken[-1]), text, colour=colours[move.source]))
    return _framed(shapes)


def _loop(centre: complex, outward: complex, radius: float) -> list[complex]:
    middle = centre + outward * (radius + _LOOP / 2)
    ring = (middle - outward * _LOOP * cmath.exp(2j * math.pi * piece / _PIECES) for piece in range(_PIECES))
    return [point for point in ring if abs(point - centre) > radius]


def _arc(start: complex, end: complex, radius: float, has_opposite: bool) -> list[complex]:
    """Two opposite arrows each bow to their own left."""
    way = (end - start) / abs(end - start)
    side = -1j * way * _BOW if has_opposite else 0
    turn = cmath.exp(-0.3j) if has_opposite else 1
    first, last = start + way * turn * (radius + 1), end - way / turn * (radius + 1)
    shares = (piece / _PIECES for piece in range(_PIECES + 1))
    return [first + (last - first) * share + side * 4 * share * (1 - share) for share in shares]


def _arrow(curve: list[complex]) -> Iterator[Shape]:
    tip = curve[-1]
    back = next(point for point in reversed(curve) if abs(point - tip) >= _HEAD) - tip
    barbs = (tip + back / abs(back) * _HEAD * cmath.exp(1j * turn) for turn in (0.4, -0.4))
    yield Path(tuple(map(_place, curve)), GREY, thickness=1.2)
    yield Path(tuple(map(_place, (tip, *barbs))), "", GREY)


def _beside(curve: list[complex], text: str, other_curves: list[complex], labels: list[complex]) -> complex:
    """A place for the text on the curve's left: the nearest to its middle that is clear, or else the clearest."""
    wide, tall = room_for([text]) / 2, FONT_SIZE / 2

    def at(piece: int) -> complex:
        along = curve[piece + 1] - curve[piece - 1]
        left = -1j * along / abs(along)
        return curve[piece] + left * (3 + abs(left.real) * wide + abs(left.imag) * tall)

    def clearance(place: complex) -> float:
        gaps = [max(abs((p - place).real) - wide, abs((p - place).imag) - tall) for p in other_curves]
        gaps += [max(abs((p - place).real) - 2 * wide, abs((p - place).imag) - 2 * tall) for p in labels]
        return min([*gaps, _CLEAR])

    middle = len(curve) // 2
    pieces = sorted(
        range(middle // 3 + 1, len(curve) - middle // 3 - 1), key=lambda piece: abs(piece - middle)
    )
    return max(map(at, pieces), key=clearance)


def _place(point: complex) -> Place:
    return point.real, point.imag


def _corners(shape: Shape) -> tuple[Place, ...]:
    if isinstance(shape, Path):
        return shape.points
    if isinstance(shape, Disc):
        (x, y), wide, tall = shape.centre, shape.radius, shape.radius
    else:
        (x, y), wide, tall = shape.place, room_for([shape.text]) / 2, FONT_SIZE / 2
    return (x - wide, y - tall), (x + wide, y + tall)


def _framed(shapes: list[Shape]) -> Scene:
    """The scene that just holds the shapes, moved to its top left."""
    across, down = zip(*(corner for shape in shapes for corner in _corners(shape)), strict=True)
    left, top = min(across) - _PAD, min(down) - _PAD

    def moved(place: Place) -> Place:
        return place[0] - left, place[1] - top

    def placed(shape: Shape) -> Shape:
        if isinstance(shape, Path):
            return replace(shape, points=tuple(map(moved, shape.points)))
        if isinstance(shape, Disc):
            return replace(shape, centre=moved(shape.centre))
        return replace(shape, place=moved(shape.place))

    return Scene(max(across) + _PAD - left, max(down) + _PAD - top, tuple(map(placed, shapes)))

"""The scenes of trees, Venn diagrams and confusion matrices."""

from collections.abc import Iterator, Sequence
from itertools import count

from probwork.answers import maths
from probwork.answers.figures import Branch, Matrix, Tree, Venn
from probwork.render.drawing.shapes import (
    BLUE,
    COLOURS,
    GREY,
    INK,
    PAPER,
    RULE,
    Anchor,
    Disc,
    Label,
    Path,
    Place,
    Scene,
    Shape,
    box,
    room_for,
)
from probwork.render.lines import clipped
from probwork.render.phrases import cell_text, region_label

_ROW, _FORK, _PAD = 32, 30, 8


def tree_scene(tree: Tree) -> Scene:
    shapes: list[Shape] = []
    leaves: list[Label] = []
    root = _PAD + room_for([tree.root]) + (_PAD if tree.root else 0)
    stages = list(_stages(tree, root))
    rows = (_ROW * (row + 0.75) for row in count())

    def grown(branches: Sequence[Branch], depth: int, start: float) -> float:
        """Draw these branches from `start`, and give the height of their fork."""
        left, name, _ = stages[depth]
        midway, levels = (left + _FORK + name - _PAD) / 2, []
        for branch in branches:
            after = name + room_for([branch.name]) + _PAD / 2
            levels.append(y := grown(branch.branches, depth + 1, after) if branch.branches else next(rows))
            shapes.append(Label((midway, y - 10), cell_text(branch.chance), colour=BLUE))
            shapes.append(Label((name, y), branch.name, "start"))
            if branch.product:
                leaves.append(Label((stages[-1][2] + _PAD, y), cell_text(branch.product), "start"))
        middle = (levels[0] + levels[-1]) / 2
        stem = (start, middle), (left, middle)
        shapes.extend(Path((*stem, (left + _FORK, y), (name - _PAD, y))) for y in levels)
        return middle

    y = grown(tree.branches, 0, root)
    shapes.append(Label((root - _PAD, y), tree.root, "end") if tree.root else Disc((root, y), 2.5, "", GREY))
    width = stages[-1][2] + 2 * _PAD + room_for(leaf.text for leaf in leaves)
    return Scene(width, next(rows) - _ROW / 2, (*shapes, *leaves))


def _stages(tree: Tree, left: float) -> Iterator[tuple[float, float, float]]:
    """For each stage, where it forks, where its names start and where they end."""
    for branches in tree.stages():
        name = left + _FORK + room_for(cell_text(branch.chance) for branch in branches) + 2 * _PAD
        right = name + room_for(branch.name for branch in branches) + _PAD
        yield left, name, right
        left = right


# For two events and for three: the height, each circle's centre, each name's place, and each region's.
_RADIUS, _VENN_WIDTH = 110, 460
_VENNS: dict[int, tuple[int, list[Place], list[tuple[Place, Anchor]], dict[str, Place]]] = {
    2: (
        290,
        [(170, 150), (290, 150)],
        [((190, 24), "end"), ((270, 24), "start")],
        {"10": (120, 150), "11": (230, 150), "01": (340, 150), "00": (400, 268)},
    ),
    3: (
        400,
        [(170, 150), (290, 150), (230, 254)],
        [((190, 24), "end"), ((270, 24), "start"), ((230, 380), "middle")],
        {"100": (122, 125), "010": (338, 125), "001": (230, 305), "110": (230, 112)}
        | {"101": (163, 226), "011": (297, 226), "111": (230, 183), "000": (400, 350)},
    ),
}
_LONGEST_REGION = 10


def venn_scene(venn: Venn) -> Scene:
    height, centres, names, regions = _VENNS[len(venn.names)]
    shapes: list[Shape] = [Path(box(1, 1, _VENN_WIDTH - 2, height - 2), GREY, PAPER)]
    for name, centre, (place, anchor), colour in zip(venn.names, centres, names, COLOURS, strict=False):
        shapes.append(Disc(centre, _RADIUS, colour, colour, 0.12))
        shapes.append(Label(place, clipped(name, 24), anchor, colour))
    key: list[str] = []
    for region, place in regions.items():
        shapes.append(Label(place, region_label(venn.regions, region, _LONGEST_REGION, key)))
    shapes += (Label((_PAD, height + 14 + 20 * row), entry, "start") for row, entry in enumerate(key))
    return Scene(max(_VENN_WIDTH, room_for(key) + _PAD), height + 20 * len(key) + 4, tuple(shapes))


def matrix_scene(matrix: Matrix) -> Scene:
    texts = [[cell_text(maths.Num(count)) for count in row] for row in matrix.counts]
    side = max(48, room_for([*matrix.predicted, *(text for row in texts for text in row)]) + _PAD)
    left, top, tall = room_for(["actual", *matrix.actual]) + 2 * _PAD, 48, 36
    most = float(max(map(max, matrix.counts))) or 1
    width = side * len(matrix.predicted)
    shapes: list[Shape] = [
        Label((left + width / 2, 12), "predicted", colour=GREY),
        Label((left - _PAD, 34), "actual", "end", GREY),
        *(Label((left + side * (at + 0.5), 34), name) for at, name in enumerate(matrix.predicted)),
    ]
    for row, name in enumerate(matrix.actual):
        y = top + tall * row
        shapes.append(Label((left - _PAD, y + tall / 2), name, "end"))
        for column, text in enumerate(texts[row]):
            x, shade = left + side * column, float(matrix.counts[row][column]) / most
            shapes.append(Path(box(x, y, side, tall), RULE, BLUE, shade))
            shapes.append(Label((x + side / 2, y + tall / 2), text, colour=PAPER if shade > 0.7 else INK))
    return Scene(left + width + _PAD, top + tall * len(matrix.actual) + _PAD, tuple(shapes))

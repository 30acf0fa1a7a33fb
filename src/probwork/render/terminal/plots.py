"""Bars, curves and scatter plots in blocks and dots."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from string import ascii_lowercase

from probwork.answers.figures import Bars, Curve, Scatter
from probwork.render.axes import Axis, axes_of
from probwork.render.lines import Lines, clipped, padded, prose, width_of
from probwork.render.phrases import bar_labels

_ROWS = 16
_EIGHTHS = " ▏▎▍▌▋▊▉"
# A braille character is two dots wide and four high. These are its bits, by column and by row from the top.
_BRAILLE, _BITS = 0x2800, ((0x01, 0x02, 0x04, 0x40), (0x08, 0x10, 0x20, 0x80))
_SHAPES = ("○●", "△▲", "□■", "◇◆")
_LETTERS = tuple(letter + letter.upper() for letter in ascii_lowercase)
_QUERY = "★"


def bars_text(bars: Bars, room: int, digits: int) -> Lines:
    labels = [(clipped(name, room // 3), value) for name, value in bar_labels(bars.bars, digits)]
    names, values = (max(map(width_of, column)) for column in zip(*labels, strict=True))
    longest = min(40, room - names - values - 4)
    tallest = max(float(chance) for _, chance in bars.bars) or 1
    lines: Lines = []
    for (name, value), (outcome, chance) in zip(labels, bars.bars, strict=True):
        whole, eighths = divmod(round(8 * longest * float(chance) / tallest), 8)
        blocks = "█" * whole + _EIGHTHS[eighths] if bars.is_shaded(outcome) else "░" * (whole + eighths // 4)
        bar = padded(blocks, longest + 2)
        margin = " " * (names - width_of(name))
        lines.append([("", margin + name), ("faint", " │"), ("mark", bar), ("", value)])
    return lines


class _Frame:
    """A grid of characters between two axes."""

    def __init__(self, plot: Curve | Scatter, room: int) -> None:
        self.plot = plot
        self.across, self.up = axes_of(plot)
        self.margin = max((len(label) for _, label in self.up.ticks), default=0)
        self.width = min(61, room - self.margin - 8)
        # The rows divide evenly among the ticks, so that each tick is true to its row.
        gaps = len(self.up.ticks) - 1
        self.height = gaps * (_ROWS // gaps) + 1 if gaps > 0 else 1
        self.cells = [[" "] * self.width for _ in range(self.height)]

    def place(self, x: float, y: float) -> tuple[float, float]:
        """The column and the row from the top. A whole number is the middle of a character."""
        return self.across.share(x) * (self.width - 1), (1 - self.up.share(y)) * (self.height - 1)

    def cell(self, x: float, y: float) -> tuple[int, int]:
        column, row = self.place(x, y)
        return round(column), round(row)

    def put(self, x: float, y: float, character: str) -> None:
        column, row = self.cell(x, y)
        self.cells[row][column] = character

    def dot(self, column: float, row: float) -> None:
        (left, across), (top, down) = divmod(int(2 * column + 1), 2), divmod(int(4 * row + 2), 4)
        self.cells[top][left] = chr(max(ord(self.cells[top][left]), _BRAILLE) | _BITS[across][down])

    def lines(self) -> Lines:
        labels = {round(self.place(0, y)[1]): label for y, label in self.up.ticks}
        lines: Lines = prose(self.plot.up, width=self.width)
        for row, cells in enumerate(self.cells):
            side = f"{labels.get(row, ''):>{self.margin}} {'┤' if row in labels else '│'}"
            lines.append([("faint", side), ("mark", "".join(cells))])
        rule, numbers = _ruler(self.across, self.width, self.margin + 2)
        name = clipped(self.plot.across, self.width)
        centred = " " * (self.margin + 2 + (self.width - width_of(name)) // 2) + name
        return [*lines, [("faint", rule)], [("faint", numbers)], [("", centred)]]


def _ruler(axis: Axis, width: int, margin: int) -> tuple[str, str]:
    rule, numbers = ["─"] * width, ""
    for x, label in axis.ticks:
        column = round(axis.share(x) * (width - 1))
        rule[column], start = "┬", max(0, margin + column - len(label) // 2)
        if start > len(numbers) or not numbers:
            numbers = numbers.ljust(start) + label
    return "└".rjust(margin) + "".join(rule), numbers


def _between(start: tuple[float, float], end: tuple[float, float]) -> Iterator[tuple[float, float]]:
    (left, top), (right, bottom) = start, end
    dots = int(max(2 * abs(right - left), 4 * abs(bottom - top))) + 1
    return ((left + (right - left) * n / dots, top + (bottom - top) * n / dots) for n in range(dots + 1))


def curve_text(curve: Curve, room: int) -> Lines:
    frame = _Frame(curve, room)
    places = [None if y is None else frame.place(x, y) for x, y in curve.points]
    floor = frame.place(0, 0)[1]

    def trace(places: Sequence[tuple[float, float] | None], is_filled: bool) -> None:
        for start, end in pairwise([*places, None]):
            for column, row in _between(start, end or start) if start else ():
                for dot in _between((column, row), (column, floor if is_filled else row)):
                    frame.dot(*dot)

    trace(places, curve.is_filled and curve.shaded is None)
    for part in curve.shaded_parts():
        trace([frame.place(*point) for point in part], True)
    if curve.is_discrete and 2 * len(curve.points) <= frame.width:
        for x, y in curve.points:
            if y is not None:
                frame.put(x, y, "•")
    if curve.mark:
        frame.put(*curve.mark, "★")
    return frame.lines()


def scatter_text(scatter: Scatter, room: int) -> Lines:
    frame, groups = _Frame(scatter, room), scatter.groups
    marks = _SHAPES if len(groups) <= len(_SHAPES) else _LETTERS
    mark = {group: marks[place % len(marks)] for place, group in enumerate(groups)}
    for point in sorted(scatter.points, key=lambda point: point.is_neighbour):
        frame.put(point.x, point.y, mark[point.group][point.is_neighbour])
    frame.put(*scatter.query, _QUERY)
    key = [f"{mark[group][0]}\u00a0{group}" for group in groups if group]
    neighbours = "".join(mark[group][1] for group in groups)
    legend = prose("   ".join([*key, f"{neighbours}\u00a0neighbours", f"{_QUERY}\u00a0query"]), width=room)
    legend = [[(style, text.replace("\u00a0", " "))] for ((style, text),) in legend]
    near = [frame.cell(point.x, point.y) for point in scatter.points if point.is_neighbour]
    if hidden := len(near) - len(set(near) - {frame.cell(*scatter.query)}):
        legend += prose(f"Other marks hide {hidden} of the {len(near)} neighbours.", width=room)
    return [*frame.lines(), [], *legend]

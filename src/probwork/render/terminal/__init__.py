"""Pictures drawn in the characters of a terminal."""

from probwork.answers import Grid, maths
from probwork.answers.figures import Bars, Curve, Drawing, Matrix, Scatter, StateDiagram, Tree, Venn
from probwork.render.grids import Cells, table_text
from probwork.render.lines import Lines
from probwork.render.terminal.diagrams import chain_text, tree_text, venn_text
from probwork.render.terminal.plots import bars_text, curve_text, scatter_text


def drawn(drawing: Drawing, room: int, digits: int) -> Lines:
    match drawing:
        case Tree():
            return tree_text(drawing, room)
        case Venn():
            return venn_text(drawing)
        case StateDiagram():
            return chain_text(drawing, room)
        case Bars():
            return bars_text(drawing, room, digits)
        case Curve():
            return curve_text(drawing, room)
        case Scatter():
            return scatter_text(drawing, room)
        case Matrix(actual=actual, predicted=predicted, counts=counts):
            rows: list[tuple[str | maths.Math, ...]]
            rows = [(name, *map(maths.Num, row)) for name, row in zip(actual, counts, strict=True)]
            return table_text(Cells.of(Grid(("actual \\ predicted", *predicted), tuple(rows))), room)

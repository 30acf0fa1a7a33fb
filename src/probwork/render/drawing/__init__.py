"""Pictures for documents: each becomes one scene of shapes, which SVG and TikZ both draw."""

from probwork.answers.figures import Bars, Curve, Drawing, Matrix, Scatter, StateDiagram, Tree, Venn
from probwork.render.drawing.chains import chain_scene
from probwork.render.drawing.diagrams import matrix_scene, tree_scene, venn_scene
from probwork.render.drawing.plots import bars_scene, curve_scene, scatter_scene
from probwork.render.drawing.shapes import Scene


def scene_of(drawing: Drawing, digits: int) -> Scene:
    match drawing:
        case Tree():
            return tree_scene(drawing)
        case Venn():
            return venn_scene(drawing)
        case StateDiagram():
            return chain_scene(drawing)
        case Bars():
            return bars_scene(drawing, digits)
        case Curve():
            return curve_scene(drawing)
        case Scatter():
            return scatter_scene(drawing)
        case Matrix():
            return matrix_scene(drawing)

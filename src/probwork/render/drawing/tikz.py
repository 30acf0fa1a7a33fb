"""A scene as TikZ."""

from probwork.render.drawing.shapes import FONT_SIZE, Disc, Label, Path, Scene, Shape
from probwork.render.typeset.tex import tex_text

_ANCHORS = {"start": "base west", "middle": "base", "end": "base east"}
# The points in a pixel, and the most points that a picture may take across and down a page.
_SCALE, _WIDEST, _TALLEST = 0.75, 445, 620


def tikz(scene: Scene) -> str:
    scale = min(_SCALE, _WIDEST / scene.width, _TALLEST / scene.height)
    font = rf"\sffamily\fontsize{{{FONT_SIZE * scale:.2f}}}{{12}}\selectfont"
    used = dict.fromkeys(colour for shape in scene.shapes for colour in _colours(shape) if colour)
    return "\n".join(
        [
            rf"\begin{{tikzpicture}}[x={scale:.4f}pt, y=-{scale:.4f}pt, inner sep=0pt, font={font}]",
            *(rf"\definecolor{{c{colour}}}{{HTML}}{{{colour}}}" for colour in used),
            rf"\useasboundingbox (0,0) rectangle ({scene.width:.1f},{scene.height:.1f});",
            *(_command(shape, scale) for shape in scene.shapes),
            r"\end{tikzpicture}",
        ]
    )


def _colours(shape: Shape) -> tuple[str, ...]:
    return (shape.colour,) if isinstance(shape, Label) else (shape.stroke, shape.fill)


def _command(shape: Shape, scale: float) -> str:
    match shape:
        case Label(place=(x, _), text=text, anchor=anchor, colour=colour):
            place = f"({x:.1f},{shape.baseline:.1f})"
            return rf"\node[anchor={_ANCHORS[anchor]}, text=c{colour}] at {place} {{{tex_text(text)}}};"
        case Disc(centre=(x, y), radius=radius):
            return rf"\path[{_paint(shape, scale)}] ({x:.1f},{y:.1f}) circle ({radius * scale:.2f}pt);"
    points = [f"({x:.1f},{y:.1f})" for x, y in shape.points] + (["cycle"] if shape.fill else [])
    return rf"\path[{_paint(shape, scale)}] {' -- '.join(points)};"


def _paint(shape: Path | Disc, scale: float) -> str:
    fill = [f"fill=c{shape.fill}", f"fill opacity={shape.opacity:.2f}"] if shape.fill else []
    stroke = [f"draw=c{shape.stroke}", f"line width={shape.thickness * scale:.2f}pt"] if shape.stroke else []
    return ", ".join(fill + stroke)

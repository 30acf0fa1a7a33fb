"""A scene as SVG."""

from html import escape

from probwork.render.drawing.shapes import FONT_SIZE, PAPER, Disc, Label, Path, Scene, Shape
from probwork.render.lines import printable


def svg(scene: Scene, title: str) -> str:
    width, height = round(scene.width), round(scene.height)
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" '
            f'font-family="Helvetica, Arial, sans-serif" font-size="{FONT_SIZE}">',
            f"<title>{escape(printable(title))}</title>",
            f'<rect width="{width}" height="{height}" fill="#{PAPER}"/>',
            *map(_element, scene.shapes),
            "</svg>",
        ]
    )


def _element(shape: Shape) -> str:
    match shape:
        case Label(place=(x, _), text=text, anchor=anchor, colour=colour):
            where = f'x="{x:.1f}" y="{shape.baseline:.1f}" text-anchor="{anchor}"'
            return f'<text {where} fill="#{colour}">{escape(printable(text))}</text>'
        case Disc(centre=(x, y), radius=radius):
            return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:g}" {_paint(shape)}/>'
    points = " ".join(f"{x:.1f},{y:.1f}" for x, y in shape.points)
    return f'<{"polygon" if shape.fill else "polyline"} points="{points}" {_paint(shape)}/>'


def _paint(shape: Path | Disc) -> str:
    fill = f'fill="#{shape.fill}" fill-opacity="{shape.opacity:.2f}"' if shape.fill else 'fill="none"'
    return fill + (f' stroke="#{shape.stroke}" stroke-width="{shape.thickness:g}"' if shape.stroke else "")

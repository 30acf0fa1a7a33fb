"""`plot P(…)` shades just the values at which the event holds."""

import pytest

from probwork.render.drawing import scene_of
from probwork.render.phrases import DIGITS
from tests.pictures.drawing import figure


@pytest.mark.parametrize(
    ("text", "edges"),
    [
        ("plot P(90 < X < 120)", [90, 120]),
        ("plot P(100 < X < 100.1)", [100, 100.1]),
        ("plot P(5 < |X - 100| < 20)", [80, 95, 105, 120]),
        ("P(X < t) = 1/2; plot P(t < X < E(X) + 5)", [100, 105]),
        ("plot normalcdf(-1, 2)", [-1, 2]),
    ],
)
def test_the_edges_under_a_curve(text, edges):
    (curve,) = figure(f"X ~ N(100, 15^2); {text}").parts
    assert [edge for stretch in curve.shaded for edge in stretch] == pytest.approx(edges, abs=1e-3)
    assert sum(bool(getattr(shape, "fill", "")) for shape in scene_of(curve, DIGITS).shapes) == len(edges) / 2


@pytest.mark.parametrize(
    ("text", "outcomes"),
    [
        ("plot P(2 <= Po(2) < 5)", (2, 3, 4)),
        ("a ~ die; b ~ die; plot P(a + b > 10 | a > 3)", (11, 12)),
        ("c ~ pick({red: 2, blue: 1}); plot P(c = red)", ("red",)),
    ],
)
def test_the_bars_that_stand_out(text, outcomes):
    drawn = figure(text)
    assert drawn.parts[0].shaded == outcomes
    assert "░" in str(drawn)

"""The limits on a picture, past which nobody could read it."""

from probwork.limits import Limit

LEAVES = Limit(
    100, "branches in one picture", "Name fewer or coarser stages, as in `tree(x > 4, y is even)`."
)
BARS = Limit(200, "bars", "Group the outcomes, or list them with `ask dist(…)`.")
POINTS = Limit(2_000, "points in one plot", "Plot a shorter range.")

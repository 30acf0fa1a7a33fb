"""The refusals that let another method be tried."""

from probwork.errors import Unsolved

__all__ = ["Divergent", "Unsolved", "infinite_density"]


class Divergent(Unsolved):
    """An integral over a pole, which is infinite or has no value."""


def infinite_density() -> Unsolved:
    return Unsolved("The density is infinite at this value.", mend="Condition on an interval instead.")

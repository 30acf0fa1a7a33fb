"""Marking in this process, as the commands' worker does."""

from functools import cache

from probwork.checking.marks import Response, Rules
from probwork.frontends.cli.marker import Marker
from probwork.frontends.cli.reports import Text
from tests.helpers import PROBLEMS


@cache
def marker(key, rules=Rules()):  # noqa: B008
    """A marker for a key of one question, whose id is 1."""
    held = Marker(Text(key, "key.prob", PROBLEMS), rules)
    list(held.solve())
    list(held.work_mistakes("1", (), None))
    return held


def mark(key, typed, is_stored_number=False, **rules):
    (found,) = marker(key, Rules(**rules)).marks("1", [Response(typed, is_stored_number)])
    return found


def verdict(key, typed, **options):
    return mark(key, typed, **options).verdict

"""The refusal that lets another method be tried."""

from probwork.errors import ProbworkError


class Unsolved(ProbworkError):
    """A question that makes sense, and that the methods here cannot do."""

"""The limits on questions about named distributions, and the refusal of one that no method here can do."""

from probwork.errors import ProbworkError
from probwork.limits import Limit

TERMS = Limit(200_000, "terms in one exact sum", "Use a normal approximation.")
FORMULA_TERMS = Limit(5_000, "terms in a sum of formulas", "Use smaller parameters, or give unknowns values.")
REGIONS = Limit(20_000, "separate cases", "Ask about fewer variables at once.")
RESULTS = Limit(1_000, "separate results of named distributions", "Ask only about their sum, mean or count.")
DECIMAL_BITS = Limit(1_500, "bits of a sum or integral with no closed form", "Ask for fewer digits.")


class Unsolved(ProbworkError):
    """A question that makes sense, and that the methods here cannot do."""

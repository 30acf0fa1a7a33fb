"""The limits on what is marked."""

from probwork.limits import Limit

ANSWER = Limit(5_000, "characters in one answer", "Give the last lines of the working only.")

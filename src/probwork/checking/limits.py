"""The limits on what is marked."""

from probwork.limits import Limit

ANSWER = Limit(5_000, "characters in one answer", "Give the last lines of the working only.")
# After this many of a question's mistakes have proved too slow to work, the rest are not tried.
MOST_SLOW_MISTAKES = 2

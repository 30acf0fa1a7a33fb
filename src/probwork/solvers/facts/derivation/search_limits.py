"""Limits on the search for a derivation. Past them the answer is the same, and only its steps are plainer."""

# Events that are few enough to name one by one.
SHOWN = 10
# Cases that one event is split into, unless they are the values of one variable.
CASES = 36
# Ways that are listed for so many of some events to happen.
WAYS = 64
# Values of a variable that are listed.
VALUES = 1_000
# Quantities in all the relations that are tried, and as many again for each one in the facts.
GRAPH, GRAPH_PER_FACT = 5_000, 25
# Up to this size the search goes on after it has found a derivation, in case there is a shorter one.
SMALL_GRAPH = 250
# Up to this size it looks for a plain derivation before it tries to solve for an unknown.
MIDDLING_GRAPH = 1_000
# Quantities visited in all the passes over those relations.
VISITS = 250_000
# Choices of what to call x, and facts that are tried as its equation.
TRIES = 10
# Letters that are brought in at once.
LETTERS = 3
# The degree of an equation that is solved, and the signs in it.
DEGREE, EQUATION = 12, 200

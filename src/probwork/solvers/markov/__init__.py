"""Markov chains over any states. It knows nothing of programs or terms.

`absorbing` finds where a chain ends and when, `stepping` where it is after so many rounds, and `vectors` has the
arithmetic of both.
"""

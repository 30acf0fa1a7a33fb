"""Loops, solved as absorbing chains.

`looping` explores a loop's states, `chains` holds them for `markov` to solve, and `rounds` finds how much of
the loop's length a question can see.
"""

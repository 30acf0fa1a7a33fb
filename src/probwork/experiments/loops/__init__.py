"""Loops, solved as absorbing chains.

`looping` explores a loop's states, `chains` solves them, and `rounds` finds how much of the loop's length a
question can see.
"""

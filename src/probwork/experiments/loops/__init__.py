"""Loops, solved as absorbing chains."""

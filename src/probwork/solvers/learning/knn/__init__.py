"""Nearest neighbours.

`distances` and `scaling` define a `space`. `search` shortlists rows in it, `ranking` orders them exactly,
and `voting` turns that order into votes and means. A `poll` is one row's vote, which `questions` sets out
with any `warnings`. `measuring` works the distance between two points by its formula.
"""

"""Loops with no bound that a branching process describes: a family that may die out, and a walk with one wall.

A walk that nears its wall one step at a time is such a process. Each step that it has yet to gain is one member,
and a round puts none, one or more in that member's place. So the walk's rounds are the family's total size.

`recognising` finds the process in a loop, `solver` answers from its generating function, and `starts` weighs
those answers where the start is random. `ruin` has the walk between two walls, if a place is an unknown.
"""

"""Loops that finitely many states control, while counters and running totals grow without bound.

`recognising` tells the totals from the states, and `moves` plays a round from each state with a letter for each total.
`stand_ins` gives few values to the counters that the loop itself tests.
`capping` follows a total only as far as a test of it can see. `equations` finds what is expected from each state, which
is a polynomial in the totals. `solver` answers from those, and `steps` writes them out.
`transforms` takes ratios and comparisons of totals, and `renewal` the loops that use other distributions than picks.
"""

"""Markov chains: making one, the times and counts along its path, and what its matrix alone decides."""

from functools import partial

from probwork.builtins.records import BuiltIn, Operation, Trait

_CHAIN = "X ~ markov([[1/2, 1/2], [1/4, 3/4]], start = 1)"
_clock = partial(BuiltIn, page="chains", reader="chains.clock")
_of_matrix = partial(BuiltIn, page="chains", reader="chains.of_matrix", traits=Trait.MEASURE)

CHAINS = (
    BuiltIn(
        "markov(rows)",
        "a Markov chain, from its rows or a function that makes one step; `X[n]` is its state after n steps",
        f"{_CHAIN}; P(X[2] = 1)",
        "3/8",
        page="chains",
        reader="chains.markov",
        options={"start": (), "states": ()},
    ),
    _clock(
        "hitting(X, s)",
        "the least n ≥ 0 with `X[n]` in s, a state or a set; `inf` if there is none",
        f"{_CHAIN}; E(hitting(X, 2))",
        "2",
        evaluation="chains.hitting",
    ),
    _clock(
        "returning(X, s)",
        "the least n ≥ 1 with `X[n]` in s",
        f"{_CHAIN}; E(returning(X, 1))",
        "3",
        evaluation="chains.returning",
    ),
    _clock(
        "visits(X, s)",
        "how many n ≥ 0 have `X[n]` in s",
        "X ~ markov([[3/4, 1/4], [0, 1]], start = 1); E(visits(X, 1))",
        "4",
        evaluation="chains.visits",
    ),
    _of_matrix(
        "stationary(X); stationary(X, s)",
        "each state's long-run share, as a table or a bag; or the share of s",
        f"{_CHAIN}; stationary(X, 2)",
        "2/3",
    ),
    _of_matrix(
        "transitions(X)",
        "a chain's matrix, whose rows count from 1",
        f"{_CHAIN}; transitions(X)[2, 1]",
        "1/4",
    ),
    _of_matrix(
        "period(X, s)",
        "the greatest number that divides every time at which the chain can return to s",
        "X ~ markov([[0, 1], [1, 0]]); period(X, 1)",
        "2",
    ),
)
CHAIN_OPERATIONS = (Operation("state", "chains.state"), Operation("row", "chains.row"))

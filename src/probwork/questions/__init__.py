"""Taking each statement and each question to the solver that it belongs to.

`stating` adds a statement, and `asking` answers a question. Each measure goes to one of the `sources`, and is
answered `outright` if no fact is needed. Otherwise `stated` takes it to the facts, after `pinning` has solved for
unknowns and `stated_causes` has handed back what is really an experiment. `searching`, `least` and `greatest` try
many values.
`calculating` makes a formula of a calculator function's argument, and `allowing` bounds an unknown whose best value
is sought. `equations` is `solve`.
`conditionals` puts a term in Y in the place of `E(X | Y)`, with `stated_conditionals` for the facts about one.
`estimating` sets up a simulation, or offers one. `last_answer` gives `ans` its value.
"""

from probwork.questions.asking import answer_question, answer_term
from probwork.questions.stating import state

__all__ = ["answer_question", "answer_term", "state"]

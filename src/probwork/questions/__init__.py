"""Taking each statement and each question to the solver that it belongs to."""

from probwork.questions.asking import answer_question, answer_term
from probwork.questions.stating import state

__all__ = ["answer_question", "answer_term", "state"]

"""A probability puzzle solver and symbolic calculator that shows its work."""

from importlib import import_module
from typing import TYPE_CHECKING

from probwork.locking import one_thread_at_a_time

if TYPE_CHECKING:
    from probwork.answers import Answer
    from probwork.errors import ProbworkError
    from probwork.learning import KNN, KNNRegressor, NaiveBayes
    from probwork.notebook import load_ipython_extension
    from probwork.session import Session, solve

__version__ = "0.1.0"
__all__ = [
    "KNN",
    "Answer",
    "KNNRegressor",
    "NaiveBayes",
    "ProbworkError",
    "Session",
    "load_ipython_extension",
    "solve",
]

# Loaded on first use, so that the prompt and `--help` do not wait for sympy.
_HOMES = {
    "Answer": "answers",
    "KNN": "learning",
    "KNNRegressor": "learning",
    "NaiveBayes": "learning",
    "ProbworkError": "errors",
    "load_ipython_extension": "notebook",
    "Session": "session",
    "solve": "session",
}


@one_thread_at_a_time
def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'probwork' has no attribute {name!r}")
    return getattr(import_module(f"probwork.{_HOMES[name]}"), name)

"""The language's words, for completion and for help."""

from collections.abc import Mapping

from probwork.syntax.words import built_in_named, fold

_words = str.split

STATEMENT_WORDS = _words(
    "ask check show plot given problem part table crosstab repeat until while if else end vary"
)
KEYWORDS = _words("and but or not neither nor implies given if then else for in is mod where least greatest")
CONSTANTS = _words(
    "true false pi deck rounds heads tails even odd prime face club diamond heart spade ace jack queen king"
)
PICTURES = {
    "show": ("tree", "table", "venn", "counts", "facts", "chain", "likelihoods", "neighbours", "confusion"),
    "plot": ("dist", "error", "neighbours"),
}

# The pictures that take the options of a measure.
_OPTIONS_AS = {"confusion": "accuracy", "error": "best_k"}


def options_of(function: str) -> Mapping[str, tuple[str, ...]]:
    """What a call may give by name, with the words that each can be set to."""
    built_in = built_in_named(_OPTIONS_AS.get(fold(function), function))
    return {**dict.fromkeys(built_in.named_parameters, ()), **built_in.options} if built_in else {}

"""The language's words, as the editor colours and completes them."""

from probwork.builtins import BUILT_INS
from probwork.frontends.repl import vocabulary


def completion(text: str, note: str = "") -> dict[str, object]:
    """One choice in the editor's list. A built-in has its record beside it."""
    built_in = BUILT_INS.get(text)
    if built_in is None or not note.endswith(built_in.description):
        return {"label": text, "detail": note}
    return {
        "label": text,
        "detail": built_in.usages[0].removeprefix(text),
        "info": f"{built_in.description}\n\n{built_in.example}  → {built_in.answer}",
    }


def language() -> dict[str, object]:
    words = dict.fromkeys([*vocabulary.STATEMENT_WORDS, *vocabulary.KEYWORDS, *vocabulary.CONSTANTS], "")
    notes = words | {name: built_in.description for name, built_in in BUILT_INS.items()}
    return {
        "statementWords": vocabulary.STATEMENT_WORDS,
        "keywords": vocabulary.KEYWORDS,
        "completions": [completion(text, note) for text, note in notes.items()],
    }

"""Write docs/functions.md from the built-ins' records: `python -m tests.functions_page`."""

from probwork.builtins import BUILT_INS, SECTIONS
from probwork.syntax.words import NEVER_DEFINED, fold
from tests.helpers import ROOT

PAGE = ROOT / "docs" / "functions.md"
_OPENING = """# Functions

Every built-in function, with an example. At the prompt, `:help NAME` says the same, and lists the options.
The data files are in `problems/data`.

A function that you define wins over a built-in of the same name, except for these, which are the language's own
notation: {reserved}.

<!-- Written by `python -m tests.functions_page` from src/probwork/builtins. -->
"""
_HEADINGS = "| Write | Means | Example | Answer | More |\n|---|---|---|---|---|\n"


def _row(built_in):
    aliases = f"; also {_as_code(built_in.aliases)}" if built_in.aliases else ""
    cells = (
        _as_code(built_in.usages),
        built_in.description + aliases,
        f"`{built_in.example}`",
        built_in.answer,
        f"[{built_in.page}]({built_in.page}.md)",
    )
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |\n"


def _as_code(texts):
    return ", ".join(f"`{text}`" for text in texts)


def page():
    reserved = _as_code(name for name in BUILT_INS if fold(name) in NEVER_DEFINED)
    tables = (
        f"\n## {title}\n\n{_HEADINGS}{''.join(map(_row, records))}" for title, records in SECTIONS.items()
    )
    return _OPENING.format(reserved=reserved) + "".join(tables)


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")

"""Jupyter: `%load_ext probwork` gives `%%prob` cells, which share one model."""

import sys
from collections.abc import Iterator
from typing import Any

from probwork.answers import Answer
from probwork.answers.figures import Figure
from probwork.base.errors import ProbworkError, listing
from probwork.base.locking import one_thread_at_a_time
from probwork.frontends.repl.commands import COMMANDS, Outcome, obey
from probwork.frontends.repl.help import help_text
from probwork.frontends.repl.messages import Command
from probwork.frontends.repl.revising import Echo
from probwork.frontends.repl.showing import event_text
from probwork.frontends.repl.workbook import Refusal, Workbook
from probwork.render.export import html_fragment
from probwork.render.lines import error_text, plain
from probwork.syntax import tree


def load_ipython_extension(shell: Any) -> None:
    shell.register_magic_function(_Cells(shell).prob, "line_cell", "prob")


class _Cells:
    def __init__(self, shell: Any) -> None:
        self._workbook = Workbook()
        self._cell = ""
        shell.events.register("pre_run_cell", self._note_cell)

    @one_thread_at_a_time
    def prob(self, line: str, cell: str | None = None) -> None:
        """Solve probwork statements. `%%prob --brief` leaves out the steps, and `%prob :help` says more."""
        is_brief = line.split()[:1] == ["--brief"]
        line = line.strip().removeprefix("--brief").strip()
        try:
            for outcome in self._outcomes(line, cell):
                _show(outcome, is_brief)
        except ProbworkError as error:
            print(plain(error_text(error)), file=sys.stderr)

    def _note_cell(self, run: Any) -> None:
        # Not every front end names its cells, and then a cell is known again only by its text.
        self._cell = run.cell_id or run.raw_cell

    def _outcomes(self, line: str, cell: str | None) -> Iterator[Outcome]:
        yield from self._obey(Command.read(line)) if line.startswith(":") else self._workbook.enter(line)
        yield from self._workbook.enter(cell or "", cell=self._cell)

    def _obey(self, command: Command) -> Iterator[Outcome]:
        if command.name == "help":
            yield help_text(command.argument)
        elif command.name not in COMMANDS:
            mend = f"A notebook has {listing((f'`:{name}`' for name in COMMANDS), most=len(COMMANDS))}."
            raise ProbworkError(f"`:{command.name}` is only for the prompt.", mend=mend)
        elif command.name in ("save", "export") and command.path.exists():
            raise ProbworkError(f"`{command.path}` exists.", mend="Delete it first, or choose another name.")
        else:
            yield from obey(self._workbook, command)


def _show(outcome: Outcome, is_brief: bool) -> None:
    from IPython.display import display

    if isinstance(outcome, Echo) and outcome.wording:
        display({"text/plain": str(outcome.wording), "text/html": html_fragment([outcome.wording])}, raw=True)
        return
    if isinstance(outcome, Echo) and not outcome.replaces:
        return  # The cell itself shows what was stated.
    if isinstance(outcome, Answer) and is_brief:
        outcome = outcome.but(steps=())
    text = plain(outcome if isinstance(outcome, list) else event_text(outcome))
    if isinstance(outcome, Refusal | ProbworkError) or (isinstance(outcome, Answer) and outcome.error):
        print(text, file=sys.stderr)
    elif isinstance(outcome, Answer | Figure | tree.Heading):
        display({"text/plain": text, "text/html": html_fragment([outcome])}, raw=True)
    else:
        print(text)

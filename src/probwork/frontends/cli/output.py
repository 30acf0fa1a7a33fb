"""Where the reports of `probwork solve` go."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from probwork.base.errors import ProbworkError
from probwork.frontends.cli.reports import Report
from probwork.frontends.terminal import Bar, OutputError, Screen, complaint


class Output:
    """Results on standard output and errors on standard error."""

    def __init__(self, is_spaced: bool = False) -> None:
        self.status = 0
        self.bar = Bar()
        self._out, self._err = Screen(sys.stdout), Screen(sys.stderr)
        self._is_spaced = is_spaced
        self._has_begun = False

    def add(self, report: Report) -> None:
        self.status = max(self.status, report.status)
        self.bar.close()
        self._show(report)

    def _show(self, report: Report) -> None:
        for screen, lines in ((self._out, report.lines), (self._err, report.complaint)):
            if lines:
                is_after_gap = self._is_spaced and self._has_begun
                screen.show([[], *lines] if is_after_gap else lines)
                self._has_begun |= screen is self._out or self._out.is_terminal

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Report an error with no place in a text, such as a missing file, and go on."""
        try:
            yield
        except OutputError:
            raise
        except ProbworkError as error:
            self.add_error(error)

    def add_error(self, error: ProbworkError) -> None:
        self.add(Report(status=2, complaint=complaint(error)))

    def close(self) -> None:
        """Finish the output, however the run has ended."""
        self.bar.close()


class JsonOutput(Output):
    """One object, whose answers are written as they come."""

    def __init__(self, results: str = "answers") -> None:
        super().__init__()
        self._errors: list[dict[str, Any]] = []
        self._out.write(f'{{"{results}": [')

    def _show(self, report: Report) -> None:
        self._errors += [report.error] if report.error else []
        if report.answer:
            self._out.write((",\n " if self._has_begun else "") + json.dumps(report.answer))
            self._has_begun = True

    def add_error(self, error: ProbworkError) -> None:
        from probwork.render.json import error_json

        self.add(Report(status=2, error=error_json(error)))

    def close(self) -> None:
        super().close()
        if isinstance(sys.exception(), KeyboardInterrupt):
            self.add_error(ProbworkError("Ctrl-C stopped this before every question was answered."))
        self._out.write(f'],\n "errors": {json.dumps(self._errors)}}}\n')

"""Reading one entry, with prompt_toolkit. The language's own modules load only once a key is pressed."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from platformdirs import user_state_path
from prompt_toolkit import PromptSession
from prompt_toolkit.application import get_app
from prompt_toolkit.auto_suggest import AutoSuggestFromHistory
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.enums import DEFAULT_BUFFER
from prompt_toolkit.filters import Condition, has_focus
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.formatted_text.utils import split_lines
from prompt_toolkit.history import FileHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout.processors import HighlightMatchingBracketProcessor
from prompt_toolkit.lexers import Lexer
from prompt_toolkit.styles import Style

from probwork.frontends.repl.messages import Contents

_STYLES = {
    "prompt": "bold ansigreen",
    "number": "ansicyan",
    "keyword": "ansimagenta",
    "function": "ansiblue",
    "heading": "bold",
    "quoted": "ansiyellow",
    "comment": "ansibrightblack",
    "stray": "underline ansired",
}
_INDENT = "  "
_OPENERS = ("repeat", "while", "if", "else", "table", "crosstab")
_CLOSERS = ("until", "else", "end")


class Prompt:
    def __init__(self, has_unicode: bool) -> None:
        self.contents = Contents()
        self.has_steps = True
        self._has_unicode = has_unicode
        self._session: PromptSession[str] = PromptSession(
            [("class:prompt", ">>> ")],
            prompt_continuation=lambda width, _, wraps: [("class:prompt", " " * width if wraps else "... ")],
            multiline=True,
            key_bindings=_KEYS,
            lexer=_Highlighter(),
            input_processors=[HighlightMatchingBracketProcessor()],
            completer=_Completer(self),
            reserve_space_for_menu=6,
            history=_History(user_state_path("probwork") / "history"),
            auto_suggest=AutoSuggestFromHistory(),
            bottom_toolbar=self._toolbar,
            style=Style.from_dict(_STYLES),
            enable_suspend=True,
        )

    def read(self) -> str:
        """The next entry. Ctrl-C drops what was typed, and Ctrl-D raises EOFError."""
        try:
            return self._session.prompt()
        except KeyboardInterrupt:
            return ""

    def confirm(self, question: str) -> bool:
        try:
            return PromptSession[str]().prompt(f"{question} [y/N] ").strip().casefold() in ("y", "yes")
        except (KeyboardInterrupt, EOFError):
            return False

    def _toolbar(self) -> str:
        from probwork.render.ascii import to_ascii

        is_open = "\n" in self._session.default_buffer.text
        hint = "Enter on an empty line ends it" if is_open else ":help" if self.has_steps else "steps off"
        room = self._session.output.get_size().columns - len(hint) - 4
        summary = (
            self.contents.summary if self._has_unicode else to_ascii(self.contents.summary.replace(" ·", ";"))
        )
        return f" {summary if len(summary) <= room else summary[: room - 3] + '...':<{max(room, 0)}}  {hint}"


class _History(FileHistory):
    """History is a convenience, so a file that cannot be read or written is no reason to stop."""

    def load_history_strings(self) -> Iterable[str]:
        with suppress(OSError):
            return super().load_history_strings()
        return []

    def store_string(self, string: str) -> None:
        with suppress(OSError, UnicodeError):
            user_state_path("probwork", ensure_exists=True)
            super().store_string(string)


class _Highlighter(Lexer):
    def lex_document(self, document: Document) -> Callable[[int], StyleAndTextTuples]:
        if not document.text:
            return lambda _: []
        from probwork.frontends.repl.highlighting import highlighted

        lines = list(split_lines([(f"class:{style}", text) for style, text in highlighted(document.text)]))
        return lambda number: lines[number] if number < len(lines) else []


class _Completer(Completer):
    def __init__(self, prompt: Prompt) -> None:
        self._prompt = prompt

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        from probwork.frontends.repl.completion import suggestions

        before = document.text_before_cursor
        for text, replaces, note in suggestions(before, self._prompt.contents):
            # One letter is as likely to be a whole name, so the menu opens for it only on Tab.
            if complete_event.completion_requested or replaces != 1 or before.startswith(":"):
                yield Completion(text, -replaces, display_meta=note)


_KEYS = KeyBindings()


@_KEYS.add("enter", filter=has_focus(DEFAULT_BUFFER))
def _enter(event: KeyPressEvent) -> None:
    """Take the chosen completion, go on to the next line of an open block or bracket, or end the entry."""
    from probwork.syntax import is_unfinished

    buffer = event.current_buffer
    if buffer.complete_state and buffer.complete_state.current_completion:
        buffer.complete_state = None
        return
    above, newline, last = buffer.text.rpartition("\n")
    word, is_on_last = last.strip().partition(" ")[0].casefold(), buffer.document.on_last_line
    if is_on_last:
        buffer.document = Document(
            above + newline + (last.removeprefix(_INDENT) if word in _CLOSERS else last)
        )
    if buffer.text.startswith(":") or not word or not is_unfinished(buffer.text):
        buffer.validate_and_handle()
    else:
        buffer.newline()
        buffer.insert_text(_INDENT if is_on_last and word in _OPENERS else "")


@_KEYS.add("escape", "enter")
def _new_line(event: KeyPressEvent) -> None:
    event.current_buffer.newline()


@_KEYS.add(
    "tab", filter=Condition(lambda: not get_app().current_buffer.document.current_line_before_cursor.strip())
)
def _indent(event: KeyPressEvent) -> None:
    event.current_buffer.insert_text(_INDENT)

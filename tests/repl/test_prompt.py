"""The prompt, in a real pseudo-terminal whose screen is emulated."""

import os
import re
import signal
import sys
import time
from functools import partial

import pytest
from platformdirs import user_cache_path

from tests.helpers import ROOT

pytest.importorskip("pty", reason="there is no pseudo-terminal here")
pexpect = pytest.importorskip("pexpect", reason="driving the prompt needs pexpect")
pyte = pytest.importorskip("pyte", reason="reading the prompt's screen needs pyte")

SLOW = "sum([sum([sum([i * j + k for i in 1..999]) for j in 1..999]) for k in 1..999])"
ROWS = 150
CTRL_C, CTRL_D = "\x03", "\x04"


class Terminal:
    def __init__(self, folder, *arguments, **settings):
        home = {"HOME": str(folder), "XDG_STATE_HOME": str(folder), "XDG_CACHE_HOME": str(user_cache_path())}
        settings = (
            os.environ | home | {"TERM": "xterm", "NO_COLOR": "", "PYTHONIOENCODING": "utf-8"} | settings
        )
        words = ["-m", "probwork", *arguments]
        # A test run in the background ignores Ctrl-C, and would hand that on.
        heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
        self.child = pexpect.spawn(
            sys.executable, words, cwd=folder, env=settings, dimensions=(ROWS, 80), preexec_fn=heed
        )
        self.child.delaybeforesend = None
        self.screen = pyte.Screen(80, ROWS)
        self.screen.write_process_input = self.child.send
        self.stream = pyte.ByteStream(self.screen)

    @property
    def above(self):
        """The screen down to the cursor, which leaves out the menu and the toolbar."""
        return "\n".join(row.rstrip() for row in self.screen.display[: self.screen.cursor.y + 1])

    def until(self, holds):
        deadline = time.monotonic() + 60
        while not holds():
            assert time.monotonic() < deadline, self.above
            try:
                self.stream.feed(self.child.read_nonblocking(65536, timeout=0.05))
            except pexpect.TIMEOUT:
                continue

    def shows(self, text):
        self.until(lambda: any(text in row for row in self.screen.display))

    def press(self, keys, ending=">>>"):
        """What the keys bring to the screen, once a later line of it ends as expected."""
        start = self.screen.cursor.y
        self.child.send(keys)
        self.until(lambda: self.screen.cursor.y > start and self.above.endswith(ending))
        return "\n".join(self.above.split("\n")[start + 1 : -1]).strip()

    def enter(self, line, ending=">>>"):
        return self.press(f"{line}\r", ending)

    def colour_of(self, text):
        row = next(at for at, shown in enumerate(self.screen.display) if text in shown)
        return self.screen.buffer[row][self.screen.display[row].index(text)].fg


@pytest.fixture
def start(tmp_path):
    terminals = []

    def started(*arguments, **settings):
        terminals.append(terminal := Terminal(tmp_path, *arguments, **settings))
        terminal.until(lambda: arguments or terminal.above.endswith(">>>"))
        return terminal

    yield started
    for terminal in terminals:
        terminal.child.close(force=True)


def test_the_welcome_a_slip_a_restatement_a_clash_and_an_undo(start):
    terminal = start()
    facts, question = terminal.above.split("\n")[2:4]
    assert "[3] P(fever | not flu) = 1/20" in terminal.enter(facts)
    terminal.shows("3 statements · events flu and fever")
    assert terminal.enter(question).endswith("P(flu | fever) = 2/13 ≈ 0.1538")
    assert terminal.enter("P(flu) = 2% +").startswith("error: ")
    assert "replaces P(flu) = 1%" in terminal.enter("P(flu) = 2%")
    assert terminal.enter("P(flu and fever) = 0.5").startswith("refused: ")
    terminal.enter(":steps off")
    assert terminal.enter(question) == "P(flu | fever) = 18/67 ≈ 0.2687"
    assert terminal.enter(":why").count("\n") > 3
    assert terminal.enter(":undo").endswith("Restored:\n  [1] P(flu) = 1%")
    assert terminal.enter(question) == "P(flu | fever) = 2/13 ≈ 0.1538"
    terminal.child.send(CTRL_D)
    terminal.child.expect(pexpect.EOF)
    assert terminal.child.wait() == 0


def test_ctrl_c_stops_only_the_calculation(start):
    terminal = start()
    terminal.enter("x ~ die")
    terminal.enter("x ~ die(8)")
    terminal.enter(f"y = x + 1; ask {SLOW}", ending="new result y\n")
    assert "Stopped." in terminal.press(CTRL_C)
    assert terminal.enter("E(y)").endswith("11/2 = 5.5")
    terminal.child.send("half typed")
    terminal.shows("half typed")
    terminal.press(CTRL_C)
    terminal.enter(":undo")
    terminal.enter(":undo")
    assert terminal.enter(":facts") == "[1] x ~ die"


def test_saving_asks_before_overwriting_and_loads_again(start, tmp_path):
    terminal = start()
    terminal.enter("P(A) = 0.25; ask P(not A)")
    assert terminal.enter(":save mine") == "Saved 1 statement and 1 question in mine.prob."
    terminal.enter("P(A) = 0.5")
    terminal.enter(":save mine", ending="[y/N]")
    assert terminal.enter("n") == "Nothing was written."
    terminal.enter(":reset")
    assert terminal.enter(":load mine.prob").endswith("P(not A) = 3/4 = 0.75")
    terminal.enter("P(B) = 1")
    terminal.enter(":save mine", ending="[y/N]")
    terminal.enter("y")
    assert (tmp_path / "mine.prob").read_text() == "P(A) = 0.25\nask P(not A)\nP(B) = 1\n"
    terminal.enter(":export mine.html")
    assert "0.75" in (tmp_path / "mine.html").read_text("utf-8")


def test_blocks_brackets_and_pastes_take_several_lines(start):
    terminal = start()
    terminal.enter("k = 0")
    terminal.enter("repeat", ending="...")
    terminal.enter("k = die", ending="...")
    assert terminal.enter("until k > 4").startswith("[2] repeat\n      k = die\n    until k > 4")
    terminal.enter("ask E(k +", ending="...")
    assert terminal.enter("1)").endswith("13/2 = 6.5")
    terminal.enter("P(A = 0.3", ending="...")
    assert "never closed" in terminal.enter("")
    pasted = terminal.enter("\x1b[200~problem 2: Dice\rx ~ die\rask Var(x)\r\x1b[201~")
    assert "Problem 2: Dice" in pasted
    assert "35/12" in pasted


def test_completion_colours_and_history_that_persists(start):
    terminal = start()
    terminal.enter("P(has measles) = 0.25")
    assert (terminal.colour_of("0.25"), terminal.colour_of("has measles")) == ("cyan", "default")
    terminal.child.send("ask P(not has m")
    terminal.shows("has measles  event")
    terminal.child.send("\t)")
    terminal.shows(">>> ask P(not has measles)")
    assert terminal.enter("").endswith("0.75")
    terminal.child.send(":quit\r")
    terminal.child.expect(pexpect.EOF)
    later = start()
    later.child.send("P(has")
    later.shows(">>> P(has measles) = 0.25")


def test_a_terminal_without_unicode(start):
    terminal = start(PYTHONIOENCODING="ascii")
    assert terminal.enter("P(A) = 1/3; ask P(not A)").endswith("2/3 ~ 0.6667")
    terminal.shows("1 statement; event A")


@pytest.mark.parametrize(("no_color", "colour"), [("", "green"), ("1", "default")])
def test_solve_is_coloured_unless_that_is_turned_off(start, no_color, colour):
    terminal = start("solve", "-e", "1/4 + 1/8", NO_COLOR=no_color)
    terminal.shows("0.375")
    assert terminal.colour_of("0.375") == colour


@pytest.mark.parametrize("page", ["docs/repl.md", "README.md"])
def test_the_manuals_exchange(start, page):
    terminal = start()
    (exchange,) = re.findall(r"^```repl\n(.*?)^```", (ROOT / page).read_text("utf-8"), re.S | re.M)
    for turn in exchange.split(">>> ")[1:]:
        typed, _, reply = turn.partition("\n")
        assert terminal.enter(typed) == reply.strip()

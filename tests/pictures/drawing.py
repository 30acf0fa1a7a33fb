"""What the tests of pictures and exports share."""

from probwork import Session
from probwork.answers.figures import Figure
from probwork.syntax.script import read_script
from tests.helpers import PROBLEMS

DISEASE = "P(D) = 1%; P(pos | D) = 0.9; P(pos | not D) = 0.05\n"
FRUIT = """table
  size, sweetness, fruit
  1, 1, lemon
  2, 1, lemon
  2, 3, lemon
  6, 7, melon
  7, 6, melon
  3, 3, melon
end
"""


def results(text):
    """What each statement gives, or the statement itself if it only adds to the model."""
    session = Session(PROBLEMS)
    return [session.execute(entry) or entry.statement for entry in read_script(text)]


def figure(text):
    found = results(text)[-1]
    assert isinstance(found, Figure), found
    return found

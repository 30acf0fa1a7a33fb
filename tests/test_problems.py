import pytest

from tests.helpers import PROBLEMS, assert_as_marked


@pytest.mark.parametrize("path", sorted(PROBLEMS.rglob("*.prob")), ids=lambda path: path.stem)
def test_a_shipped_file_gives_the_answers_that_it_states(path):
    assert_as_marked(path.read_text(encoding="utf-8"), path.parent)

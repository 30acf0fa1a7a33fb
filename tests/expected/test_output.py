import pytest

from tests.expected import FILES, program_in, with_output


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_output(path):
    assert with_output(program_in(path)) == path.read_text("utf-8")

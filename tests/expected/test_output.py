import pytest

from tests.expected import FILES, program_in, with_output


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_output(path):
    expected = path.read_text("utf-8")
    assert with_output(program_in(path)) == expected
    assert "fault of probwork's" not in expected, "a crash was written down as the expected output"

from dataclasses import replace

import pytest

from probwork.base import limits


@pytest.fixture(autouse=True)
def few_states(monkeypatch):
    """The exact engine gives up on an endless walk sooner."""
    monkeypatch.setattr(limits, "STATES", replace(limits.STATES, most=300))

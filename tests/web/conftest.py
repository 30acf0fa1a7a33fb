"""The built site, served on 127.0.0.1, and Chromium to visit it."""

import os
import shutil
from importlib.util import find_spec

import pytest

from probwork.frontends.web.building import build_site
from tests.web.driving import CHROMIUM, chromium, served

# Generous, since a busy machine may take many times as long to start Python as an idle one.
PATIENCE_MS = 120_000


@pytest.fixture(scope="session")
def tools():
    found = {
        "npm": shutil.which("npm"),
        "Chromium": CHROMIUM,
        'playwright (pip install -e ".[browser-test]")': find_spec("playwright"),
    }
    if missing := [name for name, tool in found.items() if not tool]:
        give_up = pytest.fail if os.environ.get("PROBWORK_REQUIRE_BROWSER") else pytest.skip
        give_up(f"the tests in a browser need {' and '.join(missing)}")


@pytest.fixture(scope="session")
def site(tools):
    """Each file's bytes, by its path."""
    return build_site([])


@pytest.fixture(scope="module")
def site_url(site):
    with served(site) as url:
        yield url


@pytest.fixture(scope="module")
def browser(tools):
    """Closed after each module, since playwright's event loop would upset the prompt's and Jupyter's tests."""
    from playwright.sync_api import expect

    expect.set_options(timeout=PATIENCE_MS)
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    """A tab of a new visitor, with nothing stored."""
    with browser.new_context() as visitor:
        visitor.set_default_timeout(PATIENCE_MS)
        yield visitor.new_page()

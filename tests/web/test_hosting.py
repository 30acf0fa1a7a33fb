"""The folder that `probwork web -o` writes, visited on a plain static host, and then with that host gone."""

import re
from contextlib import ExitStack

import pytest

from probwork.frontends.cli import main
from probwork.frontends.web import pins
from tests.web.driving import hosted, megabytes, served, wait_until_kept
from tests.web.visiting import visiting

BAYES = "P(flu) = 0.01; P(fever | flu) = 0.9; P(fever | no flu) = 0.05\nask P(flu | fever)"
NEEDS_Z3 = "independent(A, B); P(A or B) = 3/4\nask P(A and B)"
NEEDS_NUMPY = "table\n  x, y\n  1, 5\n  2, 6.25\nend\nask E(y)"


@pytest.fixture(scope="module")
def public(tools, tmp_path_factory):
    """A host's folder, with the site below its top."""
    folder = tmp_path_factory.mktemp("public")
    assert main(["web", "-o", str(folder / "year 12")]) == 0
    return folder


def test_one_visit_downloads_little_and_then_works_offline(browser, public):
    with ExitStack() as online:
        url, sent = online.enter_context(hosted(public))
        with visiting(browser, f"{url}year%2012/") as visit:
            visit.follow(BAYES)
            visit.sees("0.1538")
            wait_until_kept(visit.page)
            assert megabytes(sent) <= 25
            assert not [path for path in sent if path.name.startswith(("z3", "numpy"))]
            visit.follow(NEEDS_NUMPY)
            visit.sees("5.625")

            online.close()
            visit.page.goto("about:blank")
            visit.page.context.new_cdp_session(visit.page).send("Network.clearBrowserCache")
            visit.follow(NEEDS_NUMPY.replace("6.25", "6.75"))
            visit.sees("5.875")
            visit.follow(NEEDS_Z3)
            visit.sees("could not be downloaded. Connect to the network")
            visit.follow("X ~ Normal(0, 1)\nask P(X < 1)")
            visit.sees("0.8413")


def test_everything_can_be_kept_for_use_offline(browser, public):
    with ExitStack() as online:
        url, _ = online.enter_context(hosted(public))
        with visiting(browser, f"{url}year%2012/") as visit:
            visit.follow(BAYES)
            visit.sees("0.1538")
            wait_until_kept(visit.page)
            visit.button("File").click()
            visit.page.get_by_role("button", name="Keep everything for use offline").click()
            visit.expect(visit.page.locator("#notice")).to_have_text("Everything now works offline.")

            online.close()
            visit.follow(NEEDS_Z3)
            visit.sees("The facts leave it open")


def test_a_changed_site_shows_at_the_next_visit(browser, site):
    files = dict(site)
    with served(files) as url, visiting(browser, url) as visit:
        visit.follow("ask 1/8")
        visit.sees("0.125")
        wait_until_kept(visit.page)
        files["index.html"] = site["index.html"].replace(b"<title>", b"<meta name=changed><title>")
        visit.page.reload()
        assert visit.page.locator("meta[name=changed]").count() == 1


def test_the_page_states_a_policy_of_no_other_host(site):
    policy = re.search(r'"Content-Security-Policy"\s+content="(.*?)"', site["index.html"].decode())[1]
    assert "default-src 'self'" in policy
    assert not re.search(r"https?:|\*|'unsafe-eval'", policy)


def test_the_site_has_the_licence_of_all_that_it_ships(site):
    notices = site["LICENSES.txt"].decode()
    unnamed = [
        name for name, version, *_ in pins.PACKAGES if not re.search(f"{name}( {version})?: ", notices)
    ]
    assert unnamed == []
    assert all(words in notices for words in ("Pyodide", "GNU LESSER GENERAL PUBLIC LICENSE"))
    assert b"@codemirror/view" in site["vendor/LICENSES.txt"]

"""The page as a visitor works it."""

from contextlib import contextmanager
from urllib.parse import quote


class Visit:
    def __init__(self, page, url):
        from playwright.sync_api import expect

        self.page, self.url, self.expect = page, url, expect
        self.editor = page.get_by_role("textbox", name="Problem text")
        self.results = page.locator("#results")
        self.answers = page.locator("#results p.result")

    @property
    def text(self):
        return "\n".join(self.page.locator(".cm-line").all_text_contents())

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def follow(self, text):
        """Open a link. If the page is there already, it is not loaded again."""
        self.page.goto(f"{self.url}#text={quote(text, safe='')}")
        self.expect(self.editor).to_contain_text(text.partition("\n")[0])

    def type_at_end(self, text):
        self.editor.press("Control+End")
        self.page.keyboard.type(text)

    def settle(self):
        self.expect(self.results).to_have_attribute("aria-busy", "false")

    def sees(self, words):
        self.expect(self.results).to_contain_text(words)
        self.settle()

    def drop(self, name, contents):
        carried = self.page.evaluate_handle(
            """([name, bytes]) => {
                const carried = new DataTransfer();
                carried.items.add(new File([new Uint8Array(bytes)], name));
                return carried;
            }""",
            [name, list(contents)],
        )
        self.editor.dispatch_event("drop", {"dataTransfer": carried})

    def download(self, item):
        self.button("File").click()
        with self.page.expect_download() as started:
            self.page.get_by_role("button", name=item).click()
        return started.value.suggested_filename, started.value.path().read_text("utf-8")


@contextmanager
def visiting(browser, url):
    """One tab for many tests, since each new one starts Python. No script may fail in it, nor call another host."""
    from tests.web.conftest import PATIENCE_MS

    with browser.new_context(permissions=["clipboard-read", "clipboard-write"]) as visitor:
        visitor.set_default_timeout(PATIENCE_MS)
        page, faults, requests = visitor.new_page(), [], []
        page.on("pageerror", lambda error: faults.append(error))
        visitor.on("request", lambda request: requests.append(request.url))
        yield Visit(page, url)
    assert faults == []
    assert [request for request in requests if not request.removeprefix("blob:").startswith(url)] == []

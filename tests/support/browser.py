"""Headless Chromium on the explorer, with whatever it complains of."""

from contextlib import contextmanager
from urllib.parse import urlencode

from playwright.sync_api import expect

from beliefgraph.cli.explorer import sign_in_link
from benchmarks.browser import LOADED, NAVIGATE, launched

PATIENCE_MILLISECONDS = 60_000


@contextmanager
def chromium():
    expect.set_options(timeout=PATIENCE_MILLISECONDS)
    with launched() as browser:
        yield browser


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def row(page, text):
    return page.locator("li.row", has=page.get_by_role("link", name=text, exact=True))


class Visitor:
    """One person's browser. It collects script errors, policy violations and requests to other sites."""

    def __init__(self, context, url):
        self.url = url
        self.complaints = []
        context.set_default_timeout(PATIENCE_MILLISECONDS)
        context.on("weberror", lambda error: self.complaints.append(str(error.error)))
        context.on("console", lambda note: note.type == "error" and self.complaints.append(note.text))
        context.on("request", self._check_origin)
        self.page = context.new_page()

    def _check_origin(self, request):
        if not request.url.startswith((self.url, "file:")):
            self.complaints.append(f"It fetched {request.url}")

    def sign_in(self, api, view=None, **params):
        self.page.goto(sign_in_link(self.url, api.key, api.namespace))
        self.namespace = api.namespace
        self.settle()
        return self.visit(view, **params) if view else self.page

    def visit(self, view, **params):
        address = f"#/{view}?{urlencode({'ns': self.namespace, **params})}"
        self.page.evaluate(NAVIGATE, address)
        self.settle()
        return self.page

    def settle(self):
        """Waits until the view has loaded."""
        expect(self.page.locator(LOADED)).to_be_attached()

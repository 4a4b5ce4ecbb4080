"""The headless Chromium of a benchmark or a run of the tests."""

from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, sync_playwright

from scripts.install_browser import installed

# For `page.evaluate`. It returns once the page has heard of the new address, and so has begun to load it.
NAVIGATE = """(address) => new Promise((resolve) => {
  if (location.hash === address) return resolve();
  addEventListener("hashchange", () => resolve(), { once: true });
  location.hash = address;
})"""
LOADED = "main:not([aria-busy])"
_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@contextmanager
def launched() -> Iterator[Browser]:
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=installed(), args=_FLAGS) as browser,
    ):
        yield browser

import os
import shutil

import pytest

from tests.browser.firefox import launched
from tests.browser.reader import Reader, served

_NAMES = ("chromium", "chromium-browser", "google-chrome")
_OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, _NAMES)), None)
    if not path:
        pytest.fail("These tests need Chromium: put it on PATH, or set CHROMIUM to its path.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=_OFFLINE)


@pytest.fixture(scope="session")
def firefox():
    with launched() as tab:
        yield tab


@pytest.fixture(scope="session")
def address(site):
    with served(site) as found:
        yield found


@pytest.fixture
def visit(browser, address):
    """`visit(path, **options)` opens a page, which must log no error and stay on its host."""
    readers = []

    def open_page(path, **options):
        readers.append(Reader(browser, address, **options))
        return readers[-1].open(path)

    yield open_page
    for reader in readers:
        reader.close()
    assert [problem for reader in readers for problem in reader.errors + reader.outside] == []

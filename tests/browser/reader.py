"""A server for a built site, and a browser tab that records whatever goes wrong in it."""

import re
import threading
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from tests.scratch import ROOT, SITE_URL

MOUNT = urlsplit(SITE_URL).path
PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 800}
LANGUAGES = ["", "zh/"]
_SOURCES = (path.relative_to(ROOT / "docs").as_posix() for path in (ROOT / "docs").rglob("*.md"))
ENGLISH_PAGES = sorted(
    re.sub(r"\.md$", "/", re.sub(r"(^|/)index\.md$", r"\1", source))
    for source in _SOURCES
    if not source.startswith("snippets/") and not source.endswith(".zh.md")
)
PAGES = [language + page for language in LANGUAGES for page in ENGLISH_PAGES]


class _UnderMount(SimpleHTTPRequestHandler):
    def do_GET(self):
        # A tab that closes may leave a reply half read.
        with suppress(ConnectionError):
            super().do_GET() if self.path.startswith(MOUNT) else self.send_error(404)

    def translate_path(self, path):
        return super().translate_path("/" + path.removeprefix(MOUNT))

    def log_message(self, *_):
        pass


@contextmanager
def served(folder):
    """The address of `folder`, which is served on loopback under the sub-path and nowhere else."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_UnderMount, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{MOUNT}"
        finally:
            server.shutdown()


class Reader:
    """A fresh browser profile with one tab. `options` are those of Playwright's contexts."""

    def __init__(self, browser, address, **options):
        self.address, self.errors, self.outside = address, [], []
        self.context = browser.new_context(**{"viewport": DESKTOP, **options})
        self.context.set_default_timeout(60_000)
        origin = re.escape(address.removesuffix(MOUNT))
        self.context.route(re.compile(f"^(?!{origin}/)"), self._refuse)
        self.context.on("console", lambda m: m.type == "error" and self.errors.append(m.text))
        self.context.on("weberror", lambda failure: self.errors.append(str(failure.error)))
        self.context.on("requestfailed", self._failed)
        self.context.on("response", lambda r: r.status >= 400 and self.errors.append(r.url))
        self.page = self.context.new_page()

    def _refuse(self, route):
        self.outside.append(route.request.url)
        route.abort()

    def _failed(self, request):
        if request.failure != "net::ERR_ABORTED":  # the reader has moved on to another page
            self.errors.append(f"{request.url}: {request.failure}")

    def open(self, path):
        self.page.goto(self.address + path)
        return self.page

    def close(self):
        self.context.close()


def in_each_language(browser, address, path):
    """For a fixture: the page at `path` by language. None may log an error or leave its host."""
    readers = {language: Reader(browser, address) for language in LANGUAGES}
    yield {language: one.open(language + path) for language, one in readers.items()}
    for reader in readers.values():
        reader.close()
    assert [problem for one in readers.values() for problem in one.errors + one.outside] == []

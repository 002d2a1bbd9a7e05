"""Build or serve a site in a subprocess, as a user would."""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

from bs4 import BeautifulSoup

ROOT = Path(__file__).parent.parent
SITE_URL = "https://example.org/squared-loss/"
CONFIG = "site_name: Scratch\ntheme: {name: material, font: false}\nplugins:\n  - derivation\n"


def write(folder, files):
    """Write `files`, a mapping from relative path to text or bytes."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def parse(folder):
    return BeautifulSoup((folder / "index.html").read_text(encoding="utf-8"), "html.parser")


def copy_project(folder):
    for name in ("derivation", "docs", "overrides", "tests"):
        if (ROOT / name).exists():
            shutil.copytree(
                ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__")
            )
    for name in ("mkdocs.yml", "pyproject.toml"):
        shutil.copy(ROOT / name, folder)
    return folder


def _environment(extra):
    return {**os.environ, "NO_MKDOCS_2_WARNING": "1", **extra}


def python(folder, *arguments, interpreter=sys.executable, **environment):
    """Run Python in `folder`. Both output streams end up in `stdout`."""
    return subprocess.run(
        [interpreter, *map(str, arguments)],
        cwd=folder,
        env=_environment(environment),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )


def build(folder, *arguments, **environment):
    return python(folder, "-m", "mkdocs", "build", "--strict", *arguments, **environment)


class Server:
    def __init__(self, process, port, log):
        self.process, self.port, self._log, self.folder = process, port, log, log.parent

    @property
    def log(self):
        return self._log.read_text(encoding="utf-8", errors="replace")

    def until(self, probe, what):
        for _ in range(3000):
            assert self.process.poll() is None, f"the server died:\n{self.log}"
            with suppress(OSError):
                if found := probe():
                    return found
            time.sleep(0.05)
        raise AssertionError(f"never saw {what!r}:\n{self.log}")

    def wait_for(self, text, path=""):
        """The page at `path`, once it holds `text`."""

        def probe():
            with urllib.request.urlopen(f"http://127.0.0.1:{self.port}/{path}", timeout=5) as reply:
                page = reply.read().decode()
            return text in page and page

        return self.until(probe, text)

    def wait_for_log(self, text, count=1):
        self.until(lambda: self.log.count(text) >= count, text)


@contextmanager
def serve(folder, *arguments, interpreter=sys.executable, **environment):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    log = folder / "serve.log"
    command = [interpreter, "-m", "mkdocs", "serve", "-a", f"127.0.0.1:{port}", *arguments]
    with log.open("wb") as output:
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=_environment(environment),
            stdout=output,
            stderr=subprocess.STDOUT,
        )
    try:
        server = Server(process, port, log)
        server.wait_for_log("Serving on")
        yield server
    finally:
        process.terminate()
        process.wait()

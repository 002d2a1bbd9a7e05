"""Fill in the repository's address, wherever a page or a snippet has `{% if clone_url %}`."""

import re
import shlex
from typing import Any
from urllib.parse import urlsplit

from jinja2 import Template
from markdown import Extension, Markdown
from markdown.preprocessors import Preprocessor

_BLOCK = re.compile(r"^ *{% if clone_url %}$.*?{% endif %}$", re.DOTALL | re.MULTILINE)
_AFTER_SNIPPETS_BEFORE_FENCES = 28


def clone_words(address: str | None) -> dict[str, str]:
    """What follows `git clone` and `cd`, quoted for a shell. Nothing without an address."""
    if not address:
        return {}
    url = urlsplit(address.strip().rstrip("/"))
    folder = url.path.rpartition("/")[2].removesuffix(".git")
    if (
        not folder
        or url.scheme not in ("http", "https")
        or url.username
        or url.query
        or url.fragment
    ):
        # The address is not repeated, since it may hold a password.
        raise SystemExit(
            "REPO_URL must be the repository's public web address, with no login, ? or #, "
            "such as https://example.org/owner/project."
        )
    return {"clone_url": shlex.quote(url.geturl()), "folder": shlex.quote(folder)}


class Repository(Extension, Preprocessor):
    def __init__(self, address: str | None) -> None:
        super().__init__()
        self.words = clone_words(address)

    def extendMarkdown(self, md: Markdown) -> None:
        md.preprocessors.register(self, "repository", _AFTER_SNIPPETS_BEFORE_FENCES)

    def run(self, lines: list[str]) -> list[str]:
        return _BLOCK.sub(self._fill, "\n".join(lines)).split("\n")

    def _fill(self, block: re.Match[str]) -> str:
        return Template(block[0], trim_blocks=True, lstrip_blocks=True).render(self.words)


def on_config(config: Any) -> None:
    config.markdown_extensions.append(Repository(config.repo_url))

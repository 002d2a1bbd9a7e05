"""What mkdocs-jupyter renders, reduced to the theme's own markup; and the notebook to download."""

import base64
import io
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from html import escape, unescape
from pathlib import Path
from typing import Any

import jupytext
from bs4 import BeautifulSoup, Tag
from nbclient.exceptions import CellExecutionError as CellExecutionError
from PIL import Image

from . import typeset
from .chains import copy_button
from .page import Page
from .source import highlighted, imported_names

_PAGE_LINK = re.compile(r'href="(?![a-z]+:)([^"#]+\.md)(#[^"]*)?"')
_CODE_OR_TAG = re.compile(r"(<code\b.*?</code>|<pre\b.*?</pre>|<[^>]+>)", re.DOTALL)
_HEADING = re.compile(r"<h([1-6])>(.*?)</h\1>", re.DOTALL)
_PIXEL_RATIO = 2


@lru_cache(maxsize=64)
def _parse(text: str) -> Any:
    return jupytext.reads(text, fmt="md")


def _notebook(path: Path) -> Any:
    return _parse(path.read_text(encoding="utf-8-sig"))


def imports(path: Path) -> list[str]:
    cells = (cell.source for cell in _notebook(path).cells if cell.cell_type == "code")
    plain = (re.sub(r"(?m)^\s*[%!].*", "", source) for source in cells)
    return [name for source in plain for name in imported_names(source, "")]


@contextmanager
def kernel_environment(folders: Iterable[Path]) -> Iterator[None]:
    """Let a kernel started within import from `folders`, as the pages do."""
    paths = filter(None, [*map(str, folders), os.environ.get("PYTHONPATH")])
    # Cached bytecode would miss a same-length edit within one second.
    wanted = {"PYTHONPATH": os.pathsep.join(paths), "PYTHONDONTWRITEBYTECODE": "1"}
    before = {name: os.environ[name] for name in wanted if name in os.environ}
    os.environ.update(wanted)
    try:
        yield
    finally:
        for name in wanted:
            del os.environ[name]
        os.environ.update(before)


def without_colours(error: Exception) -> str:
    """The error's text. A kernel colours its tracebacks for a terminal."""
    return re.sub(r"\x1b\[[\d;]*m", "", str(error))


def download(path: Path) -> bytes:
    return _ipynb(path.read_text(encoding="utf-8-sig"))


@lru_cache(maxsize=64)
def _ipynb(text: str) -> bytes:
    # Links to the site's other pages would lead nowhere.
    notebook = _parse(re.sub(r"\[([^\]]+)\]\((?![a-z]+:)[^)]*\.md[^)]*\)", r"\1", text)).copy()
    for number, cell in enumerate(notebook.cells):
        cell["id"] = f"cell-{number}"  # the default is random
    return jupytext.writes(notebook, fmt="ipynb").encode()


@lru_cache(maxsize=64)
def _blocks(rendered: str) -> list[tuple[str, str]]:
    """The cells and outputs in order, without the 590 kB of styles that come before them."""
    soup = BeautifulSoup(rendered[rendered.rindex('<div class="jupyter-wrapper"') :], "html.parser")
    for clutter in soup.select("a.anchor-link, style, script"):
        clutter.decompose()
    for tag in soup.select("h1, h2, h3, h4, h5, h6, table, tr"):
        tag.attrs = {}
    return list(
        map(_block, soup.select(".jp-MarkdownOutput, .clipboard-copy-txt, .jp-OutputArea-output"))
    )


def _block(tag: Tag) -> tuple[str, str]:
    classes = tag.get_attribute_list("class")
    if "clipboard-copy-txt" in classes:
        return "code", tag.get_text()
    if "jp-RenderedLatex" in classes:
        return "latex", tag.get_text().strip().strip("$")
    if "jp-RenderedImage" in classes and tag.img:
        return "picture", str(tag.img["src"]).partition(",")[2]
    if "jp-RenderedText" in classes:
        return "text", tag.get_text().strip("\n")
    return "prose" if "jp-MarkdownOutput" in classes else "html", tag.decode_contents()


class NotebookPage:
    """One notebook as a page: its `html`, its `headings`, and the `files` to publish beside it."""

    def __init__(
        self, rendered: str, path: Path, page: Page, resolve: Callable[[str], str]
    ) -> None:
        self.page, self.resolve, self.name = page, resolve, path.name.split(".")[0]
        self.headings: list[dict[str, Any]] = []
        self.files = {f"{self.name}.ipynb": download(path)}
        html = "\n".join(self._parts(rendered))
        link = f'<p><a class="md-button" href="{self.name}.ipynb" download>{page.label("download")}</a></p>'
        self.html = html.replace("</h1>", "</h1>" + page.defer(link), 1)

    def _parts(self, rendered: str) -> Iterator[str]:
        for kind, content in _blocks(rendered):
            if kind == "prose":
                yield self._prose(content)
                continue
            if kind == "code":
                html = highlighted(content)
            elif kind == "latex":
                math = f'<span class="formula">{typeset.display(content)}</span>'
                html = f'<div class="lone cell-output">{math}{copy_button(self.page)}</div>'
            elif kind == "picture":
                html = self._picture(base64.b64decode(content))
            else:
                inner = f"<pre>{escape(content)}</pre>" if kind == "text" else content
                html = f'<div class="cell-output">{inner}</div>'
            yield self.page.defer(html)

    def _picture(self, data: bytes) -> str:
        name = f"{self.name}-{len(self.files)}.png"
        self.files[name] = data
        width, height = (side // _PIXEL_RATIO for side in Image.open(io.BytesIO(data)).size)
        size = f'width="{width}" height="{height}"'
        return f'<p class="cell-plot"><img src="{name}" {size} loading="lazy" alt="{self.page.label("plot")}"></p>'

    def _prose(self, html: str) -> str:
        parts = _CODE_OR_TAG.split(html)
        parts[::2] = (re.sub(typeset.INLINE_MATH, self._symbol, text) for text in parts[::2])
        html = _PAGE_LINK.sub(
            lambda link: f'href="{self.resolve(link[1])}{link[2] or ""}"', "".join(parts)
        )
        return _HEADING.sub(self._heading, html)

    def _symbol(self, match: re.Match[str]) -> str:
        return typeset.inline(unescape(match[1]), self.page)

    def _heading(self, match: re.Match[str]) -> str:
        level, name = int(match[1]), re.sub("<[^>]+>", "", match[2])
        anchor = self.page.anchor(unescape(name))
        self.headings.append({"level": level, "id": anchor, "name": name})
        return f'<h{level} id="{anchor}">{match[2]}<a class="headerlink" href="#{anchor}">¶</a></h{level}>'

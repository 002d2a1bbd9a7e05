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

Block = tuple[str, str]  # a kind, such as "prose" or "picture", and its content
_PAGE_LINK = re.compile(r'href="(?![a-z]+:)([^"#]+\.md)(#[^"]*)?"')
_CODE_OR_TAG = re.compile(r"(<code\b.*?</code>|<pre\b.*?</pre>|<[^>]+>)", re.DOTALL)
_HEADING = re.compile(r"<h([1-6])>(.*?)</h\1>", re.DOTALL)
_DISPLAYED = re.compile(r"<p>\$\$(.+?)\$\$</p>", re.DOTALL)


@lru_cache(maxsize=64)
def _parse(text: str) -> Any:
    return jupytext.reads(text, fmt="md")


def _notebook(path: Path) -> Any:
    return _parse(path.read_text(encoding="utf-8-sig"))


def imports(path: Path) -> list[str]:
    cells = (cell.source for cell in _notebook(path).cells if cell.cell_type == "code")
    plain = (re.sub(r"(?m)^\s*[%!].*", "", source) for source in cells)
    return [name for source in plain for name in imported_names(source, "")]


def program(path: Path) -> str:
    """All of a notebook but its prose."""
    notebook = _notebook(path)
    cells = [
        (c.cell_type, c.metadata, c.source * (c.cell_type != "markdown")) for c in notebook.cells
    ]
    return repr([notebook.metadata.get("kernelspec"), *cells])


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
    notebook = jupytext.reads(text, fmt="md")
    for number, cell in enumerate(notebook.cells):
        cell["id"] = f"cell-{number}"  # the default is random
        if cell.cell_type == "markdown":  # links to the site's other pages would lead nowhere
            cell.source = re.sub(r"\[([^\]]+)\]\((?![a-z]+:)[^)]*\.md[^)]*\)", r"\1", cell.source)
    return jupytext.writes(notebook, fmt="ipynb").encode()


@lru_cache(maxsize=64)
def _blocks(rendered: str) -> list[Block]:
    """The cells and outputs in order, without the 590 kB of styles that come before them."""
    soup = BeautifulSoup(rendered[rendered.rindex('<div class="jupyter-wrapper"') :], "html.parser")
    for clutter in soup.select("a.anchor-link, style, script"):
        clutter.decompose()
    for tag in soup.select("h1, h2, h3, h4, h5, h6, table, tr"):
        tag.attrs = {}
    for corner in soup.select("th:empty"):  # a screen reader would announce it as a heading
        corner.name = "td"
    return list(
        map(_block, soup.select(".jp-MarkdownOutput, .clipboard-copy-txt, .jp-OutputArea-output"))
    )


def with_outputs(rendered: str, path: Path, runs: dict[str, list[Block]]) -> list[Block]:
    """The notebook's own prose, among the outputs of the first run of its program."""
    own = _blocks(rendered)
    if any(kind not in ("prose", "code") for kind, _ in own):
        runs[program(path)] = own
    prose = (block for block in own if block[0] == "prose")
    return [next(prose) if block[0] == "prose" else block for block in runs.get(program(path), own)]


def _block(tag: Tag) -> Block:
    classes = tag.get_attribute_list("class")
    if "clipboard-copy-txt" in classes:
        return "code", tag.get_text()
    if "jp-RenderedLatex" in classes:
        return "latex", tag.get_text().strip().strip("$")
    if "jp-RenderedImage" in classes and tag.img:
        return "picture", f"{tag.img.get('width', '')} {str(tag.img['src']).partition(',')[2]}"
    if "jp-RenderedText" in classes:
        return "text", tag.get_text().strip("\n")
    if "jp-MarkdownOutput" in classes:
        return "prose", tag.decode_contents()
    return "table" if tag.table else "html", tag.decode_contents()


class NotebookPage:
    """One notebook as a page: its `html`, its `headings`, and the `files` to publish beside it."""

    def __init__(
        self, blocks: list[Block], path: Path, page: Page, resolve: Callable[[str], str]
    ) -> None:
        self.page, self.resolve, self.name = page, resolve, path.name.split(".")[0]
        self.headings: list[dict[str, Any]] = []
        self.files = {f"{self.name}.ipynb": download(path)}
        # Once rendered, an escaped dollar looks like any other, so ask the source what is math.
        prose = (cell.source for cell in _notebook(path).cells if cell.cell_type == "markdown")
        self.formulas = {f for text in prose for f in re.findall(typeset.INLINE_MATH, text)}
        link = f'<a href="{self.name}.ipynb" download>{page.label("download")}</a>'
        html = "\n".join(self._parts(blocks))
        title = html.index("</h1>") + len("</h1>") if "</h1>" in html else 0
        self.html = html[:title] + page.defer(f"<p>{link}</p>") + html[title:]

    def _parts(self, blocks: list[Block]) -> Iterator[str]:
        for kind, content in blocks:
            if kind == "prose":
                yield self._prose(content)
                continue
            if kind == "code":
                html = highlighted(content)
            elif kind == "latex":
                html = self._formula(content)
            elif kind == "picture":
                html = self._picture(*content.split(" ", 1))
            elif kind == "table":
                html = content  # the theme gives it a box that scrolls
            else:
                inner = f"<pre>{escape(content)}</pre>" if kind == "text" else content
                html = f'<div class="cell-output">{inner}</div>'
            yield self.page.defer(html)

    def _formula(self, latex: str) -> str:
        math = f'<span class="formula">{typeset.display(latex)}</span>'
        return f'<div class="lone cell-output">{math}{copy_button(self.page)}</div>'

    def _picture(self, shown_width: str, encoded: str) -> str:
        """A picture made for dense screens says how wide to show it: half its own width."""
        picture = Image.open(io.BytesIO(data := base64.b64decode(encoded)))
        name = f"{self.name}-{len(self.files)}.{str(picture.format).lower()}"
        self.files[name] = data
        width = int(shown_width) if shown_width.isdigit() else picture.width
        size = f'width="{width}" height="{round(width * picture.height / picture.width)}"'
        image = f'<img src="{name}" {size} loading="lazy" alt="{self.page.label("plot")}">'
        return f'<p class="cell-plot">{image}</p>'

    def _prose(self, html: str) -> str:
        html = _DISPLAYED.sub(lambda m: self.page.defer(self._formula(unescape(m[1]))), html)
        parts = _CODE_OR_TAG.split(html)
        parts[::2] = (re.sub(typeset.INLINE_MATH, self._symbol, text) for text in parts[::2])
        html = _PAGE_LINK.sub(
            lambda link: f'href="{self.resolve(link[1])}{link[2] or ""}"', "".join(parts)
        )
        return _HEADING.sub(self._heading, html)

    def _symbol(self, match: re.Match[str]) -> str:
        latex = unescape(match[1])
        return typeset.inline(latex, self.page) if latex in self.formulas else match[0]

    def _heading(self, match: re.Match[str]) -> str:
        level, name = int(match[1]), re.sub("<[^>]+>", "", match[2])
        anchor = self.page.anchor(unescape(name))
        self.headings.append({"level": level, "id": anchor, "name": name})
        link = f'<a class="headerlink" href="#{anchor}">¶</a>'
        return f'<h{level} id="{anchor}">{match[2]}{link}</h{level}>'

"""What mkdocs-jupyter renders, reduced to the theme's own markup."""

import base64
import io
import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from html import escape, unescape
from typing import Any

from bs4 import BeautifulSoup, Tag
lazy from PIL import Image

from ..rendering import highlighted
from .notebook_math import Formulas

Block = tuple[str, str]  # a kind, such as "prose" or "picture", and its content
_PAGE_LINK = re.compile(r'href="(?![a-z]+:)([^"#]+\.md)(#[^"]*)?"')
_HEADING = re.compile(r"<h([1-6])>(.*?)</h\1>", re.DOTALL)
_SVG_SIZE = re.compile(r'<svg\b[^>]*?\swidth="([\d.]+)pt" height="([\d.]+)pt"')
_PIXELS_IN_A_POINT = 4 / 3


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


def _block(tag: Tag) -> Block:
    classes = tag.get_attribute_list("class")
    if "clipboard-copy-txt" in classes:
        return "code", tag.get_text()
    if "jp-RenderedLatex" in classes:
        return "latex", tag.get_text().strip()
    if "jp-RenderedImage" in classes and tag.img:
        return "picture", f"{tag.img.get('width', '')} {str(tag.img['src']).partition(',')[2]}"
    if "jp-RenderedSVG" in classes and tag.img:
        return "drawing", base64.b64decode(str(tag.img["src"]).partition(",")[2]).decode()
    if "jp-RenderedText" in classes:
        return "text", tag.get_text().strip("\n")
    if "jp-MarkdownOutput" in classes:
        return "prose", tag.decode_contents()
    return "table" if tag.table else "html", tag.decode_contents()


def _repeatable(svg: str) -> str:
    """Without the date and the random ids that matplotlib writes."""
    ids = {name: f"d{k}" for k, name in enumerate(re.findall(r' id="(\w[0-9a-f]{10})"', svg))}
    svg = re.sub(r'(?:(?<=#)|(?<=id="))\w{11}\b', lambda m: ids.get(m[0], m[0]), svg)
    return re.sub(r"(?s)<metadata>.*?</metadata>", "", svg)


class NotebookPage:
    """One notebook as a page: its `html`, its `headings`, and the `files` to publish beside it."""

    def __init__(
        self, rendered: str, name: str, formulas: Formulas, resolve: Callable[[str], str]
    ) -> None:
        self.name, self.formulas, self.resolve = name, formulas, resolve
        self.page, self.wording = formulas.page, formulas.wording
        self.headings: list[Any] = []
        self.files: dict[str, bytes] = {}
        self.html = "\n".join(self._parts(_blocks(rendered)))

    def _parts(self, blocks: list[Block]) -> Iterator[str]:
        for kind, content in blocks:
            if kind == "prose":
                yield self._prose(content)
                continue
            if kind == "code":
                html = highlighted(content)
            elif kind == "latex":
                html = self.formulas.show(content)
            elif kind == "picture":
                html = self._picture(*content.split(" ", 1))
            elif kind == "drawing":
                html = self._drawing(content)
            elif kind == "table":  # the theme gives it a box that scrolls
                html = self.formulas.show(self.wording.markup(content))
            elif kind == "text":
                html = f'<div class="cell-output"><pre>{escape(content)}</pre></div>'
            else:
                html = f'<div class="cell-output">{self.formulas.show(content)}</div>'
            yield self.page.defer(html)

    def _picture(self, shown_width: str, encoded: str) -> str:
        """A picture made for dense screens says how wide to show it: half its own width."""
        picture = Image.open(io.BytesIO(data := base64.b64decode(encoded)))
        width = int(shown_width) if shown_width.isdigit() else picture.width
        height = width * picture.height / picture.width
        return self._image(data, str(picture.format).lower(), (width, height))

    def _drawing(self, svg: str) -> str:
        """The browser sets an SVG's words, so the builder needs no font for their language."""
        svg = self.wording.markup(_repeatable(svg))
        root = re.search(r"<svg\b[^>]*>", svg)
        if root and "xmlns=" not in root[0]:  # a file needs it, though a notebook does not
            svg = svg.replace("<svg", '<svg xmlns="http://www.w3.org/2000/svg"', 1)
        if root and "xml:lang=" not in root[0]:
            svg = svg.replace("<svg", f'<svg xml:lang="{self.page.language}"', 1)
        points = match.groups() if (match := _SVG_SIZE.search(svg)) else ()
        size = tuple(float(length) * _PIXELS_IN_A_POINT for length in points)
        return self._image(svg.encode(), "svg", size)

    def _image(self, data: bytes, extension: str, size: tuple[float, ...]) -> str:
        name = f"{self.name}-{len(self.files) + 1}.{extension}"
        self.files[name] = data
        room = ' width="{:.0f}" height="{:.0f}"'.format(*size) if size else ""
        image = f'<img src="{name}"{room} loading="lazy" alt="{self.page.label("plot")}">'
        return f'<p class="cell-plot">{image}</p>'

    def _prose(self, html: str) -> str:
        html = _PAGE_LINK.sub(
            lambda link: f'href="{self.resolve(link[1])}{link[2] or ""}"', self.formulas.show(html)
        )
        return _HEADING.sub(self._heading, html)

    def _heading(self, match: re.Match[str]) -> str:
        level, name = int(match[1]), re.sub("<[^>]+>", "", match[2])
        anchor = self.page.anchor(unescape(name))
        self.headings.append({"level": level, "id": anchor, "name": name})
        link = f'<a class="headerlink" href="#{anchor}">¶</a>'
        return f'<h{level} id="{anchor}">{match[2]}{link}</h{level}>'

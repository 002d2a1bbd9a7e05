r"""Keep pieces of a page out of Markdown's reach, and put each back in the form its place needs.

Markdown would read a formula's `*`, `|` and `\` as its own, and only once it is done can one
tell a sentence from an attribute or a code block.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from html import escape
from xml.etree.ElementTree import Element

from markdown import Markdown
from markdown.util import ETX, HTML_PLACEHOLDER_RE, STX, AtomicString, code_escape

from ..rendering import VERBATIM_HTML

_MARK = re.compile(rf"{STX}held(\d+){ETX}")
_MARK_OR_HTML = re.compile(rf"{_MARK.pattern}|{HTML_PLACEHOLDER_RE.pattern}")
_IN_HTML = re.compile(
    rf"(?P<verbatim>{VERBATIM_HTML})|(?P<markup><[a-zA-Z][^<>]*>)|{_MARK_OR_HTML.pattern}"
)
_READ_ALOUD = ("alt", "title", "aria-label", "data-toc-label")
_ATTRIBUTE = re.compile(r"""([\w-]+)(\s*=\s*(?:"[^"]*"|'[^']*'))""")


@dataclass(frozen=True)
class Place:
    # Whether the piece has a paragraph, an item or a cell to itself.
    alone: bool = False
    # Whether it is in a collapsible block or a tab.
    aside: bool = False


@dataclass(frozen=True)
class Piece:
    source: str
    html: Callable[[Place], str] | None = None
    # What an attribute shows of it, and what a heading's id is made from.
    text: Callable[[], str] | None = None
    id_text: Callable[[], str] | None = None
    # The margin of the line on which it starts, if it has several.
    margin: int = 0


def margin_at(text: str, position: int) -> int:
    """The width of the indentation and quote marks on the line that holds `position`."""
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return len(line) - len(line.lstrip(" >"))


@dataclass
class Held:
    md: Markdown
    pieces: list[Piece] = field(default_factory=list)
    _numbers: dict[tuple[str, int], int] = field(default_factory=dict)

    def hold(self, piece: Piece) -> str:
        """The mark that stands for `piece`. A link's label must get the same one both times."""
        number = self._numbers.setdefault((piece.source, piece.margin), len(self.pieces))
        if number == len(self.pieces):
            self.pieces.append(piece)
        return f"{STX}held{number}{ETX}"

    def as_source(self, text: str, quote: Callable[[str], str] = str) -> str:
        def source(mark: re.Match[str]) -> str:
            piece = self.pieces[int(mark[1])]
            # Markdown has since taken some of the first line's margin.
            taken = max(piece.margin - margin_at(text, mark.start()), 0)
            return quote(re.sub(rf"\n[ >]{{0,{taken}}}", "\n", piece.source))

        return _MARK.sub(source, text)

    def as_id_text(self, text: str) -> str:
        def id_text(mark: re.Match[str]) -> str:
            piece = self.pieces[int(mark[1])]
            return piece.id_text() if piece.id_text else escape(piece.source)

        return _MARK.sub(id_text, text)

    def restore_code(self, root: Element) -> None:
        for code in root.iter("code"):
            if code.text:
                code.text = AtomicString(self.as_source(code.text, code_escape))

    def restore(self, element: Element, aside: bool = False) -> None:
        """Render the pieces within `element`, in the order in which they are read."""
        aside = aside or element.tag == "details" or "tabbed-set" in (element.get("class") or "")
        for name, value in element.items():
            if value and STX in value:
                element.set(name, self._attribute(name, value))
        if element.text and STX in element.text:
            is_box = element.tag in ("p", "li", "td", "th", "dd", "div") and not len(element)
            place = Place(is_box and bool(_MARK.fullmatch(element.text.strip())), aside)
            if element.tag == "code":
                element.text = AtomicString(self.as_source(element.text, code_escape))
            else:
                element.text = self._in_text(element.text, place)
        for child in element:
            self.restore(child, aside)
            if child.tail and STX in child.tail:
                child.tail = self._in_text(child.tail, Place(aside=aside))

    def _attribute(self, name: str, value: str, quote: Callable[[str], str] = str) -> str:
        def text(mark: re.Match[str]) -> str:
            piece = self.pieces[int(mark[1])]
            return quote(piece.text() if piece.text and name in _READ_ALOUD else piece.source)

        return _MARK.sub(text, value)

    def _html(self, number: str, place: Place) -> str:
        piece = self.pieces[int(number)]
        return piece.html(place) if piece.html else escape(piece.source)

    def _in_text(self, text: str, place: Place) -> str:
        def restored(mark: re.Match[str]) -> str:
            if mark[1]:
                return self.md.htmlStash.store(self._html(mark[1], place))
            self._in_raw_html(int(mark[2]), Place(aside=place.aside))
            return mark[0]

        return _MARK_OR_HTML.sub(restored, text)

    def _in_raw_html(self, number: int, place: Place) -> None:
        def attribute(match: re.Match[str]) -> str:
            return match[1] + self._attribute(match[1].lower(), match[2], escape)

        def restored(match: re.Match[str]) -> str:
            if match["verbatim"]:
                return self.as_source(match[0], code_escape)
            if match["markup"]:
                return self.as_source(_ATTRIBUTE.sub(attribute, match[0]))
            return self._in_text(match[0], place)

        blocks = self.md.htmlStash.rawHtmlBlocks
        if isinstance(html := blocks[number], str) and STX in html:
            blocks[number] = _IN_HTML.sub(restored, html)

"""The page that is being built."""

import re
from dataclasses import dataclass, field

from math_core import LatexToMathML

from ...chains import Shown
from ...text import message

ASSETS = "assets/derivation"
_DEFERRED = re.compile(r'<span data-deferred="(\d+)">[^<]*</span>([，。、；：？）,.;:?)]*)')


class PublishError(Exception):
    """Something that must not be published. The message names the cause."""


@dataclass
class Page:
    language: str = "en"
    # Whether the site has several languages. Each must then give its own reasons.
    translated: bool = False
    # The relative address of the site's root, with its closing slash.
    root: str = ""
    # The author's own LaTeX commands, by name.
    macros: dict[str, str] = field(default_factory=dict)
    # What typesets the author's formulas, from the first one on.
    converter: LatexToMathML | None = None
    # Whether the directive being rendered stands in a collapsible block or a tab.
    aside: bool = False
    # The conditions and definitions that the page has given so far.
    shown: Shown = field(default_factory=Shown)
    lines: int = 0
    anchors: set[str] = field(default_factory=set)
    deferred: list[str] = field(default_factory=list)

    def label(self, key: str) -> str:
        return message(key, self.language)

    def asset(self, name: str) -> str:
        return f"{self.root}{ASSETS}/{name}"

    def anchor(self, words: str) -> str:
        """An id made of `words`, in any script, that is new on this page."""
        slug = re.sub(r"[\W_]+", "-", words.lower()).strip("-") or "step"
        candidates = (f"{slug}-{k}" if k > 1 else slug for k in range(1, len(self.anchors) + 2))
        self.anchors.add(found := next(c for c in candidates if c not in self.anchors))
        return found

    def defer(self, html: str, stand_in: str = "") -> str:
        """Hold `html` back until the page is done. Search and the contents see only `stand_in`."""
        self.deferred.append(html)
        return f'<span data-deferred="{len(self.deferred) - 1}">{stand_in}</span>'

    def notice(self, key: str) -> str:
        """Says that a preview of the page still lacks something."""
        return f'<p class="admonition note not-run">{self.label(key)}</p>'

    def noted(self, html: str, notes: str) -> str:
        """With `notes` below the title."""
        head, end, rest = html.partition("</h1>")
        return head + end + self.defer(notes) + rest if end else self.defer(notes) + head

    def finish(self, html: str) -> str:
        return _DEFERRED.sub(self._restore, html)

    def _restore(self, match: re.Match[str]) -> str:
        html, marks = self.finish(self.deferred[int(match[1])]), match[2]
        # A browser would otherwise start a line with the punctuation that follows a formula.
        return f'<span style="white-space:nowrap">{html}{marks}</span>' if marks else html

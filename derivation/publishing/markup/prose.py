"""The formulas in a page's prose: those that the author typed, and `:formula[name]`."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from typing import Protocol

from ...text import unbroken
from ..rendering import (
    INLINE_MATH,
    VERBATIM,
    Page,
    PublishError,
    copy_button,
    find_math,
    readable,
    typeset,
)
from .arithmatex import take_over
from .headings import id_text
from .held import Held, Piece, Place, margin_at
from .misprints import resembles

_REST = re.compile(
    rf"(?P<verbatim>{VERBATIM})"
    r"|(?P<named>:(?P<word>[a-zA-Z]+) ?(?:\[(?P<address>[^\[\]\n\x02]*)\]|[\[({][\w.]+[)}]?))"
    r"|(?P<unclosed>(?m:(?<![^\n])[ >]*+(?:\$\$|\\\[|\\\]) *$|(?<![^\n])[ >]*+\\begin\{[\w*]+\})"
    r"|(?:\$\$?|\\[(\[])(?:(?![a-zA-Z]{2})[^\n$`\x02\\]){0,20}?(?:\\[a-zA-Z]+|\^|_\{))"
    r"|\\."
)
_ENTITIES = {"&lt;": "<", "&gt;": ">", "&amp;": "&"}


class Site(Protocol):
    page: Page

    def guarded(self, what: str, render: Callable[[], str]) -> str: ...

    def formula(self, address: str) -> str: ...


@dataclass
class Prose:
    site: Site
    held: Held

    def __post_init__(self) -> None:
        self.arithmatex = take_over(self.held.md)

    def hold_formulas(self, text: str) -> str:
        parts, position = [], 0
        for start, end, latex, displayed in find_math(text):
            source = text[start:end]
            margin = margin_at(text, start) if "\n" in source else 0
            latex = re.sub("|".join(_ENTITIES), lambda entity: _ENTITIES[entity[0]], latex)
            parts += [text[position:start], self._typed(source, latex, displayed, margin)]
            position = end
        return _REST.sub(self._other, "".join(parts) + text[position:])

    def _hold(
        self,
        source: str,
        html: Callable[[Place], str],
        text: Callable[[], str],
        in_id: Callable[[], str] = str,
        margin: int = 0,
    ) -> str:
        what, guarded = " ".join(source.split()), self.site.guarded
        return self.held.hold(
            Piece(
                source,
                lambda place: guarded(what, lambda: html(place)),
                lambda: guarded(what, text),
                in_id,
                margin,
            )
        )

    def _typed(self, source: str, latex: str, displayed: bool, margin: int) -> str:
        def html(_: Place) -> str:
            try:
                return typeset.typed(latex, displayed, self.site.page)
            except PublishError:
                if not self.arithmatex:
                    raise
            left = self.arithmatex(latex, displayed)
            return typeset.not_checked(left, self.site.page) if displayed else left

        def text() -> str:
            try:
                return typeset.unicode_text(latex, self.site.page)
            except PublishError:
                if not self.arithmatex:
                    raise
            return latex

        def in_id() -> str:
            if self.arithmatex and not displayed:
                return self.arithmatex(latex, False)
            return id_text(latex) if re.fullmatch(INLINE_MATH, source) else escape(source)

        return self._hold(source, html, text, in_id, margin)

    def _other(self, match: re.Match[str]) -> str:
        if match["unclosed"]:
            source = match[0].lstrip(" >")
            cure = r"close this formula within its paragraph. If it is none, put it in `backticks`"
            return match[0].removesuffix(source) + self._refused(source, cure)
        if not match["named"]:
            return match[0]
        word, address = match["word"].lower(), (match["address"] or "").strip()
        if word == "formula" and re.fullmatch(r"[\w.]+", address):
            return self._derived(match[0], address)
        is_meant = word == "formula" or re.search(r"\w\.\w", match[0])
        if is_meant and resembles(word, "formula", "chain", "figure"):
            cure = "write :formula[module.name], or `::: chain module.name` on a line of its own"
            return self._refused(match[0], cure)
        return match[0]

    def _derived(self, source: str, address: str) -> str:
        def text() -> str:
            return readable(typeset.mathml(unbroken(self.site.formula(address))))

        def html(place: Place) -> str:
            latex, page = self.site.formula(address), self.site.page
            if place.alone:
                math = f'<span class="formula">{typeset.display(latex)}</span>'
                parts = [f'<span class="lone">{math}{copy_button(page)}</span>']
            else:
                parts = typeset.in_sentence(latex)
            # Only the last part is tied to the punctuation that follows.
            return "".join(map(page.defer, parts[:-1])) + page.defer(parts[-1], escape(text()))

        return self._hold(source, html, text)

    def _refused(self, source: str, cure: str) -> str:
        def refuse(*_: object) -> str:
            raise PublishError(cure)

        return self._hold(source, refuse, lambda: source)

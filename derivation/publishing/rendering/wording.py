"""Put the words of a notebook's outputs into its page's language, so that one run serves all."""

import re
from contextlib import suppress
from html import escape, unescape

from .page import Page, PublishError

_LABEL = re.compile(r"(<(text|th)\b[^>]*>)([^<]+)(?=</\2>)")
_TEXT = re.compile(r"\\text\{([^{}]*)\}")
_LABELLED = "given", "definition", "random", "independent"
_IN_TEXT = {"\\": r"\textbackslash{}", "^": "ˆ", "~": "˜"}


class Wording:
    """`words` is the front matter's mapping from a label or a reason to its translation."""

    def __init__(self, words: object, page: Page) -> None:
        if not isinstance(words, dict) or not all(isinstance(v, str) for v in words.values()):
            raise PublishError("under `words`, write one line `label: translation` for each label")
        self.words = {str(key): value for key, value in words.items()}
        self.page, self.unused = page, set(self.words)

    def markup(self, html: str) -> str:
        """The labels of an SVG plot, or the headings of a table."""
        return _LABEL.sub(lambda m: m[1] + escape(self._translate(unescape(m[3])), False), html)

    def latex(self, latex: str) -> str:
        """The kinds and the reasons of a chain."""
        return _TEXT.sub(lambda match: rf"\text{{{self._note(match[1])}}}", latex)

    def require_all_used(self) -> None:
        if self.unused:
            raise PublishError(
                f'no output has the label "{min(self.unused)}": mend it under `words`. '
                "A plot must be SVG, with matplotlib's svg.fonttype set to none"
            )

    def _translate(self, text: str) -> str:
        self.unused.discard(text)
        return self.words.get(text, text)

    def _note(self, text: str) -> str:
        kind, colon, reason = text.partition(": ")
        if self.page.language[:2] != "en" and (colon or kind in _LABELLED):
            with suppress(KeyError):  # it is not a kind of line
                label = self.page.label(kind)
                return label + self.page.label("colon") + self._words(reason) if colon else label
        return self._words(text)

    def _words(self, text: str) -> str:
        if text not in self.words:
            return text
        translated = self._translate(text)
        return re.sub(r"[\\^~&$%#_{}]", lambda m: _IN_TEXT.get(m[0], f"\\{m[0]}{{}}"), translated)

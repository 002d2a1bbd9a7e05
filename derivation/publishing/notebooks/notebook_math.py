"""Keep a notebook's formulas from Jupyter's Markdown, and typeset them in what it renders."""

import re
from collections.abc import Callable
from html import escape, unescape
from typing import Any

from ..rendering import Page, PublishError, Wording, copy_button, typeset

# Letters and digits alone pass through Markdown unchanged.
_STAND_IN = "formula{}standsin"
_STOOD_IN = re.compile(_STAND_IN.format(r"(\d+)"))
_CODE_OR_TAG = re.compile(
    r"(<code\b.*?</code>|<pre\b.*?</pre>|<script\b.*?</script>|<style\b.*?</style>|<[^>]+>)", re.S
)
# Fenced code; and a heading, whose id is made of its text.
_LEFT_ALONE = re.compile(
    r"(^ *(?:```|~~~)[^`\n]*\n(?s:.*?)^ *(?:```|~~~)|^ {0,3}#{1,6} .*|^.+\n(?:={3,}|-{3,})$)",
    re.MULTILINE,
)
_DOUBLED = re.compile(r"\\\\\((.+?)\\\\\)|\\\\\[((?s:[^`]+?))\\\\\]")  # Jupyter's own \\( and \\[
_HEADING = re.compile(r"(<h[1-6]\b[^>]*>)(.*?)(?=</h[1-6]>)", re.DOTALL)


class Formulas:
    def __init__(self, page: Page, wording: Wording) -> None:
        self.page, self.wording = page, wording
        # For each stand-in, the text that it replaced and the way to typeset it.
        self.hidden: list[tuple[str, Callable[[], str]]] = []

    def hide(self, notebook: Any) -> None:
        for cell in notebook.cells:
            if cell.cell_type == "markdown":
                cell.source = self._hide_in_markdown(cell.source)
            for data in (output.get("data", {}) for output in cell.get("outputs", [])):
                if "text/markdown" in data:
                    data["text/markdown"] = self._hide_in_markdown(data["text/markdown"])
                if "text/latex" in data:
                    latex = data["text/latex"]
                    data["text/latex"] = self._hide(latex, self._output, latex)

    def show(self, html: str) -> str:
        parts = _CODE_OR_TAG.split(_HEADING.sub(self._heading, html))
        parts[::2] = (_STOOD_IN.sub(lambda m: self.hidden[int(m[1])][1](), p) for p in parts[::2])
        # What is left stands in code or in an attribute.
        return _STOOD_IN.sub(lambda m: escape(self.hidden[int(m[1])][0]), "".join(parts))

    def _hide(self, text: str, render: Callable[..., str], *arguments: object) -> str:
        self.hidden.append((text, lambda: render(*arguments)))
        return _STAND_IN.format(len(self.hidden) - 1)

    def _hide_in_markdown(self, text: str) -> str:
        def hide_doubled(match: re.Match[str]) -> str:
            return self._hide(
                match[0], typeset.typed, match[1] or match[2], not match[1], self.page
            )

        parts = _LEFT_ALONE.split(text)
        parts[::2] = (_DOUBLED.sub(hide_doubled, self._hide_in_prose(p)) for p in parts[::2])
        return "".join(parts)

    def _hide_in_prose(self, text: str) -> str:
        parts, position = [], 0
        for start, end, latex, displayed in typeset.find_math(text):
            if text[:start].rpartition("\n")[2].lstrip().startswith(">"):  # in a quotation
                latex = re.sub(r"(?m)^[ >]*>", "", latex)
            stand_in = self._hide(text[start:end], typeset.typed, latex, displayed, self.page)
            parts += [text[position:start], stand_in]
            position = end
        return "".join(parts) + text[position:]

    def _heading(self, match: re.Match[str]) -> str:
        parts = _CODE_OR_TAG.split(match[2])
        parts[::2] = (typeset.words(unescape(text), self.page) for text in parts[::2])
        return match[1] + "".join(parts)

    def _output(self, text: str) -> str:
        """What a cell computed: one formula, with or without delimiters, or words with several."""
        text = text.strip()
        found = list(typeset.find_math(text, escapes=False))
        if found and found[0][:2] != (0, len(text)):
            return f'<div class="cell-output">{typeset.words(text, self.page)}</div>'
        latex = self.wording.latex(found[0][2] if found else text.strip("$"))
        try:
            math = f'<span class="formula">{typeset.display(latex)}</span>'
        except PublishError:  # it may need the author's macros
            return typeset.typed(latex, True, self.page)
        html = f'<div class="lone cell-output">{math}{copy_button(self.page)}</div>'
        return self.page.defer(html)

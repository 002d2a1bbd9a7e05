"""The Markdown that a page may hold: `::: chain name`, `:formula[name]`, `$symbol$` and others."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from xml.etree.ElementTree import Element, SubElement

from markdown import Extension, Markdown
from markdown.blockprocessors import BlockProcessor
from markdown.inlinepatterns import InlineProcessor

import derivation

from ..chains import Chain
from ..expressions import Optimum
from ..losses import Loss
from ..text import breakable_latex
from . import typeset
from .api import api_markdown
from .chains import chain_html, copy_button
from .entries import by_key, by_step, read_entries
from .figures import figure_html
from .modules import Modules
from .page import Page, PublishError
from .source import source_html

_DIRECTIVE = re.compile(
    r"^ {0,3}::: *(chain|figure|api)\b(.*)$((?:\n[^\S\n].*)*)", re.MULTILINE | re.IGNORECASE
)


@dataclass(eq=False)
class Directives(Extension):
    modules: Modules
    # What every name on a page starts with, such as "derivation.topics.".
    prefix: str
    # Takes a message, and either stops the build or returns the HTML to show instead.
    fail: Callable[[str], str]
    page: Page = field(default_factory=Page)

    def extendMarkdown(self, md: Markdown) -> None:
        # Code is set aside before these run. Arithmatex, where a site has it, keeps its dollars.
        md.parser.blockprocessors.register(_Block(md, self), "derivation", 76)
        md.inlinePatterns.register(
            _Inline(r":formula\[([\w.]+)\]", md, self, self.formula), "formula", 186
        )
        symbol = _Inline(
            typeset.INLINE_MATH, md, self, lambda latex: typeset.inline(latex, self.page)
        )
        md.inlinePatterns.register(symbol, "symbol", 185)
        md.ESCAPED_CHARS.append("$")

    def guarded(self, what: str, render: Callable[[], str]) -> str:
        try:
            return render()
        except PublishError as error:
            return self.fail(f"{what}: {error}")

    def chain(self, address: str, body: str) -> str:
        found, path, name = self.modules.find(self.prefix + address)
        chain = found.chain if isinstance(found, Loss) else found
        if not isinstance(chain, Chain):
            raise PublishError(f"it is a {type(chain).__name__}, not a Chain")
        keys = [line.reason for line in chain.lines]
        reasons = by_step(read_entries(body, keys), keys, self.page)
        return chain_html(
            chain, name, reasons, source_html(chain, path, name.split(".")[0]), self.page
        )

    def figure(self, address: str, body: str) -> str:
        return figure_html(
            self.modules.find(self.prefix + address)[0], by_key(read_entries(body, [])), self.page
        )

    def formula(self, address: str) -> str:
        """A derived loss, or the last line of a chain. Nothing unchecked can be shown."""
        found = self.modules.find(self.prefix + address)[0]
        if not isinstance(found, Loss) and not (isinstance(found, Chain) and found.lines):
            raise PublishError("it is neither a Loss nor a Chain with lines")
        shown = found.written_loss if isinstance(found, Loss) else found.result
        shown = shown.objective if isinstance(shown, Optimum) else shown
        math = typeset.display(breakable_latex(shown))
        return self.page.defer(
            f'<span class="lone"><span class="formula">{math}</span>{copy_button(self.page)}</span>'
        )


class _Block(BlockProcessor):
    def __init__(self, md: Markdown, directives: Directives) -> None:
        super().__init__(md.parser)
        self.directives = directives

    def test(self, parent: Element, block: str) -> bool:
        return bool(_DIRECTIVE.search(block))

    def run(self, parent: Element, blocks: list[str]) -> None:
        before, kind, address, body, after = _DIRECTIVE.split(blocks.pop(0), maxsplit=1)
        kind, address = kind.lower(), address.strip()
        if before.strip():
            self.parser.parseBlocks(parent, [before.rstrip("\n")])
        if after.strip():
            blocks.insert(0, after.lstrip("\n"))
        if kind == "api" and address in derivation.__all__:
            self.parser.parseChunk(
                SubElement(parent, "div", {"class": "api", "lang": "en"}),
                api_markdown(getattr(derivation, address), address),
            )
            return

        def render() -> str:
            if kind == "api":
                raise PublishError("that is not a public name")
            return getattr(self.directives, kind)(address, body)

        html = self.directives.guarded(f"::: {kind} {address}", render)
        SubElement(parent, "p").text = self.parser.md.htmlStash.store(html)


class _Inline(InlineProcessor):
    def __init__(
        self, pattern: str, md: Markdown, directives: Directives, render: Callable[[str], str]
    ) -> None:
        super().__init__(pattern, md)
        self.directives, self.render = directives, render

    def handleMatch(self, match: re.Match[str], data: str) -> Any:  # type: ignore[override]
        html = self.directives.guarded(match[0], lambda: self.render(match[1]))
        return self.md.htmlStash.store(html), *match.span()

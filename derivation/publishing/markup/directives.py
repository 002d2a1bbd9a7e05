"""The Markdown that a page may hold: `::: chain name`, `:formula[name]`, `$symbol$` and others."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from html import escape
from xml.etree.ElementTree import Element, SubElement

from markdown import Extension, Markdown
from markdown.blockprocessors import BlockProcessor
from markdown.postprocessors import Postprocessor
from markdown.preprocessors import Preprocessor
from markdown.treeprocessors import Treeprocessor
from sympy import Expr

from ...chains import Chain, StepError, proofread
from ...documents import written_chain
from ...expressions import InputError, Optimum
from ...losses import Loss
from ...text import breakable_latex
from ..importing import Modules, Postponed
from ..rendering import Page, PublishError, chain_html, figure_html, source_html
from .entries import by_key, by_step, names_a_key, read_entries
from .headings import keep_ids
from .held import Held, Piece, Place
from .misprints import KINDS, stray_directives
from .prose import Prose
lazy from .api import api_markdown

# `::: api.client` is for another plugin.
_OPENING = rf":::[^\S\n]*({'|'.join(KINDS)})(?![^\s\x02])(.*)"
_DIRECTIVE = re.compile(rf"(?im)^ {{0,3}}{_OPENING}$((?:\n[^\S\n].*)*)")
_WITH_GAPS = re.compile(rf"(?im)^(?P<margin>[ >]*){_OPENING}(?:(?:\n[ >]*$)*\n(?P=margin) +\S.*)+")
_FENCE = re.compile(
    r"(?ms)^(?P<margin>[ >]*)(?P<fence>`{3,}|~{3,})(?P<language>[^`\n]*)\n"
    r"(?P<code>.*?)^[ >]*(?P=fence) *$"
)
_GAP = re.compile(r"(?m)(?:\n[ >]*$)+")


@dataclass(eq=False)
class Directives(Extension):
    modules: Modules
    # What every name on a page starts with, such as "derivation.topics.".
    prefix: str
    # Takes a message, and either stops the build or returns the HTML to show instead.
    fail: Callable[[str], str]
    page: Page = field(default_factory=Page)

    def extendMarkdown(self, md: Markdown) -> None:
        held = Held(md)
        prose = Prose(self, held)
        md.preprocessors.register(_Fences(self, held), "derivation-fences", 27)
        # After fenced code is set aside, and before raw HTML is.
        md.preprocessors.register(_Hold(prose), "derivation", 24)
        md.parser.blockprocessors.register(_Block(self, prose), "derivation", 76)
        # Before code is highlighted; and when all attributes are set, but not yet the contents.
        md.treeprocessors.register(_Tree(held.restore_code), "derivation-code", 35)
        restore = _Tree(lambda root: keep_ids(root, held, held.restore))
        md.treeprocessors.register(restore, "derivation", 5.5)
        md.postprocessors.register(_Strays(self), "derivation", 5)
        md.ESCAPED_CHARS.append("$")

    def guarded(self, what: str, render: Callable[[], str]) -> str:
        try:
            return render()
        except Postponed:
            return "…"
        except PublishError as error:
            return self.fail(f"{what}: {error}")

    def placed(self, place: Place, what: str, render: Callable[[], str]) -> str:
        self.page.aside = place.aside
        shown = self.guarded(what, render)
        self.page.aside = False
        return shown

    def _find(self, address: str) -> tuple[object, str, str]:
        if not re.fullmatch(r"[^\s:]+", address):
            raise PublishError("write one module.name here, and any words on the lines below")
        return self.modules.find(self.prefix + address)

    def _find_chain(self, address: str) -> tuple[Chain, str, str]:
        found, path, name = self._find(address)
        chain = found.chain if isinstance(found, Loss) else found
        if not isinstance(chain, Chain):
            raise PublishError(f"it is a {type(chain).__name__}, not a Chain")
        return chain, path, name

    def keys(self, kind: str, address: str) -> list[str]:
        """What a page may word under a directive. None, if the directive is at fault itself."""
        if kind == "figure":
            return ["caption", "description"]
        with suppress(PublishError):
            return [line.reason for line in self._find_chain(address)[0].lines]
        return []

    def chain(self, address: str, body: str) -> str:
        chain, path, name = self._find_chain(address)
        keys = [line.reason for line in chain.lines]
        reasons = by_step(read_entries(body, keys), keys, self.page)
        source = source_html(chain, path, name.split(".")[0])
        return chain_html(_proofread(chain), name, reasons, source, self.page)

    def written(self, source: str) -> str:
        try:
            chain = written_chain(source)
        except (InputError, StepError) as error:
            raise PublishError(str(error)) from error
        reasons = [line.reason for line in chain.lines]
        listing = f"<pre><code>{escape(source)}</code></pre>"
        return chain_html(_proofread(chain), "chain", reasons, listing, self.page, "latex")

    def figure(self, address: str, body: str) -> str:
        return figure_html(self._find(address)[0], by_key(read_entries(body, [])), self.page)

    def formula(self, address: str) -> str:
        """The LaTeX of a derived loss, or of a chain's last line. Nothing unchecked has any."""
        found = self._find(address)[0]
        if not isinstance(found, Loss) and not (isinstance(found, Chain) and found.lines):
            raise PublishError("it is neither a Loss nor a Chain with lines")
        shown = found.written_loss if isinstance(found, Loss) else found.result
        if not isinstance(shown, Expr):
            raise PublishError("it ends in a relation, which holds only beside its chain")
        return breakable_latex(shown.objective if isinstance(shown, Optimum) else shown)


def _proofread(chain: Chain) -> Chain:
    try:
        proofread(chain)
    except InputError as error:
        raise PublishError(str(error)) from error
    return chain


class _Fences(Preprocessor):
    """Takes each block that is fenced as `chain`, before it is taken for code."""

    def __init__(self, directives: Directives, held: Held) -> None:
        self.directives, self.held = directives, held

    def run(self, lines: list[str]) -> list[str]:
        return _FENCE.sub(self._hold, "\n".join(lines)).split("\n")

    def _hold(self, fence: re.Match[str]) -> str:
        if fence["language"].strip().lower() != "chain":
            return fence[0]
        margin, directives = fence["margin"], self.directives
        source = re.sub(f"(?m)^{re.escape(margin)}", "", fence["code"])

        def html(place: Place) -> str:
            return directives.placed(place, "```chain", lambda: directives.written(source))

        return f"{margin}\n{margin}{self.held.hold(Piece(fence[0], html))}\n{margin}"


class _Hold(Preprocessor):
    def __init__(self, prose: Prose) -> None:
        self.prose = prose

    def run(self, lines: list[str]) -> list[str]:
        text = self.prose.hold_formulas("\n".join(lines))
        # Markdown would cut a directive from its words at a blank line.
        return _WITH_GAPS.sub(lambda found: _GAP.sub(self._gap, found[0]), text).split("\n")

    def _gap(self, gap: re.Match[str]) -> str:
        return self.prose.held.hold(Piece("\n" * gap[0].count("\n")))


class _Block(BlockProcessor):
    def __init__(self, directives: Directives, prose: Prose) -> None:
        super().__init__(prose.held.md.parser)
        self.directives, self.prose, self.held = directives, prose, prose.held

    def test(self, parent: Element, block: str) -> bool:
        return bool(_DIRECTIVE.search(block))

    def run(self, parent: Element, blocks: list[str]) -> None:
        before, kind, rest, body, after = _DIRECTIVE.split(blocks.pop(0), maxsplit=1)
        if before.strip():
            self.parser.parseBlocks(parent, [before.rstrip("\n")])
        address, _, body = self.held.as_source(rest + body).partition("\n")
        kind, address, after = kind.lower(), address.strip(), after.lstrip("\n")
        keys = [] if kind == "api" else self.directives.keys(kind, address)
        body, others = _words_and_others(body, keys)
        blocks[:0] = [block for block in (*others, after) if block.strip()]

        def render() -> str:
            if kind == "api":
                return self._api(parent, address, body)
            if not body.strip() and names_a_key(after.partition("\n")[0], keys):
                raise PublishError("indent the lines of words below it by four spaces")
            return getattr(self.directives, kind)(address, body)

        def html(place: Place) -> str:
            return self.directives.placed(place, f"::: {kind} {address}", render)

        if kind != "api":
            source = f"::: {kind} {address}\n{body}"
            SubElement(parent, "p").text = self.held.hold(Piece(source, html))
        elif error := html(Place()):
            SubElement(parent, "p").text = self.parser.md.htmlStash.store(error)

    def _api(self, parent: Element, name: str, body: str) -> str:
        language, text = api_markdown(name, body, self.directives.page)
        entry = SubElement(parent, "div", {"class": "api", "lang": language})
        self.parser.parseChunk(entry, self.prose.hold_formulas(text.strip()))
        return ""


def _words_and_others(body: str, keys: Sequence[str]) -> tuple[str, list[str]]:
    """What is indented after a blank line is a code block, unless it words one of `keys`."""
    parts = re.split(r"\n{2,}", "\n" + body)
    worded = (
        number
        for number, part in enumerate(parts)
        if any(names_a_key(line, keys, likeness=0.75) for line in part.split("\n"))
    )
    count = max(worded, default=0) + 1 if len(parts) > 1 else 1
    return "\n".join(parts[:count]), parts[count:]


class _Tree(Treeprocessor):
    def __init__(self, change: Callable[[Element], None]) -> None:
        self.change = change

    def run(self, root: Element) -> None:
        self.change(root)


class _Strays(Postprocessor):
    def __init__(self, directives: Directives) -> None:
        self.directives = directives

    def run(self, text: str) -> str:
        def kind_of(address: str) -> str:
            return "chain" if self.directives.keys("chain", address) else ""

        cure = 'on a line of its own. Within HTML, it needs md_in_html and `markdown="1"`'
        errors = (
            self.directives.fail(f"{typed}: this would show as text. Write `{meant}` {cure}")
            for typed, meant in stray_directives(text, kind_of)
        )
        return "".join(errors) + text

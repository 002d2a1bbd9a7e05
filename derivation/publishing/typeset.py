"""LaTeX as MathML, which a browser sets with no script."""

import re
from functools import lru_cache
from html import escape

from math_core import LatexError, LatexToMathML

from ..text import pieces, plain_text
from .page import Page, PublishError

# As in Pandoc: no space inside the dollars and no digit after them, so prices stay text.
INLINE_MATH = r"(?<![\\$])\$(?![\s$])((?:\\.|[^$\\\n\x02])+?)(?<!\s)\$(?![\d$])"
_IN_WORDS = re.compile(r"\\\((.+?)\\\)")
_FACTOR = re.compile(r"\\exp|\\biggl[(|]")
_converter = LatexToMathML(annotation=True, fancy_error=False)


@lru_cache(maxsize=8192)
def mathml(latex: str, displayed: bool = False) -> str:
    try:
        return _converter.convert_with_local_state(latex, displaystyle=displayed)
    except LatexError as error:
        raise PublishError(f"bad LaTeX in `{latex}`: {error}") from error


@lru_cache(maxsize=4096)
def display(breakable: str, follows: bool = False) -> str:
    """A displayed formula in pieces, between which a narrow screen may break the line."""
    found: list[str] = []
    for piece in pieces(breakable):
        # An empty group before a leading operator keeps it binary, and so spaced.
        spaced = "{}" + piece if found or follows else piece
        html = mathml(spaced, True).replace('display="block"', 'displaystyle="true"', 1)
        is_factor = found and _FACTOR.match(piece)
        found.append(f'<span class="factor">{html}</span>' if is_factor else html)
    return "".join(found)


def inline(latex: str, page: Page) -> str:
    """A formula within a sentence. A plain symbol stays readable in search results."""
    html, text = mathml(latex), plain_text(latex)
    return page.defer(html, "" if len(text) > 12 or re.search(r"[\^_{}]", text) else escape(text))


def words(text: str, page: Page) -> str:
    r"""Text in which only \(…\) is markup."""
    parts = _IN_WORDS.split(text)
    return "".join(inline(part, page) if k % 2 else escape(part) for k, part in enumerate(parts))

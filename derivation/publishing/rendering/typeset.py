"""LaTeX as MathML, which a browser sets with no script."""

import re
from collections.abc import Callable
from functools import lru_cache
from html import escape

from math_core import LatexError, LatexToMathML

from ...text import pieces
from .delimiters import INLINE_MATH as INLINE_MATH
from .delimiters import find_math as find_math
from .page import Page, PublishError
from .readable import readable

_FACTOR = re.compile(r"\\exp|\\biggl[(|]")
_TEXT = re.compile(r"\\text\{(?:[^{}]|\{[^{}]*\})*\}")
_FITS_A_PHONE = 30
_NOT_MATH = r"If this is no formula, write \$ for a dollar, and a bracket with no backslash."
_CURES = {
    "Unknown command": "Check its spelling, or define it in the plugin's option `macros`.",
    "Unknown environment": "Use equation, align, gather, multline, cases, array or a matrix.",
    "within text mode": r"Close \text{…} before the formula within it.",
}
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
    """A formula within a sentence."""
    return typed(latex, False, page)


def typed(latex: str, displayed: bool, page: Page) -> str:
    """An author's own formula, which nothing has checked. Search sees it as Unicode."""
    html = _authors_mathml(latex, displayed, page)
    text = escape(readable(html))
    if not text:  # it only defines commands
        return ""
    if displayed:
        html = not_checked(html, page)
    elif len(text) > _FITS_A_PHONE:
        html = f'<span class="formula long">{html}</span>'
    return page.defer(html, text)


def not_checked(html: str, page: Page) -> str:
    label = f'<span class="step-kind">{page.label("not checked")}</span>'
    return f'<span class="typed"><span class="formula">{html}</span>{label}</span>'


def in_sentence(breakable: str) -> list[str]:
    """The pieces of `display`, in the size of the text around it."""
    first, *others = pieces(breakable)
    return [mathml(first), *(mathml("{}" + piece) for piece in others)]


def words(text: str, page: Page) -> str:
    """Text in which only formulas are markup."""
    return _with_formulas(text, lambda latex, displayed: typed(latex, displayed, page))


def plain_words(text: str, page: Page) -> str:
    """As `words`, for where no tag may stand, such as an attribute."""
    return _with_formulas(text, lambda latex, _: escape(unicode_text(latex, page)))


def unicode_text(latex: str, page: Page) -> str:
    return readable(_authors_mathml(latex, False, page))


def _with_formulas(text: str, render: Callable[[str, bool], str]) -> str:
    def prose(part: str) -> str:
        return escape(part.replace(r"\$", "$"))

    html, position = "", 0
    for start, end, latex, displayed in find_math(text, escapes=False):
        html += prose(text[position:start]) + render(latex, displayed)
        position = end
    return html + prose(text[position:])


def _authors_mathml(latex: str, displayed: bool, page: Page) -> str:
    if re.search(r"\d%" if "\n" in latex else r"(?<!\\)%", latex):
        raise PublishError(rf"in `{latex}`, % would hide the rest of the line. Write \%")
    try:
        html = _converter_of(page).convert_with_global_state(
            _as_latex_proper(latex, displayed), displaystyle=displayed
        )
    except LatexError as error:
        cure = next((cure for sign, cure in _CURES.items() if sign in str(error)), _NOT_MATH)
        raise PublishError(f"bad LaTeX in `{latex}`: {error} {cure}") from error
    if "(??)</a>" in html:
        raise PublishError(rf"`{latex}` needs its \label earlier on the same page")
    page.anchors.update(re.findall(r'<mtd [^<>]*id="([^"]+)"', html))
    return html


def _converter_of(page: Page) -> LatexToMathML:
    """Equation numbers, labels and new commands last to the end of the page."""
    if page.converter is None:
        macros = {name.removeprefix("\\"): latex for name, latex in page.macros.items()}
        try:
            page.converter = LatexToMathML(
                macros=macros,
                annotation=True,
                fancy_error=False,
                global_group=True,
                allow_unreliable_rendering=True,  # \widetilde
            )
        except LatexError as error:
            raise PublishError(f"mend the option `macros` in mkdocs.yml: {error}") from error
    return page.converter


def _as_latex_proper(latex: str, displayed: bool) -> str:
    """Respell what authors know from MathJax, and math-core would refuse or silently drop."""
    latex = _TEXT.sub(_without_inner_math, latex)
    latex = re.sub(r"(\\(?:begin|end))\{split\}", r"\1{aligned}", latex)
    latex = re.sub(
        r"\\DeclareMathOperator(\*?)\{(\\\w+)\}\{((?:[^{}]|\{[^{}]*\})*)\}",
        r"\\def\2{\\operatorname\1{\3}}",
        latex,
    )
    outside = re.sub(r"(?s)\\begin\{(.+?)\}.*?\\end\{\1\}|\\substack\{.*\}|\\&", "", latex)
    if "&" in outside:
        latex = rf"\begin{{aligned}}{latex}\end{{aligned}}"
    elif r"\\" in outside:
        latex = rf"\begin{{gathered}}{latex}\end{{gathered}}"
    if displayed and re.search(r"\\(tag|label)\b", outside):
        latex = rf"\begin{{equation}}{latex}\end{{equation}}"
    return latex


def _without_inner_math(text: re.Match[str]) -> str:
    return re.sub(r"(?<!\\)\$(.+?)\$|\\\((.+?)\\\)", r"}\1\2\\text{", text[0])

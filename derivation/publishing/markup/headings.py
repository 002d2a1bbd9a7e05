"""The id of a heading that holds a formula.

Links to such headings are out in the world, so the rule is frozen: a short formula counts as
it is spelt here, and any other not at all. What the reader sees comes from `readable`.
"""

import re
import unicodedata
from collections import deque
from collections.abc import Callable
from html import escape, unescape
from typing import Any
from xml.etree.ElementTree import Element

from markdown.extensions.toc import remove_fnrefs, render_inner_html, strip_tags

from .held import Held

_LONGEST = 12
_SPELT = {
    **dict(zip("sum prod ell varepsilon lambda cdot ,".split(), "Σ∏ℓελ· ", strict=True)),
    # An id drops every sign, so only its width matters.
    **dict.fromkeys("int partial nabla infty ne ge le sim iff succ in mid".split(), "|"),
    **dict.fromkeys("lvert rvert lVert rVert \\".split(), "|"),
    **dict.fromkeys("left right bigl bigr biggl biggr".split(), ""),
    **dict.fromkeys("mathrm mathsf mathcal mathbb boldsymbol text".split(), ""),
    **dict.fromkeys(["operatorname", "operatorname*"], ""),
    "begin": "{",
}
_SMALL = {
    "^": dict(zip("0123456789+-()iknT", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁱᵏⁿᵀ", strict=True)),
    "_": dict(zip("0123456789+-=ijkmn", "₀₁₂₃₄₅₆₇₈₉₊₋₌ᵢⱼₖₘₙ", strict=True)),
}
_ACCENTS = {r"\hat": "\u0302", r"\bar": "\u0304"}


def keep_ids(root: Element, held: Held, restore: Callable[[Element], None]) -> None:
    """Call `restore`, and have the contents make each id from the heading as it was before."""
    md = held.md

    def html(heading: Element) -> str:
        return render_inner_html(remove_fnrefs(heading), md)

    headings = [element for element in root.iter() if re.fullmatch("h[1-6]", str(element.tag))]
    before = [held.as_id_text(html(heading)) for heading in headings]
    restore(root)
    if "toc" in md.treeprocessors:
        toc: Any = md.treeprocessors["toc"]
        slugify = toc.slugify
        names = {_name(html(h)): _name(old) for h, old in zip(headings, before, strict=True)}
        toc.slugify = lambda name, separator: slugify(names.get(name, name), separator)


def _name(html: str) -> str:
    return unescape(strip_tags(html))


def id_text(latex: str) -> str:
    tokens = deque(re.findall(r"\\[a-zA-Z]+\*?|\\.|.", latex.replace(r"\left.", "")))
    text = " ".join(_group(tokens).split()).replace("-", "−")
    return "" if len(text) > _LONGEST or re.search(r"[\^_{}]", text) else escape(text)


def _group(tokens: deque[str]) -> str:
    text = ""
    while tokens and tokens[0] != "}":
        text += _next(tokens)
    return text


def _next(tokens: deque[str]) -> str:
    token = tokens.popleft() if tokens else ""
    if token == "{":
        text = _group(tokens)
        _next(tokens)
        return text
    if token in _SMALL:
        return "".join(_SMALL[token].get(character, token) for character in _next(tokens))
    if token in _ACCENTS:
        return unicodedata.normalize("NFC", _next(tokens) + _ACCENTS[token])
    if token == r"\log" and list(tokens)[:2] == [" ", r"\frac"]:
        tokens.popleft()
        return f"log({_next(tokens)})"
    if token == r"\sqrt":
        return "√" + _bracketed(_next(tokens))
    if token == r"\frac":
        quotient = f"{_bracketed(_next(tokens))}/{_bracketed(_next(tokens))}"
        following = next((token for token in tokens if token != " "), ")")
        if quotient == "1/2":
            return "½"
        return quotient if following in (*"+-=<>)]}", r"\right") else f"({quotient})"
    return _command(token[1:]) if token.startswith("\\") else token


def _bracketed(text: str) -> str:
    return text.strip() if re.fullmatch(r"\w+", text.strip()) else f"({text.strip()})"


def _command(name: str) -> str:
    if name in _SPELT:
        return _SPELT[name]
    try:
        return unicodedata.lookup(f"GREEK {'CAPITAL' if name.istitle() else 'SMALL'} LETTER {name}")
    except KeyError:
        return name

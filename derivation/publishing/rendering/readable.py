"""A typeset formula as one line of Unicode, for where MathML cannot go: titles, excerpts, alt."""

import re
import unicodedata
from html import unescape
from xml.etree.ElementTree import Element, fromstring

_RAISED = dict(zip("0123456789+−=()ijkmnT⊤", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁱʲᵏᵐⁿᵀᵀ", strict=True))
_LOWERED = dict(zip("0123456789+−=()ijkmnpt", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ᵢⱼₖₘₙₚₜ", strict=True))
_ACCENTS = dict(
    zip("ˆ^¯‾˜~˙¨→", "\u0302\u0302\u0304\u0304\u0303\u0303\u0307\u0308\u20d7", strict=True)
)
_SPACED = set("=≠<>≤≥≈∼≡∝∈∉⊂⊆→⇒⇔⟹⟺≻≔+−±×")
_SCRIPTS = {
    **dict.fromkeys(["msub", "munder"], "_"),
    **dict.fromkeys(["msup", "mover"], "^"),
    **dict.fromkeys(["msubsup", "munderover"], "_^"),
}


def readable(mathml: str) -> str:
    # XML knows none of HTML's named entities.
    xml = re.sub(r"&(?!lt;|amp;)\w+;", lambda entity: unescape(entity[0]), mathml)
    return unicodedata.normalize("NFC", " ".join(_text(fromstring(xml)).split()))


def _text(node: Element) -> str:
    if node.tag == "annotation":
        return ""
    if node.tag == "mspace":
        return " " if node.get("width") else ""
    if not len(node):
        return _token(node.text or "")
    parts = [_text(child) for child in node]
    if node.tag in _SCRIPTS:
        scripts = "".join(map(_script, _SCRIPTS[node.tag], parts[1:], strict=False))
        return parts[0] + scripts + (" " if parts[0] in "∑∏∫" else "")
    if node.tag == "mfrac":
        bar = ", " if node.get("linethickness") == "0" else "/"
        return bar.join(map(_grouped, parts))
    if node.tag == "msqrt":
        return "√" + _grouped(_row(node, parts))
    if node.tag == "mroot":
        return f"{_script('^', parts[1])}√{_grouped(parts[0])}"
    if node.tag == "mtable":
        return "; ".join(part.strip() for part in parts)
    return " ".join(parts) if node.tag == "mtr" else _row(node, parts)


def _token(text: str) -> str:
    """Bold and script letters become plain ones, which every font has and a search can match."""
    plain = (unicodedata.normalize("NFKC", c) if ord(c) > 0xFFFF else c for c in text)
    return re.sub("[\ufe00-\ufe0f\u2062-\u2064]", "", "".join(plain))


def _row(node: Element, parts: list[str]) -> str:
    text = ""
    for child, part, following in zip(node, parts, [*parts[1:], ""], strict=True):
        if part == "\u2061":  # between a function and its argument
            text += "" if following.startswith(("(", "[")) else " "
        elif re.fullmatch("[a-zA-Z]{2,}", part) and following[:1].isalnum():
            text += f" {part} " if text[-1:].isalnum() else f"{part} "
        elif child.tag == "mo" and part in _SPACED and not _is_prefix(part, text):
            text += f" {part} "
        elif child.tag == "mfrac" and "/" in part and following[:1] not in {*_SPACED, *",.)]", ""}:
            text += f"({part})"
        elif child.tag == "mo" and part in (",", ";"):
            text += f"{part} "
        else:
            text += f" {part}" if text[-1:].isalnum() and re.match("[a-z]{2}", part) else part
    return text


def _is_prefix(sign: str, before: str) -> bool:
    return sign in "+−±" and before[-1:] in ("", "(", "[", " ")


def _script(mark: str, text: str) -> str:
    text, small = text.replace(" ", ""), _RAISED if mark == "^" else _LOWERED
    if mark == "^" and (text in _ACCENTS or text in "′″‴∗*"):
        return _ACCENTS.get(text, text)
    return "".join(small[c] for c in text) if set(text) <= set(small) else mark + _grouped(text)


def _grouped(text: str) -> str:
    text = text.strip()
    letters = [c for c in text if unicodedata.category(c) not in ("Mn", "Lm", "No", "Ps", "Pe")]
    is_one = len(letters) <= 1 or re.fullmatch(r"[\d.]+|[a-zA-Z]{3,}|\([^()]*\)|[∂√].", text)
    return text if is_one else f"({text})"

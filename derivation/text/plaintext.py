"""The printer's LaTeX as one line of Unicode, for a terminal."""

import re
import unicodedata
from collections import deque

_TOKEN = re.compile(r"\\[a-zA-Z]+\*?|\\.|.")
_SYMBOLS = {
    **dict(zip("sum prod int partial nabla infty cdot".split(), "Σ∏∫∂∇∞·", strict=True)),
    **dict(zip("ne ge le sim iff succ in mid".split(), "≠≥≤~⇔≻∈|", strict=True)),
    **dict(zip("lvert rvert lVert rVert ell varepsilon".split(), "||‖‖ℓε", strict=True)),
    **dict.fromkeys("left right bigl bigr biggl biggr".split(), ""),
    ",": " ",
    "\\": ";",
    "lambda": "λ",
}
_FONTS = (
    "mathrm",
    "mathsf",
    "mathcal",
    "mathbb",
    "boldsymbol",
    "text",
    "operatorname",
    "operatorname*",
)
_RAISED = dict(zip("0123456789+-()iknT", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁱᵏⁿᵀ", strict=True))
_LOWERED = dict(zip("0123456789+-=ijkmn", "₀₁₂₃₄₅₆₇₈₉₊₋₌ᵢⱼₖₘₙ", strict=True))


def plain_text(latex: str) -> str:
    tokens = deque(_TOKEN.findall(latex.replace(r"\left.", "")))
    text = "".join(_read(tokens) for _ in iter(lambda: bool(tokens), False))
    return re.sub(r" +", " ", text).replace("-", "−").strip()


def _grouped(text: str) -> str:
    text = text.strip()
    return text if re.fullmatch(r"[\w∂∞]+|\([^()]*(⁽.⁾)?\)[²³]", text) else f"({text})"


def _read(tokens: deque[str]) -> str:
    """One token, with the arguments that it takes."""
    token = tokens.popleft()
    if token == "{":
        text = "".join(_read(tokens) for _ in iter(lambda: tokens[0], "}"))
        tokens.popleft()
        return text
    if token in ("^", "_"):
        text, small = _read(tokens), _RAISED if token == "^" else _LOWERED
        return (
            "".join(map(small.__getitem__, text))
            if set(text) <= set(small)
            else token + _grouped(text)
        )
    if not token.startswith("\\"):
        return "" if token == "&" else token
    name = token[1:]
    if name == "frac":
        top, bottom = _read(tokens), _read(tokens)
        if (top, bottom) == ("1", "2"):
            return "½"
        quotient = f"{_grouped(top)}/{_grouped(bottom)}"
        after = next((token for token in tokens if token != " "), ")")
        ends = after in (*"+-=<>)]}", r"\biggr", r"\bigr", r"\right")
        return quotient if ends else f"({quotient})"
    if name == "log" and list(tokens)[:2] == [" ", r"\frac"]:
        tokens.popleft()
        return f"log({_read(tokens)})"
    if name == "sqrt":
        return "√" + _grouped(_read(tokens))
    if name in ("hat", "bar"):
        return unicodedata.normalize(
            "NFC", _read(tokens) + ("\u0302" if name == "hat" else "\u0304")
        )
    if name == "overset":
        above = _read(tokens)
        return f"{_read(tokens)} {above}"
    if name in ("begin", "end"):
        _read(tokens)
        return "{" if name == "begin" else "}"
    if name in _FONTS:
        return _read(tokens)
    try:
        size = "CAPITAL" if name.istitle() else "SMALL"
        return (
            _SYMBOLS[name]
            if name in _SYMBOLS
            else unicodedata.lookup(f"GREEK {size} LETTER {name}")
        )
    except KeyError:
        return name

"""What counts as a name: a letter or word with accents, labels and arguments, and no formula."""

import re
import unicodedata
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from .errors import InputError

# The k-th `#` of a name is held as the character PLACEHOLDER + k.
PLACEHOLDER = 0xE000
LETTERS = dict(
    zip(
        "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu "
        "xi pi varpi rho varrho sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta "
        "Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega ell hbar aleph".split(),
        "αβγδϵεζηθϑικλμνξπϖρϱσςτυϕφχψωΓΔΘΛΞΠΣΥΦΨΩℓℏℵ",
        strict=True,
    )
)
_LOOK_ALIKES = str.maketrans("ΑΒΕΖΗΙΚΜΝΟΡΤΧοµ", "ABEZHIKMNOPTXoμ")
ACCENTS = dict(
    zip(
        "hat bar tilde dot ddot check breve acute grave vec mathring".split(),
        "\u0302\u0304\u0303\u0307\u0308\u030c\u0306\u0301\u0300\u20d7\u030a",
        strict=True,
    )
)
_SYNONYMS = {"widehat": "hat", "overline": "bar", "widetilde": "tilde", "bm": "boldsymbol"}
_ALPHABETS = {
    **dict.fromkeys(("boldsymbol", "mathbf"), "BOLD"),
    **dict.fromkeys(("mathcal", "mathscr"), "SCRIPT"),
    "mathbb": "DOUBLE-STRUCK",
    "mathfrak": "FRAKTUR",
}
_UPRIGHT = "mathrm mathsf mathit mathtt text textrm operatorname".split()
# What may stand within a label or among the arguments.
_MARKS = {mark: mark for mark in "+=<>|*()/.:"} | {
    **dict(zip(r"\ast \star \prime \dagger \infty \le \ge \cdot".split(), "**′†∞≤≥·", strict=True)),
    **{"-": "−", ",": ", ", ";": "; ", r"\mid": " | ", r"\|": " ‖ ", "'": "′"},
    **{rf"\{word}": word for word in ("max", "min")},
}
_FUNCTIONS = """
    log ln lg exp sqrt abs det tr trace rank diag max min arg argmax argmin sup inf lim sgn sign
    binom erf erfc sin cos tan cot sec csc sinh cosh tanh coth sech csch asin acos atan asinh acosh
    atanh arcsin arccos arctan floor ceiling factorial gcd mod nan
""".split()
# Textbooks treat the square of these, or of a letter with an accent, as one name.
_SQUARED = "σsSRχτ"


class Glyphs(NamedTuple):
    latex: str = ""
    plain: str = ""


@dataclass(frozen=True)
class Spelling:
    head: Glyphs
    lower: Glyphs = Glyphs()
    upper: Glyphs = Glyphs()
    # With its brackets.
    call: Glyphs = Glyphs()
    places: int = 0


class _NoName(Exception):
    pass


@lru_cache(maxsize=4096)
def spelling(name: str) -> Spelling:
    """The parts of a name that is written in LaTeX."""
    try:
        return _Reader(name).name()
    except _NoName, IndexError, RecursionError:
        raise InputError(
            f"{name!r} is not a name, and would be read as a formula. A name is one letter or "
            r"word, with any accents, labels and arguments, such as J(#), \hat{y}^{(#)} or RSS."
        ) from None


def _in_alphabet(text: str, alphabet: str) -> str:
    def letter(character: str) -> str:
        own = re.sub(r"^(LATIN|GREEK) |LETTER |LUNATE ", "", unicodedata.name(character, ""))
        for prefix in "MATHEMATICAL ", "":  # a few, such as ℒ, are older than their alphabet
            with suppress(KeyError):
                return unicodedata.lookup(f"{prefix}{alphabet} {own}")
        return character

    return "".join(map(letter, text))


def _is_letter(token: str) -> bool:
    script = unicodedata.name(token[0], "").split(" ")[0]
    return token.isalpha() and (script in ("LATIN", "GREEK", "CJK") or token in LETTERS.values())


class _Reader:
    def __init__(self, name: str) -> None:
        name = unicodedata.normalize("NFC", name).translate(_LOOK_ALIKES)
        name = re.sub(r"\\(left|right)\b|\\[,;! ]", " ", name)
        self.tokens = deque(re.findall(r"\\[a-zA-Z]+|\\.|[^\W\d_]+|\d+|\S", name))
        self.places = 0

    def name(self) -> Spelling:
        head, scripts, call = self._head(), dict[str, Glyphs](), Glyphs()
        if head.plain.lower() in _FUNCTIONS:
            raise _NoName
        if self.tokens and self.tokens[0].isdigit():
            self.tokens.appendleft("_")
        while self.tokens and self.tokens[0] in ("_", "^", "'", "*"):
            if (mark := self.tokens.popleft()) == "'":
                head = Glyphs(head.latex + mark, head.plain + _MARKS[mark])
                continue
            place, script = ("^", Glyphs("*", "*")) if mark == "*" else (mark, self._item())
            if place in scripts or not script.plain:
                raise _NoName
            scripts[place] = script
        if self.tokens and (opening := self.tokens[0]) in ("(", "["):
            closing = ")" if self.tokens.popleft() == "(" else "]"
            call = Glyphs(*(opening + text + closing for text in self._until(closing)))
        upper = scripts.get("^", Glyphs())
        if self.tokens or not self._is_label(upper, head):
            raise _NoName
        return Spelling(head, scripts.get("_", Glyphs()), upper, call, self.places)

    @staticmethod
    def _is_label(upper: Glyphs, head: Glyphs) -> bool:
        """Whether a superscript cannot be taken for a power, an inverse or a transpose."""
        if upper.plain == "2":
            accented = set(unicodedata.normalize("NFD", head.plain)) & set(ACCENTS.values())
            return bool(accented) or head.plain in _SQUARED
        return bool(re.fullmatch(r"|\([^()]+\)|[*′†+]+|[a-zA-Z]{2,}", upper.plain))

    def _head(self) -> Glyphs:
        token = self.tokens.popleft()
        command = _SYNONYMS.get(token[1:], token[1:]) if token.startswith("\\") else ""
        if token == "{":
            inner = self._head()
            if self.tokens.popleft() != "}":
                raise _NoName
            return inner
        if token in (r"\Delta", "Δ") and self.tokens and self.tokens[0] not in tuple("_^([')},;"):
            inner = self._head()
            return Glyphs(rf"\Delta {inner.latex}", f"Δ{inner.plain}")
        if command in LETTERS:
            return Glyphs(token, LETTERS[command])
        if command in ACCENTS:
            inner = self._head()
            plain = unicodedata.normalize("NFC", inner.plain + ACCENTS[command])
            return Glyphs(rf"\{command}{{{inner.latex}}}", plain)
        if command in _ALPHABETS:
            inner = self._head()
            plain = _in_alphabet(unicodedata.normalize("NFD", inner.plain), _ALPHABETS[command])
            return Glyphs(rf"\{command}{{{inner.latex}}}", plain)
        if command in _UPRIGHT:
            return self._words()
        if not _is_letter(token):
            raise _NoName
        return Glyphs(token if len(token) == 1 else rf"\mathrm{{{token}}}", token)

    def _words(self) -> Glyphs:
        words = [self.tokens.popleft()]
        if words == ["{"]:
            words = [word for word in iter(self.tokens.popleft, "}") if word not in "-."]
        if not _is_letter(words[0]) or not all(_is_letter(w) or w.isdigit() for w in words):
            raise _NoName
        # A dot joins the words, since a space would make them a product.
        return Glyphs(rf"\mathrm{{{'.'.join(words)}}}", ".".join(words))

    def _item(self) -> Glyphs:
        """One part of a label or of the arguments."""
        token = self.tokens[0]
        if token not in ("{", "#", "_", "^", *_MARKS) and not token.isdigit():
            return self._head()
        self.tokens.popleft()
        if token == "{":
            return self._until("}")
        if token == "#":
            self.places += 1
            return Glyphs(*[chr(PLACEHOLDER + self.places - 1)] * 2)
        if token in ("_", "^"):
            inner = self._item()
            plain = inner.plain if len(inner.plain) == 1 else f"({inner.plain})"
            return Glyphs(f"{token}{{{inner.latex}}}", token + plain)
        latex = {",": ", ", ";": "; "}.get(token, f" {token} " if token[1:].isalpha() else token)
        return Glyphs(latex, _MARKS.get(token, token))

    def _until(self, closing: str) -> Glyphs:
        latex, plain, depth = "", "", 0
        while depth or self.tokens[0] != closing:
            depth += {"(": 1, ")": -1}.get(self.tokens[0], 0)
            if depth < 0:
                raise _NoName
            item = self._item()
            gap = " " if re.search(r"\\[a-zA-Z]+$", latex) else ""
            latex, plain = latex + gap + item.latex, plain + item.plain
        self.tokens.popleft()
        return Glyphs(latex.strip(), plain)

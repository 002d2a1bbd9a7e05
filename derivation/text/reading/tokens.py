"""LaTeX as a list of tokens, in which each thing has one spelling and spacing is gone."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from ...expressions import ACCENTS, LETTERS, InputError, PastLimit

MAX_CHARACTERS = 20_000
FUNCTION_WORDS = set(
    """log ln exp det tr trace Tr diag rank sin cos tan sinh cosh tanh coth sech csch arctan atan
    asinh acosh atanh arsinh artanh erf erfc sgn sign max min Var var Cov cov Heaviside
    logit""".split()
)
# Typed without a backslash, these would be read as products of their letters.
_BARE_WORDS = FUNCTION_WORDS - {"tr", "Tr"} | set("sqrt sigmoid softmax softplus ReLU relu".split())
_TOKEN = re.compile(
    rf"%[^\n]*|\\[a-zA-Z]+\*?|\\.|(?<![_^])(?P<word>(?:{'|'.join(sorted(_BARE_WORDS))})"
    r"(?=\s*(?:[(\[]|\\left|\\\{)|(?:(?<=log|exp|sin|cos|tan)|(?<=ln))(?:\s+[\w\\]|[_^]))"
    rf"|{'|'.join(name for name in LETTERS if len(name) > 3)}"
    r"|(?<![a-zA-Z])(?:pi|eta|phi|psi|chi|rho|tau)(?![a-zA-Z]))"
    r"|\d+\.\d+|\.\d+|<=>|(?<![{^])\*\*|[<>!:=]=|=:|\S",
    re.DOTALL,
)
# Letters that are surely a word, though none that is known.
_RUN_TOGETHER = re.compile(
    rf"(?<![a-zA-Z^_])(?![a-z](?:{'|'.join(sorted(_BARE_WORDS))})\()"
    r"(?:[a-z]{4,}(?=\()|abs(?=\()|argm[a-z]+|(?<!_\{)(?:mu|nu|xi)(?![a-zA-Z])|tr(?=[A-Z(]))"
    r"|(?<![_^])(?<!_\{)(?:log|exp|sin|cos|tan|det|Var|ln|lg)"
)
_IGNORED = set(
    r"""\, \; \: \! \> ~ \quad \qquad \thinspace \enspace \displaystyle \textstyle \scriptstyle
    \limits \nolimits \allowbreak \nonumber \notag \middle \big \Big \bigg \Bigg \bigm \Bigm
    \mathstrut \strut""".split()
) | {"\\ ", "\\\n"}
_DROPPED_WITH_ARGUMENT = set(
    r"\label \tag \tag* \hspace \phantom \hphantom \vphantom \color".split()
)
_WORD_FONTS = set(
    r"\mathrm \operatorname \operatorname* \text \textrm \mathsf \textit \mbox".split()
)
_BEFORE_WORDS = _WORD_FONTS | _DROPPED_WITH_ARGUMENT | {r"\ref", r"\eqref"}
_SAME = {
    other: first
    for first, *others in map(
        str.split,
        r"""\le \leq \leqslant ≤ <= ⩽
        \ge \geq \geqslant ≥ >= ⩾
        = ==
        ^ **
        \ne \neq ≠ !=
        < \lt
        > \gt
        := \coloneqq \triangleq ≔ ≜
        \iff \Leftrightarrow \Longleftrightarrow \leftrightarrow ⇔ ⟺ <=>
        \implies \Rightarrow \Longrightarrow ⇒ ⟹
        \impliedby \Leftarrow \Longleftarrow ⇐
        \cdot · ⋅ ∙ \ast \bullet
        \times ×
        \circ \odot ∘ ⊙
        / \div ÷
        - − –
        \pm ±
        \frac \dfrac \tfrac \cfrac \nicefrac
        \binom \dbinom \tbinom
        \{ \lbrace
        \} \rbrace
        [ \lbrack
        ] \rbrack
        | \vert \mid ∣
        \| \Vert ‖
        \top \intercal ⊤ ᵀ
        ' ′ ’
        \log \ln
        \sum ∑
        \prod ∏
        \int ∫
        \infty ∞
        \partial ∂
        \nabla ∇
        \sqrt √
        \in ∈
        \sim ∼
        \land \wedge ∧
        \lor \vee ∨
        \succeq \succcurlyeq ⪰
        \succ ≻
        \hat \widehat
        \bar \overline
        \tilde \widetilde
        \boldsymbol \bm \mathbf \pmb
        \mathbb \mathds \Bbb
        \dots \ldots \cdots \vdots \ddots …
        \langle ⟨
        \rangle ⟩""".splitlines(),
    )
    for other in others
}
# A sized or paired bar says whether it opens or closes.
_SIDED = {r"\lvert": "(|", r"\rvert": "|)", r"\lVert": r"(\|", r"\rVert": r"\|)"}
_GREEK = {letter: f"\\{name}" for name, letter in LETTERS.items()} | {"µ": r"\mu"}
_ACCENT_MARKS = {mark: f"\\{name}" for name, mark in ACCENTS.items()}


class Token(NamedTuple):
    text: str
    # Where it starts in the source.
    place: int


class Unreadable(InputError):
    """LaTeX that cannot be read. The message names the place and the cure."""

    def __init__(self, problem: str, source: str = "", place: int = 0) -> None:
        self.problem = problem
        near = " ".join(source[place : place + 24].split())
        where = f'At "{near}" (character {place + 1}): ' if near else "At the end: "
        super().__init__(where + problem if source else problem[0].upper() + problem[1:])


def _in_ascii(source: str) -> Iterator[tuple[str, int]]:
    """Each token, with Unicode letters, accents and small scripts written as LaTeX."""
    script, in_words = "", False
    for match in _TOKEN.finditer(source):
        text, place = match[0], match.start()
        style, _, _ = unicodedata.decomposition(text[0]).partition(" ")
        mark = {"<super>": "^", "<sub>": "_"}.get(style, "")
        if mark != script:
            yield from (
                (t, place) for t in (("}",) if script else ()) + ((mark, "{") if mark else ())
            )
            script = mark
        in_words = text in _BEFORE_WORDS or (in_words and text != "}")
        if not in_words and (run := _RUN_TOGETHER.match(source, place)) and len(text) == 1:
            cure = f"{run[0]} looks like a word. Use its command, or put spaces between factors."
            raise Unreadable(cure, source, place)
        if match["word"] and in_words:
            yield from ((letter, place) for letter in text)
            continue
        if match["word"]:
            yield f"\\{text}" if text == "sqrt" or text in LETTERS else f"#{text}", place
            continue
        if len(text) > 1 or text.isascii() or text in _SAME or text in _GREEK:
            yield _GREEK.get(text, text), place
            continue
        name = unicodedata.name(text, "")
        fonts = {"BOLD": r"\boldsymbol", "DOUBLE-STRUCK": r"\mathbb", "SCRIPT CAPITAL": r"\mathcal"}
        letter, *marks = list(unicodedata.normalize("NFKD", text))
        if "FRACTION" in name and len(marks) == 2:
            parts = [r"\frac", letter, marks[1]]
        else:
            parts = [_ACCENT_MARKS.get(accent, accent) for accent in marks]
            parts += [*(font for word, font in fonts.items() if word in name), letter]
        yield from ((_GREEK.get(part, part), place) for part in parts)
    if script:
        yield "}", len(source)


def tokens(source: str) -> list[Token]:
    if len(source) > MAX_CHARACTERS:
        raise PastLimit(f"The LaTeX is past the limit of {MAX_CHARACTERS} characters.")
    waiting = [Token(_SAME.get(text, text), place) for text, place in _in_ascii(source)][::-1]
    found: list[Token] = []
    while waiting:
        text, place = token = waiting.pop()
        if text in _IGNORED or text.startswith("%"):
            continue
        if text in _ACCENT_MARKS and found:  # a combining accent follows its letter
            found.insert(-1, Token(_ACCENT_MARKS[text], place))
        elif text in _DROPPED_WITH_ARGUMENT:
            _argument(waiting)
        elif text in _WORD_FONTS or text in (r"\begin", r"\end"):
            found += _word(token, waiting)
        elif side := re.fullmatch(r"\\(?:(left|[bB]igg?l)|right|[bB]igg?r)", text):
            bracket = waiting.pop().text if waiting else ""
            bracket = {r"\lvert": "|", r"\rvert": "|", r"\lVert": r"\|", r"\rVert": r"\|"}.get(
                bracket, bracket
            )
            if bracket in ("|", r"\|", "."):
                bracket = f"({bracket}" if side[1] else f"{bracket})"
            found.append(Token(bracket, place))
        else:
            found.append(Token(_SIDED.get(text, text), place))
    return found


def _argument(waiting: list[Token]) -> list[Token]:
    taken, depth = list[Token](), 0
    while waiting and (depth or not taken):
        taken.append(waiting.pop())
        depth += {"{": 1, "}": -1}.get(taken[-1].text, 0)
    return taken[1:-1] if len(taken) > 1 else taken


def _word(command: Token, waiting: list[Token]) -> list[Token]:
    """An upright word is the one token `#word`, and an environment's edge is one too."""
    inner = [token for token in _argument(waiting) if token.text not in _IGNORED]
    word = "".join(token.text for token in inner)
    if command.text in (r"\begin", r"\end"):
        return [Token(f"{command.text}{{{word}}}", command.place)]
    if not re.fullmatch(r"[\w.,:' -]*", word):
        waiting += [Token("}", command.place), *reversed(inner), Token("{", command.place)]
        return []
    word = word.strip(".,:")
    return [Token(f"#{word}", command.place)] if word else []

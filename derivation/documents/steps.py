"""A display, split into its single claims."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import starmap
from typing import NamedTuple

from ..expressions import PastLimit
from ..text import tokens
from .macros import argument, blank
from .passages import DISPLAYS

MAX_SIGNS = 100
ARROWS = (r"\iff", r"\implies", r"\impliedby")
COMPARISONS = ("=", "<", ">", r"\le", r"\ge", r"\ne", r"\succ", r"\succeq")
DECLARING = (r"\sim", r"\in")
_OTHER_SIGNS = (*DECLARING, *r":= =: \approx \propto \simeq \equiv \to \ll \gg ≈ ∝ ≡ →".split())
_SIGNS = (*COMPARISONS, *_OTHER_SIGNS)
_OPERATORS = ("+", "-", r"\cdot", r"\times", r"\pm", "/")
_LAYOUT = re.compile(
    rf"\\(?:begin|end)\s*\{{(?:{DISPLAYS}|split|aligned|alignedat|gathered)\*?\}}(?:\{{\d+\}})?"
    r"|(?<=\\\\)\*?\[[-\d.]+ *[a-z]{2}\]|\\(?:nonumber|notag|qedhere)\b"
    r"|\\right\s*\.(?=\s*(?:\\nonumber|\\notag)?\s*\\\\)"
)
_ASIDE = re.compile(r"\\(?:label|tag\*?|[hv]?phantom|(?:short)?intertext)(?![a-zA-Z])")
_STACKED = re.compile(r"\\(?:overset|stackrel|underset)(?![a-zA-Z])")
_PIECE = re.compile(r"\\(?:begin|end)\s*\{\w+\*?\}|\\[a-zA-Z]+|\\.|[<>!:=]=|=:|\S", re.DOTALL)
_OPENERS = ("{", "(", "[", r"\{", r"\lbrace", r"\lbrack", r"\langle")
_CLOSERS = ("}", ")", "]", r"\}", r"\rbrace", r"\rbrack", r"\rangle")
_SPACE = r"(?:\s|\\[,;:! ]|\\q?quad|~|&)"
_WORDS = re.compile(
    rf"(?:\\q?quad{_SPACE}*\(?\s*\\(?:text|mbox|textrm|forall)(?![a-z])|\\forall"
    r"|\\(?:text|mbox|textrm)\s*\{\s*(?:\(|[^{}]*\w\s+\w|(?:if|for|with|where|and|or|when)\b))"
)

_JOINT = re.compile(rf"^(?:{_SPACE}|[,;，])*(?:\\text\s*\{{\s*(?:and|where|with)\s*\}})?")
_NO_EQUATION = re.compile(rf"^{_SPACE}*\(?\s*\\(?:text|mbox|forall)|\\[lc]?dots")


class Piece(NamedTuple):
    """`kind` is a sign, a mark of layout, "words", or "" for part of a term."""

    kind: str
    text: str
    place: int


@dataclass(frozen=True)
class Step:
    left: str
    sign: str
    right: str
    # The line of the display on which its sign stands, counted from 0.
    line: int
    # Whether its left side starts a chain, and whether an arrow joins it to another relation.
    opens: bool = False
    solves: bool = False
    # What stands over its sign, and what stands after its chain or beside its row.
    note: str = ""
    remark: str = ""

    @property
    def claim(self) -> str:
        return f"{self.left} {self.sign} {self.right}"


@dataclass
class _Run:
    """Sides with signs between them. `arrow` joins it to the run before."""

    arrow: Step | None = None
    sides: list[str] = field(default_factory=lambda: [""])
    signs: list[Step] = field(default_factory=list)

    # The claims that stand beside its rows.
    beside: list[Step] = field(default_factory=list)

    def end_row(self, rest: str, line: int) -> None:
        """What follows a claim in its row is another equation, or else a remark on it."""
        other = _JOINT.sub("", rest)
        is_equation = "=" in other and not _NO_EQUATION.search(other)
        if is_equation:
            self.beside += [replace(step, line=line + step.line) for step in steps_of(other)]
        if self.signs and (not is_equation or re.search("where|with", rest)):
            self.signs[-1] = replace(self.signs[-1], remark=_trimmed(rest.lstrip(",;")))

    def steps(self) -> list[Step]:
        sides = [_trimmed(side) for side in self.sides]
        return [
            replace(sign, left=sides[k], right=sides[k + 1], opens=not k)
            for k, sign in enumerate(self.signs)
        ]


def _trimmed(side: str) -> str:
    side = " ".join(side.split())
    return re.sub(rf"^{_SPACE}+|(?<!\\)(?:{_SPACE}|[.,;。，\\]){{1,40}}$", "", side)


def _spelled(piece: str) -> str:
    """One spelling for each sign."""
    found = [] if piece.isalnum() else tokens(piece)
    return found[0].text if len(found) == 1 and found[0].text else piece


def _without_layout(display: str) -> str:
    display = _LAYOUT.sub(lambda found: blank(found[0]), display)
    while aside := _ASIDE.search(display):
        end = argument(display, aside.end())[1]
        display = display[: aside.start()] + blank(display[aside.start() : end]) + display[end:]
    return re.sub(rf"(\\\\{_SPACE}*[-+]?{_SPACE}*)\\left\s*\.", r"\1", display)


def _pieces(display: str) -> Iterator[tuple[str, str, int]]:
    depth, inner, place = 0, 0, 0
    while match := _PIECE.search(display, place):
        text, start, end = match[0], match.start(), match.end()
        kind = _spelled(text) if not text.startswith((r"\begin", r"\end")) else text
        if _STACKED.match(text) and not depth + inner:
            note, middle = argument(display, end)
            sign, after = argument(display, middle)
            if (kind := _spelled(sign.strip())) in (*_SIGNS, *ARROWS):
                yield kind, note or " ", start
                place = after
                continue
        inner += text.startswith(r"\begin") - (text.startswith(r"\end") and inner > 0)
        depth += (text in _OPENERS) - (text in _CLOSERS and depth > 0)
        if kind in (*_SIGNS, *ARROWS) and not depth + inner:
            yield kind, "", start
        elif text in ("&", r"\\") and not inner:
            yield text, " ", start
        elif not depth + inner and text in (",", ";", r"\qquad", r"\quad", "，"):
            yield "words" if _WORDS.match(display, start) else text, display[place:end], start
        else:
            words = not depth + inner and _WORDS.match(display, start)
            yield "words" if words else "", display[place:end], start
        place = end


def _rows(display: str) -> Iterator[list[Piece]]:
    row: list[Piece] = []
    for piece in starmap(Piece, _pieces(display)):
        if piece.kind == r"\\":
            yield row
            row = []
        else:
            row.append(piece)
    yield row


def _runs(display: str) -> list[_Run]:
    runs = [_Run()]
    for row in _rows(display):
        said = [p for p in row if p.kind in (*_SIGNS, *ARROWS) or _trimmed(p.text)]
        if sum(piece.kind in (*_SIGNS, *ARROWS) for piece in row) > MAX_SIGNS:
            raise PastLimit(f"A row is past the limit of {MAX_SIGNS} relations.")
        if not said:
            continue
        first, before = _spelled(said[0].text.strip()), _trimmed(runs[-1].sides[-1])
        last = _spelled((_PIECE.findall(before[-12:]) or [""])[-1])
        has_sign = any(kind in _SIGNS for kind, _, _ in row)
        goes_on = last in _OPERATORS or not before or (first in _OPERATORS and not has_sign)
        if goes_on and first == last:  # a sign that is repeated at the break
            row.remove(said[0])
        if not goes_on and said[0].kind not in _SIGNS:
            runs.append(_Run())
        _add_row(row, runs, display)
    return runs


def _add_row(row: list[Piece], runs: list[_Run], display: str) -> None:
    started = False
    for count, (kind, text, place) in enumerate(row):
        run, later = runs[-1], row[count + 1 : count + 60]
        if started and _parts_claims(kind, later) and _trimmed(run.sides[-1][:200]):
            if arrows := [k for k, piece in enumerate(later[:4]) if piece.kind in ARROWS]:
                return _add_row(row[count + 1 + arrows[0] :], runs, display)
            rest = display[place : row[-1].place + len(row[-1].text.strip())]
            return run.end_row(rest, display.count("\n", 0, place))
        sign = Step("", kind, "", display.count("\n", 0, place), note=text)
        if kind in ARROWS:
            runs.append(_Run(sign))
        elif kind in _SIGNS:
            run.signs.append(sign)
            run.sides.append("")
        else:
            run.sides[-1] += text
        started = started or kind in _SIGNS or (not kind and bool(run.signs))
    return None


def _parts_claims(kind: str, later: Sequence[Piece]) -> bool:
    """Whether a comma, a gap, a column or some words end the claim before them."""
    if kind in ("words", ",", ";", "，"):
        return True
    if kind not in ("&", r"\quad", r"\qquad") or not later:
        return False
    if later[0].kind in _SIGNS or _spelled(later[0].text.strip()) in _OPERATORS:
        return False
    return kind == "&" or any(piece.kind in _SIGNS for piece in later)


def steps_of(display: str) -> list[Step]:
    """Each link of each chain a = b = c, and each arrow between two relations."""
    runs = [run for run in _runs(_without_layout(display)) if run.signs]
    found: list[Step] = []
    for before, run, after in zip([None, *runs], runs, [*runs[1:], None], strict=False):
        own = run.steps()
        if run.arrow and before:
            old = before.steps()
            ends = (
                replace(old[-1], left=old[0].left) if old[1:] and old[-1].sign == "=" else old[-1]
            )
            found.append(
                replace(run.arrow, left=ends.claim, right=own[0].claim, remark=own[0].remark)
            )
        if run.arrow or (after and after.arrow):
            own[0] = replace(own[0], solves=True)
        found += own + run.beside
    return found


def loose_rows(display: str) -> list[str]:
    """What stands in a display, and is part of no step."""
    runs = _runs(_without_layout(display))
    return [text for run in runs if not run.signs and (text := _trimmed(run.sides[0]))]

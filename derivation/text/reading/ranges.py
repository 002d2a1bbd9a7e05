"""The ranges of a condition, as in ∀ i = 1, …, n, and whether a claim stays within them."""

import re
from collections.abc import Iterator, Sequence
from math import inf

from .fonts import unbolded
from .parser import parse
from .scope import full_name
from .syntax import Condition, Place, Range, Syntax

_RUN = r"(\d+)\s*(?:,\s*(\d+)\s*)?,?\s*(?:\\[lc]?dots|\.\.\.?|…)\s*,?\s*(\w+(?:\s*[+-]\s*\d+)?)"
_DOTTED = re.compile(rf"(?:=|\\in\s*\\\{{)\s*{_RUN}(?:\s*\\\}})?")
_RELATION = re.compile(r"[<>=]|\\(in|[lg]eq?|neq?|sim)\b")
_FIRST_OF = {r"\mathbb{N}": 1, r"\mathbb{Z}": -inf, r"\mathbb{R}": -inf}
_INDEX_LETTERS = set("ijklst")
_OPAQUE = "?"


def _as_interval(run: re.Match[str]) -> str:
    counts_by_one = not run[2] or int(run[2]) == int(run[1]) + 1
    return rf"\in [{run[1]}, {run[3]}]" if counts_by_one else run[0]


def without_dots(condition: str) -> str:
    """k ∈ {1, …, K} says that k is whole, and lies in an interval."""
    run = _DOTTED.search(condition)
    if not run or condition[run.end() :] or _RELATION.search(names := condition[: run.start()]):
        return condition
    return rf"{names} \in \mathbb{{Z}}, {names} {_as_interval(run)}"


def listed_ranges(text: str) -> Sequence[Syntax]:
    """What follows ∀, as names and relations."""
    text = re.sub(r"\\in\s*\[([a-zA-Z])\]", r"\\in [1, \1]", text)
    text = re.sub(r",?\s*(?:\\[ ,;]\s*)*\\forall", ",", _DOTTED.sub(_as_interval, text))
    return parse(f"({text.rstrip('.,; ')})").parts


def ranges(items: Sequence[Syntax]) -> Iterator[Range | None]:
    """One for each variable; None for what is no run of consecutive values."""
    waiting = list[str]()
    for item in items:
        if item.is_plain_name:
            waiting.append(item.text)
        elif found := _range(item):
            yield from (found._replace(variable=name) for name in (*waiting, found.variable))
            waiting.clear()
        else:
            yield None
    yield from (Range(name) for name in waiting)


def _range(item: Syntax) -> Range | None:
    low, high = Range("")[1:]
    match item.text.split() if item.kind == "relation" else [], item.parts:
        case [r"\in"], (name, Syntax(kind="bracket", text="[", parts=(first, last))):
            low, high = _place(first), _place(last)
        case [r"\in"], (name, region) if region.text in _FIRST_OF:
            if region.lower and (region.text, region.lower.text) != (r"\mathbb{N}", "0"):
                return None
            low = "", _FIRST_OF[region.text] - bool(region.lower)
        case [r"\ge" | ">" as sign], (name, first):
            low = _place(first, sign == ">")
        case [r"\le" | "<" as sign], (name, last):
            high = _place(last, -(sign == "<"))
        case [r"\le" | "<" as above, r"\le" | "<" as below], (first, name, last):
            low, high = _place(first, above == "<"), _place(last, -(below == "<"))
        case _:
            return None
    return Range(name.text, low, high) if name.kind == "name" else None


def _place(tree: Syntax, shift: float = 0) -> Place:
    if (value := tree.constant) is not None:
        return "", value + shift
    if tree.kind == "sum" and not tree.parts[2:] and (last := tree.parts[1].constant) is not None:
        return _place(tree.parts[0], shift + last)
    return (full_name(tree) if tree.kind == "name" and not tree.upper else _OPAQUE), shift


def _subscripts(name: Syntax) -> list[Syntax]:
    below = [name.lower] if name.lower else []
    if name.lower and name.lower.kind in ("list", "product"):
        is_double = all(part.kind != "number" for part in name.lower.parts)
        below = list(name.lower.parts) if is_double or name.lower.kind == "list" else below
    return [*filter(None, [name.sample]), *below]


def _array(name: Syntax) -> str:
    """The same for a matrix and its entries."""
    return unbolded(name.text).lower()


def _entries(condition: Condition, variable: str) -> list[tuple[str, int, Place]]:
    """Where `variable` picks an entry: of which array, as which subscript, and shifted how."""
    return [
        (_array(name), position, _place(subscript))
        for tree in condition.trees
        for name in tree.operands()
        for position, subscript in enumerate(_subscripts(name))
        if variable in subscript.names()
    ]


def is_exceeded(
    span: Range, condition: Condition, claims: Sequence[Syntax], others: Sequence[Condition]
) -> bool:
    """A condition is taken for every index. That is right if no claim uses an entry outside."""
    is_used = any(span.variable in tree.names() for tree in condition.trees)
    if span == Range(span.variable) or not is_used:
        return False
    own = _entries(condition, span.variable)
    if not own or any(letter != span.variable for *_, (letter, _) in own):
        return True
    trees = [*claims, *(c.detail for c in others if c.kind == ":=" and c.detail)]
    for array, position in {entry[:2] for entry in own}:
        shifts = [shift for *entry, (_, shift) in own if entry == [array, position]]
        covered = _shifted(span.low, min(shifts)), _shifted(span.high, max(shifts))
        for side, sign in enumerate((-1, 1)):
            used = _reached(array, position, side, trees, others)
            if any(_is_past(place, covered[side], sign) for place in used):
                return True
    return False


def _shifted(place: Place, shift: float) -> Place:
    return place[0], place[1] + shift


def _reached(
    array: str, position: int, side: int, trees: Sequence[Syntax], others: Sequence[Condition]
) -> Iterator[Place]:
    """The least subscripts that the trees use, or for side 1 the greatest."""
    for name, signs in (use for tree in trees for use in _uses(tree, ())):
        if _array(name) != array:
            continue
        if not (subscripts := _subscripts(name)[position:]):
            sizes = _sizes(name, others)[position : position + 1]
            yield from (_place(size) if side else ("", 1) for size in sizes)
            continue
        own = place = _place(subscripts[0])
        for sign in reversed(signs):
            if sign.index == place[0] and sign.lower and sign.upper:
                end = sign.upper if side else (sign.lower.parts or [sign.lower])[-1]
                place = _place(end, place[1])
        if place != own or place[0] not in _INDEX_LETTERS:  # a free index is any that there is
            yield place


def _uses(tree: Syntax, signs: tuple[Syntax, ...]) -> Iterator[tuple[Syntax, tuple[Syntax, ...]]]:
    """Each name, with the sum and product signs that it stands under."""
    if tree.kind == "name":
        yield tree, signs
    for part in filter(None, (tree.lower, tree.upper, *tree.parts)):
        yield from _uses(part, signs)
        if part.index:
            signs = (*signs, part)


def _sizes(name: Syntax, conditions: Sequence[Condition]) -> list[Syntax]:
    shaped = (c for c in conditions if c.kind == r"\in" and _array(c.subjects[0]) == _array(name))
    return next((list(c.detail.upper.sizes) for c in shaped if c.detail and c.detail.upper), [])


def _is_past(place: Place, end: Place, sign: int) -> bool:
    """Whoever writes x₂ beside i ≤ n means that n is at least 2, and so for xₙ beside i ≥ 1."""
    if abs(end[1]) == inf:
        return False
    if place[0] == _OPAQUE:
        return True
    if place[0] == end[0]:
        return sign * (place[1] - end[1]) > 0
    if sign > 0:
        return bool(place[0]) or place[1] == inf
    return bool(end[0]) or not place[0] or end[1] > 1

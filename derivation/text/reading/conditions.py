"""Conditions as text: relations, sets, definitions, distributions, and words."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from ...expressions import InputError, PastLimit
from .parser import parse
from .ranges import is_exceeded, listed_ranges, ranges, without_dots
from .syntax import Condition, Range, Syntax
from .tokens import MAX_CHARACTERS, Unreadable

_WORD = (
    r"random|independent|i\.?i\.?d\.?|invertible|nonsingular|symmetric|orthogonal"
    r"|positive[\s-]+(?:semi-?\s*)?definite|full\s+column\s+rank"
)
_WORDS = re.compile(
    rf"(?is)(.*?)[\s,]*(?:\\[ ,;]|\\quad|~)*\s*(?:\\text\{{\s*)?"
    rf"(?<![a-z])(?:(?:is|are)\s+)?({_WORD})\s*\}}?[\s.]*"
)
_IID = re.compile(r"\\(?:overset|stackrel)\{(?:[^{}]|\{[^{}]*\})*\}\s*\{?\\sim\}?")
_FOR_ALL = re.compile(r",?\s*(?:\\[, ]|\\quad)*\s*\(?\\forall([^()]*)\)?$")
SIGNS = {">": "positive", r"\ge": "nonnegative"}


@lru_cache(maxsize=1024)
def parse_conditions(source: str) -> tuple[Condition, ...]:
    """One text may hold several: `a, b > 0`, or `a > 0, b < 1`."""
    if not isinstance(source, str):
        raise InputError(
            rf'A condition is a string of LaTeX, such as r"\sigma > 0", not {source!r}.'
        )
    text, words = source.strip().strip("$"), []
    if len(text) > MAX_CHARACTERS // 10:
        raise PastLimit(f"A condition is past the limit of {MAX_CHARACTERS // 10} characters.")
    while (match := _WORDS.fullmatch(text)) and match[1]:
        text = re.sub(r"(\s+and|\\text\{\s*and\s*\})\s*$", "", match[1]).strip().strip("$")
        words.append(re.sub(r"[\s.-]", "", match[2].lower()))
    if len(sides := re.split(r"\\perp(?:(?:\\!|\s)*\\perp)?(?![a-z])|⊥", text)) == 2:
        text, words = ",".join(sides), ["perpendicular"]
    if iid := _IID.search(text):
        text = text.replace(iid[0], r"\sim ")
        words += ["iid"] if re.search(r"i\.?i\.?d|ind", iid[0]) else []
    text = re.sub(r"(\\mathbb\{[NRZ]\})\s*(?:[_^]\{?\+\}?|_\{>\s*0\})", r"\1_{p}", text)
    general = _FOR_ALL.search(text)
    spans = _ranges(general[1], source) if general else ()
    text = without_dots(text[: general.start()] if general else text)
    try:
        items = parse(f"({text.rstrip('.,; ')})").parts
    except Unreadable as error:
        raise Unreadable(f'in the condition "{source}": {error.problem}') from None
    found, waiting = list[Condition](), list[Syntax]()
    for item in _with_shared_bounds(items):
        if item.kind not in ("relation", "and", "or"):
            waiting.append(item)
            continue
        for subject in (*waiting, item.parts[0]):
            if item.text in (r"\in", r"\sim", ":="):
                found.append(Condition(source, item.text, (subject,), item.parts[1]))
            else:
                found.append(
                    Condition(source, "", (replace(item, parts=(subject, *item.parts[1:])),))
                )
        waiting.clear()
    found = [_throughout(condition, spans) for condition in found]
    if waiting and not words:
        raise Unreadable(
            f'"{source}" is no condition. Give a relation, a set, := or a distribution.'
        )
    subjects = tuple(waiting) or tuple(condition.subjects[0] for condition in found)
    return (*found, *(Condition(source, word, subjects) for word in words))


def _with_shared_bounds(items: Sequence[Syntax]) -> Iterator[Syntax]:
    """0 < p, q < 1 puts both p and q between 0 and 1."""
    first, *between, last = items if items[1:] else (*items, *items)
    if not all(end.kind == "relation" and end.text in ("<", r"\le") for end in (first, last)):
        return iter(items)
    (low, one), (other, high) = first.parts, last.parts
    names = (one, *between, other)
    is_range = not high.names() or all(name.text in tuple("ijk") for name in names)
    is_empty = high.constant is not None and high.constant <= (low.constant or 0)  # 0 < a, b < 0
    if low.names() or is_empty or not is_range or not all(name.kind == "name" for name in names):
        return iter(items)
    return (replace(first, parts=(low, x, high), text=f"{first.text} {last.text}") for x in names)


def _ranges(text: str, source: str) -> tuple[Range, ...]:
    with suppress(Unreadable):
        found = list(ranges(list(_with_shared_bounds(listed_ranges(text)))))
        spans = tuple(filter(None, found))
        ends = {end[0] for span in spans for end in (span.low, span.high)}
        if all(found) and not any(span.variable in ends for span in spans):
            return spans
    raise Unreadable(
        rf'in the condition "{source}": after ∀, no value can be left out. Say what holds '
        r"for all, with \delta_{ij} or cases."
    )


def _throughout(condition: Condition, spans: tuple[Range, ...]) -> Condition:
    """A condition holds for every index anyway. For every argument, only f(x) > 0 can be said."""
    said, variables = condition.subjects[0], {span.variable: span for span in spans}
    pairs = said.neighbours()
    calls = [(name, b) for name, b in pairs if b.holds_one_name and b.parts[0].text in variables]
    if condition.kind or not calls:
        return replace(condition, for_all=spans)
    if any(span != Range(variable) for variable, span in variables.items()):
        condition.fail("after ∀, the argument of a function can have no range.")
    if said.text in SIGNS and said.parts[1].text == "0" and said.parts[0].parts == calls[0]:
        return replace(condition, kind=SIGNS[said.text], subjects=said.parts[:1])
    condition.fail("for all arguments, a function can only have a sign, or be defined with :=.")


def with_own_indices(conditions: Sequence[Condition], claims: Sequence[Syntax]) -> list[Condition]:
    """After ∀i, the condition's i is not the one that is free in a claim."""
    found = []
    for condition in conditions:
        for span in condition.for_all:
            if is_exceeded(span, condition, claims, conditions):
                condition.fail(
                    f"the claim may reach outside this range of {span.variable}. "
                    "State the condition for all that the claim uses."
                )
            if any(span.variable in claim.free_names() for claim in claims):
                condition = _renamed(condition, span.variable, claims)
        found.append(condition)
    return found


def _renamed(condition: Condition, old: str, claims: Sequence[Syntax]) -> Condition:
    said = condition.subjects[0]
    used = {name for tree in (*condition.trees, *claims) for name in tree.names()}
    if not any(old in n.lower.names() for n in said.nodes() if n.lower):
        return condition
    if not (spare := next((letter for letter in "kji" if letter not in used), None)):
        condition.fail("after ∀, use an index that is not free in the claim.")
    detail = condition.detail and condition.detail.renamed(old, spare)
    return replace(condition, subjects=(said.renamed(old, spare),), detail=detail)

"""Conditions as text: relations, sets, definitions, distributions, and words."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

import sympy as sp
from sympy import Basic, Expr, Q
from sympy.matrices.expressions.matexpr import MatrixElement

from ...expressions import (
    Distributed,
    Independent,
    InputError,
    Named,
    PastLimit,
    Random,
    Semidefinite,
    is_matrix,
    multiply,
    raw,
    shape,
)
from .parser import parse
from .randomness import OF_CHANCE, random_names
from .reader import Reader
from .scope import Definition, Scope, full_name
from .syntax import Condition, Syntax, as_product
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
_FOR_ALL = re.compile(r",?\s*(?:\\[, ]|\\quad)*\s*\(?\\forall\s*(\\?[a-zA-Z]*)[^()]*\)?$")
_SIGNS = {">": "positive", r"\ge": "nonnegative"}
_SETS = {
    r"\mathbb{N}": {"integer": True, "positive": True},
    r"\mathbb{N}_{0}": {"integer": True, "nonnegative": True},
    r"\mathbb{Z}": {"integer": True},
    r"\mathbb{R}": {"real": True},
}
_LAWS = {
    **dict.fromkeys((r"\mathcal{N}", "N", r"\mathrm{Normal}"), "Normal"),
    **dict.fromkeys((r"\mathrm{Bernoulli}", r"\mathrm{Bern}", r"\mathrm{Ber}"), "Bernoulli"),
    **dict.fromkeys((r"\mathrm{Poisson}", r"\mathrm{Poiss}", r"\mathrm{Pois}"), "Poisson"),
    **dict.fromkeys((r"\mathrm{Exp}", r"\mathrm{Exponential}"), "Exp"),
}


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
    text = text[: general.start()] if general else text
    try:
        items = parse(f"({text.rstrip('.,; ')})").parts
    except Unreadable as error:
        raise Unreadable(f'in the condition "{source}": {error.problem}') from None
    found, waiting = list[Condition](), list[Syntax]()
    for item in items:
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
    if general:
        found = [_throughout(condition, general[1]) for condition in found]
    if waiting and not words:
        raise Unreadable(
            f'"{source}" is no condition. Give a relation, a set, := or a distribution.'
        )
    subjects = tuple(waiting) or tuple(condition.subjects[0] for condition in found)
    return (*found, *(Condition(source, word, subjects) for word in words))


def _throughout(condition: Condition, variable: str) -> Condition:
    """A condition holds for every index anyway. For every argument, only f(x) > 0 can be said."""
    said = condition.subjects[0]
    pairs = said.neighbours()
    calls = [(name, b) for name, b in pairs if b.holds_one_name and b.parts[0].text == variable]
    if condition.kind or not calls:
        return replace(condition, for_all=variable)
    if said.text in _SIGNS and said.parts[1].text == "0" and said.parts[0].parts == calls[0]:
        return replace(condition, kind=_SIGNS[said.text], subjects=said.parts[:1])
    condition.fail("for all arguments, a function can only have a sign, or be defined with :=.")


def with_own_index(condition: Condition, claims: Sequence[Syntax]) -> Condition:
    """After ∀i, the condition's i is not the one that is free in a claim."""
    old = condition.for_all
    if not (old and any(old in claim.free_names() for claim in claims)):
        return condition
    said = condition.subjects[0]
    used = {name for tree in (*condition.trees, *claims) for name in tree.names()}
    if not any(old in n.lower.names() for n in said.nodes() if n.lower):
        return condition
    if not (spare := next((letter for letter in "kji" if letter not in used), None)):
        condition.fail("after ∀, use an index that is not free in the claim.")
    detail = condition.detail and condition.detail.renamed(old, spare)
    return replace(condition, subjects=(said.renamed(old, spare),), detail=detail)


def declare(conditions: Sequence[Condition], claims: Sequence[Syntax], scope: Scope) -> None:
    """Fill `scope` with what the conditions say of each name, whatever their order."""
    defining = [condition for condition in conditions if condition.kind == ":="]
    trees = [
        *claims,
        *(t for c in conditions for t in (c.trees if c.kind != r"\in" else c.subjects)),
    ]
    scope.random = random_names(conditions)
    scope.survey(trees)
    for condition in defining:
        _define(condition, scope)
    free = {name for claim in claims for name in claim.free_names()}
    for condition in conditions:
        subject = condition.subjects[0]
        if condition.kind == r"\in":
            _declare_member(condition, scope, free, claims)
        elif condition.kind in OF_CHANCE:
            for name in (name for name in condition.subjects if name.kind == "name"):
                scope.assumptions.setdefault(scope.key(name), {})
        elif condition.kind in _SIGNS.values():
            scope.assumptions[f"{full_name(subject.parts[0])}(#)"] = {condition.kind: True}
        elif subject.kind == "relation":
            # A letter such as e or π is a variable once a condition bounds it: 0 < π < 1.
            bounded = subject.parts[1 if len(subject.parts) > 2 else 0]
            if bounded.is_plain_name and bounded.text in ("e", r"\pi", "T", "E"):
                scope.assumptions.setdefault(bounded.text, {})
            name, bound = subject.parts[:2]
            if (subject.text, bound.text, name.kind) != (">", "0", "name") or name.upper:
                continue
            if not (key := scope.key(name)).endswith("_#") and key not in scope.definitions:
                scope.assumptions.setdefault(key, {})["positive"] = True
    scope.survey(trees)


def _define(condition: Condition, scope: Scope) -> None:
    assert condition.detail
    subject = condition.subjects[0]
    name, *rest = subject.parts if subject.kind == "product" else [subject]
    if name.kind == "prime" and name.parts[0].is_plain_name:
        name = replace(name.parts[0], text=f"{name.parts[0].text}'")
    if name.kind != "name" or rest[1:] or (rest and rest[0].kind not in ("bracket", "conditional")):
        condition.fail("only a name, with any arguments, can be defined.")
    body, letters = condition.detail, name.lower.names() if name.lower else set()
    if name.upper and not name.sample:
        if name.upper.text != "2":
            condition.fail("a power cannot be defined. Define its base.")
        name, body = replace(name, upper=None), Syntax("root", (body,))
    own_letters = letters and name.lower and all(n.kind != "number" for n in name.lower.nodes())
    general = name.sample or (
        own_letters and letters <= body.free_names() and letters <= scope.whole | scope.sizes
    )
    key = f"{name.text}_#" if general else full_name(name)
    definition = Definition(name, rest[0] if rest else None, body)
    if scope.definitions.setdefault(key, definition) != definition:
        condition.fail(f"{name.text} is defined twice.")


def _declare_member(
    condition: Condition, scope: Scope, free: set[str], claims: Sequence[Syntax]
) -> None:
    name, region = condition.subjects[0], condition.detail
    assert region
    if region.kind == "bracket":
        whole = region.text == r"\{" and all(part.text.isdigit() for part in region.parts)
        traits = {"integer": True, "nonnegative": True} if whole and name.kind == "name" else {}
    elif region.text == r"\mathbb{R}" and region.upper and name.kind == "name":
        parts = region.upper.parts
        cross = [k for k, part in enumerate(parts) if part.kind == "operator"]
        sizes = (
            (as_product(parts[: cross[0]]), as_product(parts[cross[0] + 1 :]))
            if cross
            else (region.upper,)
        )
        indexed = name.sample or (
            name.lower and name.lower.names() & (scope.whole | {"i", "j", "k"}) - scope.sizes
        )
        key = f"{name.text}_#" if indexed else full_name(name)
        if scope.shapes.setdefault(key, sizes) != sizes:
            condition.fail(f"{name.text} is given two shapes.")
        return
    elif (
        region.text in _SETS
        and name.kind == "name"
        and not region.upper
        and full_name(region).removesuffix("_{p}") in _SETS
    ):
        traits = dict(_SETS[full_name(region).removesuffix("_{p}")])
        if full_name(region).endswith("_{p}"):
            traits["positive"] = True
    else:
        condition.fail(
            r"the sets are \mathbb{N}, \mathbb{N}_0, \mathbb{Z}, \mathbb{R}^n, intervals and lists."
        )
    if traits and (key := scope.key(name)):
        uses = {
            n.lower for claim in claims for n in claim.nodes() if n.text == name.text and n.lower
        }
        one = name.lower and (name.lower.names() & free or not name.lower.names())
        if key.endswith("_#") and one and uses - {name.lower}:
            condition.fail(
                "this is on one entry. State it with an index that the claim does not use."
            )
        scope.assumptions.setdefault(key, {}).update(traits)


def statements(condition: Condition, reader: Reader) -> Iterator[Basic]:
    """What `condition` says beyond its declarations."""
    reader = replace(reader, source="")
    try:
        yield from _statements(condition, reader)
    except Unreadable as error:
        condition.fail(error.problem)


def _statements(condition: Condition, reader: Reader) -> Iterator[Basic]:
    kind, detail = condition.kind, condition.detail
    if kind == "":
        yield reader.statement(condition.subjects[0])
        return
    if kind in (":=", *_SIGNS.values()) or (kind == r"\in" and detail and detail.kind != "bracket"):
        return
    subjects = list(map(reader.value, condition.subjects))
    if kind in OF_CHANCE and any(isinstance(subject, MatrixElement) for subject in subjects):
        raise Unreadable("say it of the whole vector, and not of its entries.")
    if detail and kind == r"\in":
        values = list(map(reader.value, detail.parts))
        if detail.text == r"\{":
            yield sp.Or(*(sp.Eq(subjects[0], value, evaluate=False) for value in values))
            return
        if len(values) != 2:
            raise Unreadable("an interval has two ends.")
        above = sp.Ge if detail.text[0] == "[" else sp.Gt
        below = sp.Le if detail.text in ("[", "(]") else sp.Lt
        pairs = zip((above, below), values, strict=True)
        yield from (
            side(subjects[0], end, evaluate=False)
            for side, end in pairs
            if not end.has(sp.oo, -sp.oo)
        )
    elif detail:
        name, *rest = detail.parts if detail.kind == "product" else [detail]
        if name.text not in _LAWS or len(rest) != 1:
            raise Unreadable(
                r"the distributions are \mathcal{N}, \mathrm{Bernoulli}, "
                r"\mathrm{Poisson} and \mathrm{Exp}."
            )
        size = shape(subjects[0]) if is_matrix(subjects[0]) else None
        shapes = (size, size and (size[0], size[0]))
        values = [
            reader.value(part, like) for part, like in zip(rest[0].parts, shapes, strict=False)
        ]
        yield Distributed(subjects[0], _LAWS[name.text], *values)
    elif kind == "random":
        if plain := [subject for subject in subjects if not isinstance(subject, Named)]:
            yield Random(*plain)
    elif kind == "perpendicular" and [subject.is_Symbol for subject in subjects] != [True, True]:
        raise Unreadable(r"\perp can join only two variables. Say `independent`, or x^\top y = 0.")
    elif kind in ("independent", "iid", "perpendicular"):
        if kind == "iid" and r"\sim" not in condition.source:
            raise Unreadable("say `independent`, and state the moments that they share.")
        yield Independent(*subjects)
    elif not all(map(is_matrix, subjects)):
        raise Unreadable(r"that needs a matrix. Declare it: A \in \mathbb{R}^{n \times n}.")
    else:
        yield from map(_OF_MATRICES[kind], subjects)


_OF_MATRICES: dict[str, Callable[[Expr], Basic]] = {
    "invertible": Q.invertible,
    "nonsingular": Q.invertible,
    "symmetric": Q.symmetric,
    "orthogonal": Q.orthogonal,
    "positivedefinite": Q.positive_definite,
    "positivesemidefinite": Semidefinite,
    "fullcolumnrank": lambda matrix: Q.invertible(multiply(raw(sp.Transpose, matrix), matrix)),
}

"""What the conditions say of each name: its sign, its set, its shape or its definition."""

from collections.abc import Sequence
from dataclasses import replace

from .conditions import SIGNS
from .randomness import OF_CHANCE, random_names
from .scope import Definition, Scope, full_name
from .syntax import Condition, Syntax

_COUNTING = set("lmnpqrst")
_SETS = {
    r"\mathbb{N}": {"integer": True, "positive": True},
    r"\mathbb{N}_{0}": {"integer": True, "nonnegative": True},
    r"\mathbb{Z}": {"integer": True},
    r"\mathbb{R}": {"real": True},
}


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
        elif condition.kind in SIGNS.values():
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
    counting = scope.whole | scope.sizes | (_COUNTING if name.text in scope.varied else set())
    general = name.sample or (own_letters and letters <= body.free_names() & counting)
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
        sizes = region.upper.sizes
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

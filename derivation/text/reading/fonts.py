"""One thing in two fonts: wⱼ is an entry of the bold w, and aᵢⱼ one of A."""

import re
from collections.abc import Iterator
from dataclasses import replace

from .scope import Scope
from .syntax import Syntax


def unified(tree: Syntax, scope: Scope, used: set[str]) -> Syntax:
    """With each name that has no declaration of its own spelled as the matrix that it refers to."""
    lower, upper = (script and unified(script, scope, used) for script in (tree.lower, tree.upper))
    text = tree.text
    if tree.kind == "name" and not _has_meaning(text, scope):
        twins = (twin for twin in _twins(tree, scope) if {twin, f"{twin}_#"} & scope.shapes.keys())
        # Entries by themselves are read best as a family of numbers.
        text = next((twin for twin in twins if twin in used or not tree.lower), text)
    parts = tuple(unified(part, scope, used) for part in tree.parts)
    return replace(tree, text=text, parts=parts, lower=lower, upper=upper)


def unbolded(name: str) -> str:
    return re.sub(r"^\\boldsymbol\{(.*)\}$", r"\1", name)


def _has_meaning(text: str, scope: Scope) -> bool:
    declared = (*scope.shapes, *scope.definitions)
    return any(key == text or key.startswith(f"{text}_") for key in declared)


def _twins(name: Syntax, scope: Scope) -> Iterator[str]:
    text = name.text
    if (plain := unbolded(text)) != text:
        yield plain
    elif name.lower:
        label = name.lower.label().replace(",", " ")
        count = (len(label) if label.isdigit() else len(label.split())) + bool(name.sample)
        if len(scope.shapes.get(rf"\boldsymbol{{{text}}}_#", ())) == 1 and count == 2:
            yield rf"\boldsymbol{{{text}}}"
        for twin in rf"\boldsymbol{{{text}}}", text.upper(), rf"\boldsymbol{{{text.upper()}}}":
            has_as_many = len(scope.shapes.get(twin, ())) == count and not name.sample
            is_same_case = text in twin.removeprefix(r"\boldsymbol")
            is_entry = scope.is_entry(replace(name, text=twin))
            if has_as_many and is_entry and (is_same_case or count == 2):
                yield twin

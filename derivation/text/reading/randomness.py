"""Which names the conditions make random."""

from collections.abc import Sequence
from dataclasses import replace

from .moments import MEANS, may_be_random
from .syntax import Condition, Syntax

OF_CHANCE = ("random", r"\sim", "independent", "iid", "perpendicular")
_CONSTANTS = set("abckmnN")


def random_names(conditions: Sequence[Condition]) -> set[str]:
    """Those that are declared so, and those that are defined by them."""
    subjects = (name for c in conditions if c.kind in OF_CHANCE for name in c.subjects)
    found = {name.text for name in subjects if name.kind == "name"}
    defining = (c for c in conditions if c.kind == ":=" and c.subjects[0].kind == "name")
    bodies = {c.subjects[0].text: c.detail.names() for c in defining if c.detail}
    while more := {name for name, used in bodies.items() if used & found} - found:
        found |= more
    return found


def with_ties_settled(conditions: Sequence[Condition], claims: Sequence[Syntax]) -> list[Condition]:
    """Y = μ + ε makes Y random. A constant Y would make ε constant.

    It is taken to define Y, unless a claim moves a variable: a derivative by μ holds data fixed.
    """
    found, moves = list(conditions), any(map(_moves_a_variable, claims))
    for place, condition in enumerate(conditions):
        said, random = condition.subjects[0], random_names(found)
        if condition.kind or (said.kind, said.text) != ("relation", "="):
            continue
        # On the right, a lone name is a constant as often as not: X + Y = s.
        is_turned = may_be_random(said.parts[1].text) and said.parts[1].text not in random
        name, body = said.parts[::-1] if is_turned else said.parts
        if not _is_new(name, body, random):
            continue
        if name.text in _CONSTANTS:
            found[place] = replace(condition, subjects=(replace(said, parts=(body, name)),))
        elif moves:
            found.append(replace(condition, kind="random", subjects=(name,)))
        else:
            found[place] = replace(condition, kind=":=", subjects=(name,), detail=body)
    return found


def _is_new(name: Syntax, body: Syntax, random: set[str]) -> bool:
    """Whether `name` gets its chance from `body`. The μ of μ = E[X] gets none."""
    if name.kind != "name" or (name.upper and not name.sample) or not body.names() & random:
        return False
    has_moment = any(node.text in (*MEANS, "Var", "var", "Cov", "cov") for node in body.nodes())
    return name.text not in random | body.names() and (not has_moment or may_be_random(name.text))


def _moves_a_variable(claim: Syntax) -> bool:
    fractions = (node for node in claim.nodes() if node.kind == "frac")
    if any(all("d" in part.names() for part in fraction.parts) for fraction in fractions):
        return True
    return any(node.kind in ("partial", "nabla", "optimum") for node in claim.nodes())

"""The letters for a mean and a variance, with or without a bracket: 𝔼[X], EX², D(X)."""

import re
from collections.abc import Collection, Sequence
from itertools import zip_longest

from .syntax import Syntax

MEANS = ("E", r"\mathbb{E}", r"\boldsymbol{E}")
_VARIANCES = ("D", "V", r"\mathbb{V}", r"\mathbb{D}")
_USUALLY_RANDOM = re.compile(r"(\\\w+\{)*([U-Z]|\\xi|\\(var)?epsilon)|\\(hat|bar|tilde)\b")


def may_be_random(name: str) -> bool:
    return bool(_USUALLY_RANDOM.match(name))


def moment_letters(nodes: Sequence[Syntax], random: Collection[str]) -> set[str]:
    """Those that are operators here. One formula never reads a letter in both ways."""
    following = {
        id(name): after
        for node in nodes
        if node.kind == "product"
        for name, after in zip_longest(node.parts, node.parts[1:])
    }
    found = {r"\mathbb{E}", r"\mathbb{V}", r"\mathbb{D}"}
    for letter in {*MEANS, *_VARIANCES} - found:
        uses = [n for n in nodes if n.kind == "name" and n.text == letter]
        operands = [following.get(id(n)) for n in uses if letter in MEANS or not n.lower]
        brackets = [after for after in operands if after and after.is_call_bracket]
        names = {name for after in operands if after for name in _leading_names(after)}
        if letter in MEANS:
            is_operator = any(name in random or may_be_random(name) for name in names)
            is_operator |= len(brackets) == len(operands) or any(_is_sum(a) for a in operands)
        else:
            bare = [after for after in operands if after not in brackets]
            is_called = all(a and _takes_a_bare_variance(a.text, letter, random) for a in bare)
            is_operator = is_called and any(n in random or may_be_random(n) for n in names)
        found |= {letter} if is_operator else set()
    return found


def _takes_a_bare_variance(name: str, letter: str, random: Collection[str]) -> bool:
    """DX and Dξ are variances. In Dx and VX, the capital is a factor as often as not."""
    if name in random:
        return not re.fullmatch("[a-z]", name)
    return letter == "D" and (may_be_random(name) or name == r"\eta")


def _leading_names(operand: Syntax) -> set[str]:
    if operand.kind == "name":
        return {operand.text}
    return operand.names() if operand.is_call_bracket or operand.is_one_factor else set()


def _is_sum(operand: Syntax | None) -> bool:
    return bool(operand and operand.kind == "big")

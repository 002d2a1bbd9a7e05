"""What the way in which a formula uses a letter says of it."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import combinations, pairwise

from .syntax import Syntax

# Counts and observations. Among themselves they multiply as numbers.
_SCALAR = re.compile(r"[KNTXYZ]\}*$")


def prefixes(nodes: Sequence[Syntax]) -> set[str]:
    """Of d and Δ, those that never stand alone."""
    rows = ([x for x in node.parts if x.text != "/"] for node in nodes if node.kind == "product")
    leading = {
        id(first)
        for row in rows
        for first, after in pairwise(row)
        if first.is_plain_name and (after.kind == "name" or after.is_call_bracket)
    }
    alone = (node for node in nodes if node.kind == "name" and id(node) not in leading)
    return {"d", r"\Delta"} - {name.text for name in alone}


def has_matrix_algebra(nodes: Sequence[Syntax], is_capital: Callable[[str], bool]) -> bool:
    """Whether two capitals are multiplied, or bars may be the determinant of A or B."""

    def capitals(tree: Syntax) -> set[str]:
        return {name.text for name in tree.operands() if is_capital(name.text)}

    products = (map(capitals, node.parts) for node in nodes if node.kind == "product")
    pairs = (pair for factors in products for pair in combinations(filter(None, factors), 2))
    bars = (node for node in nodes if (node.kind, node.text) == ("bracket", "|"))
    multiplied = any(len(a | b) > 1 and not all(map(_SCALAR.search, a | b)) for a, b in pairs)
    return multiplied or any(capitals(x) & {"A", "B"} for x in bars)


def with_several_subscripts(nodes: Sequence[Syntax]) -> set[str]:
    uses = {(node.text, node.lower) for node in nodes if node.kind == "name" and node.lower}
    return {text for text, count in Counter(text for text, _ in uses).items() if count > 1}

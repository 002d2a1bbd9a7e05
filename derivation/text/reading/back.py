"""Read what the printer wrote, with the names that the printed expressions have."""

import re
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace

import sympy as sp
from sympy import Basic, Expr, Mul, S

from ...expressions import (
    Dot,
    Named,
    Shape,
    SquaredNorm,
    evaluating,
    multiply,
    raise_to,
    raw,
    times,
    walk,
)
from ..identifiers import identifier
from ..latex import latex
from .dependence import Point
from .parser import parse
from .reader import Reader
from .scope import Scope, full_name
from .syntax import Items, Syntax
from .tokens import FUNCTION_WORDS


def _key(name: Syntax, arguments: Sequence[Syntax]) -> Hashable:
    """A power is no part of a name, unless the name is a square itself."""
    return replace(name, upper=name.upper if name.sample else None), tuple(arguments)


@dataclass
class _KnowingReader(Reader):
    """Knows each named thing by its print. All that is between the names, it reads as ever."""

    things: dict[Hashable, Basic] = field(default_factory=dict)
    squares: dict[Hashable, Basic] = field(default_factory=dict)
    dots: dict[tuple[Basic, ...], Basic] = field(default_factory=dict)

    def known(self, tree: Syntax, arguments: Sequence[Syntax] = ()) -> Expr | None:
        return self.things.get(_key(tree, arguments))

    def value(self, tree: Syntax, like: Shape | None = None) -> Expr:
        if tree.kind == "name" and tree.sample and (found := self.known(tree)) is not None:
            return found
        return self.squares[tree] if tree in self.squares else super().value(tree, like)

    def require_known_dependence(self, *_: object) -> None:
        """The chain has declared what each name is."""

    def place_of_call(self, operand: Items, *_: object) -> tuple[Items, Point]:
        return operand, {}

    def times(self, left: Expr, right: Expr, sign: str) -> Expr:
        """θᵀx⁽ⁱ⁾ of two arrays is their dot product."""
        *before, last = left.args if left.is_Mul else [left]
        if isinstance(last, sp.Transpose) and (dot := self.dots.get((last.arg, right))) is not None:
            return times(*before, dot)
        if isinstance(right, sp.Transpose) and isinstance(right.arg, sp.IndexedBase):
            return raw(Mul, left, right)
        return multiply(left, right)

    def norm(self, inner: Expr, tree: Syntax) -> Expr:
        own = self.dots.get((inner,))
        return super().norm(inner, tree) if own is None else raise_to(own, S.Half)


@evaluating
def read_back(source: str, printed: Iterable[Basic]) -> Basic:
    """What a reader makes of `source`, who has been told what the names in `printed` are."""
    reader = _KnowingReader(Scope(), source)
    for node in walk(*printed, parts=_printed_parts):
        if isinstance(node, Dot) or (isinstance(node, SquaredNorm) and node.args[1:]):
            reader.dots[node.args[:-1]] = node
        if identifier(node) or _is_foreign(node):
            _introduce(node, reader)
    tree = parse(source)
    reader.scope.moments = {r"\mathbb{E}"}
    reader.scope.integrated += [node.parts[1] for node in tree.nodes() if node.kind == "integral"]
    return (reader.statement if tree.kind in ("relation", "logic", "and", "or") else reader.value)(
        tree
    )


def _is_foreign(node: Basic) -> bool:
    """A function that is printed by SymPy's name for it, which LaTeX has no word for."""
    word = re.match(r"\\operatorname\{(\w+)\}", latex(node)) if node.is_Function else None
    return bool(word and word[1] not in FUNCTION_WORDS)


def _printed_parts(node: Basic) -> Sequence[Basic]:
    if isinstance(node, Named):
        return node.arguments
    if identifier(node):
        return () if node.is_symbol and not node.is_Indexed else node.args[node.is_Indexed :]
    return node.args


def _introduce(node: Basic, reader: _KnowingReader) -> None:
    tree = parse(latex(node))
    name, *call = tree.parts if tree.kind == "product" else [tree]
    if (name.kind == "name" or call) and (name.sample or not name.upper):
        reader.things[_key(name, call[0].parts if call else ())] = node
        if not call:
            reader.scope.known[full_name(name)] = node
    else:
        reader.squares[tree] = node

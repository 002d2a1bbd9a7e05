"""The parts of an expression, and which of its variables are free."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

import sympy as sp
from sympy import Add, Basic, Expr, MatrixExpr, Mul
from sympy.concrete.expr_with_limits import ExprWithLimits

VARIABLES = (sp.Symbol, sp.Idx)


class Shorthand(Expr):
    """A node that is printed in its own way and checked as its `meaning`."""

    is_commutative = True

    @property
    def meaning(self) -> Expr:
        raise NotImplementedError

    def doit(self, **hints: object) -> Expr:
        """Matrix operators call this on each operand, and must not change what a name means."""
        return self


def raw(node: type, *args: Basic) -> Expr:
    """A node with exactly these arguments. SymPy's constructors rewrite theirs, and are slow."""
    made = Expr.__new__(node, *args)
    if issubclass(node, ExprWithLimits | Add | Mul | sp.Pow) and not issubclass(node, MatrixExpr):
        made.is_commutative = True
    return made


def children(node: Basic) -> tuple[Basic, ...]:
    if isinstance(node, Shorthand):
        return (node.meaning,)
    return () if isinstance(node, VARIABLES) else node.args


def walk(*roots: Basic, parts: Callable[[Basic], Sequence[Basic]] = children) -> Iterator[Basic]:
    """Each distinct node once, in a fixed order. By default shorthand is unfolded."""
    seen, stack = set(), list(reversed(roots))
    while stack:
        node = stack.pop()
        if node not in seen:
            seen.add(node)
            yield node
            stack.extend(reversed(parts(node)))


def mentions(expr: Basic, *parts: Basic) -> bool:
    return any(node in parts for node in walk(expr))


def ranges(*roots: Basic) -> list[sp.Tuple]:
    """The (index, first, last) of every sum and product."""
    sums = (node for node in walk(*roots) if isinstance(node, sp.Sum | sp.Product))
    return [limit for node in sums for limit in node.limits]


def bound_indices(*roots: Basic) -> list[Basic]:
    return list(dict.fromkeys(limit[0] for limit in ranges(*roots)))


def free_variables(*roots: Basic) -> frozenset[Basic]:
    """The free symbols. SymPy's own list counts y[i] as one, and overlooks a derivative's index."""
    return frozenset().union(*map(_free, roots))


@lru_cache(maxsize=8192)
def _free(node: Basic) -> frozenset[Basic]:
    if isinstance(node, VARIABLES):
        return frozenset([node])
    if isinstance(node, ExprWithLimits):
        found = _free(node.function)
        for index, *bounds in node.limits:
            found = (found - {index} if bounds else found | {index}).union(*map(_free, bounds))
        return found
    if isinstance(node, sp.Subs):
        return _free(node.expr) - set(node.variables) | _free(node.point)
    return frozenset().union(*map(_free, children(node)))


def unknowns(*roots: Basic) -> list[Basic]:
    """All that may take a value: free symbols, arrays and matrices, in the order met."""
    nodes, free = list(walk(*roots)), free_variables(*roots)
    labels = {node.label for node in nodes if isinstance(node, sp.IndexedBase)}
    in_their_own_right = {
        child for node in nodes if not isinstance(node, sp.IndexedBase) for child in children(node)
    }.union(roots)
    return [
        node
        for node in nodes
        if isinstance(node, sp.IndexedBase | sp.MatrixSymbol)
        or (node in free and (node not in labels or node in in_their_own_right))
    ]


def is_member(node: Basic) -> bool:
    """Whether `node` is one entry of an array, or one of a family of matrices."""
    return isinstance(node, sp.Indexed) or getattr(node, "is_sample", False)


def subscripts(*roots: Basic) -> frozenset[Basic]:
    """The variables that stand in the subscript of an array's entry."""
    entries = (node for node in walk(*roots) if is_member(node))
    return free_variables(*(index for entry in entries for index in entry.args[1:]))

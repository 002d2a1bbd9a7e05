"""The few notions that the prover and the refuter both read: signs, shapes and shorthand."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import wraps
from typing import ParamSpec, TypeVar

from sympy import (
    Add,
    Basic,
    Derivative,
    Expr,
    Identity,
    Idx,
    MatrixBase,
    MatrixExpr,
    MatrixSymbol,
    Mul,
    OneMatrix,
    Piecewise,
    Product,
    Subs,
    Sum,
    Symbol,
    ZeroMatrix,
    evaluate,
)
from sympy.core.relational import Relational
from sympy.functions.elementary.piecewise import ExprCondPair

from .errors import OutOfScope

Signs = frozenset[int]
NEGATIVE, ZERO, POSITIVE = frozenset({-1}), frozenset({0}), frozenset({1})
NONPOSITIVE, NONZERO, NONNEGATIVE = NEGATIVE | ZERO, NEGATIVE | POSITIVE, ZERO | POSITIVE
ANY = NONZERO | ZERO
RELATIONS = {
    "==": ZERO,
    "!=": NONZERO,
    ">": POSITIVE,
    ">=": NONNEGATIVE,
    "<": NEGATIVE,
    "<=": NONPOSITIVE,
}
VARIABLES = (Symbol, Idx)
_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


class Shorthand(Expr):
    """A node that is printed in its own way and checked as its `meaning`."""

    is_commutative = True

    @property
    def meaning(self) -> Expr:
        raise NotImplementedError


@dataclass(frozen=True)
class Comparison:
    """The statement that the sign of `left - right` is one of `signs`."""

    left: Expr
    right: Expr
    signs: Signs
    for_all: tuple[Symbol, ...] = ()
    # `left` is a determinant, and its matrix is positive definite as well.
    definite: bool = False

    def relation(self) -> Relational:
        operator = next(key for key, signs in RELATIONS.items() if signs == self.signs)
        return Relational(self.left, self.right, operator, evaluate=False)


def evaluating(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """Let SymPy evaluate inside `function`, even if the caller has switched that off."""

    @wraps(function)
    def wrapper(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result:
        with evaluate(True):
            return function(*args, **kwargs)

    return wrapper


def raw(node: type, *args: Basic) -> Expr:
    """A node with exactly these arguments. SymPy's constructors rewrite theirs, and are slow."""
    made = Expr.__new__(node, *args)
    if issubclass(node, Sum | Product | Add | Mul) and not issubclass(node, MatrixExpr):
        made.is_commutative = True
    return made


def declared_signs(variable: Expr) -> Signs:
    """The signs that a real variable's own assumptions leave open."""
    possible = (variable.is_negative, variable.is_zero, variable.is_positive)
    return frozenset(
        sign for sign, can in zip((-1, 0, 1), possible, strict=True) if can is not False
    )


def children(node: Basic) -> tuple[Basic, ...]:
    if isinstance(node, Shorthand):
        return (node.meaning,)
    return () if isinstance(node, VARIABLES) else node.args


def walk(*roots: Basic) -> Iterator[Basic]:
    """Each distinct node once, in a fixed order, with shorthand unfolded."""
    seen, stack = set(), list(reversed(roots))
    while stack:
        node = stack.pop()
        if node not in seen:
            seen.add(node)
            yield node
            stack.extend(reversed(children(node)))


def shape(expr: Expr) -> tuple[Expr, Expr] | None:
    """Rows and columns, or None for a scalar. A gradient has the shape of its variable."""
    if isinstance(expr, Shorthand):
        return shape(expr.meaning)
    if isinstance(expr, MatrixExpr | MatrixBase):
        return expr.shape
    if isinstance(expr, Derivative):
        by = [(v.shape, times) for v, times in expr.variable_count if isinstance(v, MatrixExpr)]
        if by and (len(by) > 1 or by[0][1] != 1 or shape(expr.expr) not in (None, (1, 1))):
            raise OutOfScope("only a scalar can be differentiated by a matrix, and only once")
        return by[0][0] if by else shape(expr.expr)
    if isinstance(expr, Add | Mul):
        shapes = [size for size in map(shape, expr.args) if size]
        return (shapes[0][0], shapes[-1 if isinstance(expr, Mul) else 0][1]) if shapes else None
    if isinstance(expr, Sum | Product | Subs | Piecewise | ExprCondPair):
        return shape(expr.args[0])
    return None


def matrix_sizes(*roots: Basic) -> tuple[Expr, ...]:
    leaves = MatrixSymbol | Identity | ZeroMatrix | OneMatrix
    sizes = (size for node in walk(*roots) if isinstance(node, leaves) for size in node.shape)
    return tuple(dict.fromkeys(sizes))

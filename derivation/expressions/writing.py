"""`as_written()`: what the author types is built bare, and SymPy's own code runs as ever.

SymPy's switch for this also reaches into its own computations, which then go wrong, and into its
cache, which all threads share. So while a block is open, each operator and constructor looks at
who called it. When the last block closes, SymPy is as it was.
"""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, wraps
from types import FrameType
from typing import Any

import sympy as sp
from sympy import Add, Basic, Expr, MatrixExpr, Mul, S
from sympy.concrete.expr_with_limits import _process_limits
from sympy.core.function import DefinedFunction
from sympy.core.operations import AssocOp
from sympy.core.relational import Relational, _Inequality
from sympy.matrices.expressions.matexpr import MatrixElement

from .building import add, by_cases, divide, multiply, negated, raise_to
from .mode import evaluating, mode, switched
from .nodes import At, MatrixValued, as_matrix
from .shapes import as_number
from .walking import raw

# Takes SymPy's own method and its arguments. It may leave the call to SymPy.
Builder = Callable[..., Any]
# These only spell a power, so whoever calls them has typed it.
_SPELLINGS = {function.__code__ for function in (sp.sqrt, sp.cbrt, sp.root)}


def _negative(expr: Expr) -> Expr:
    """−(−a) stays as it is typed."""
    is_signed = isinstance(expr, Mul) and expr.args[0].is_Number and expr.args[0].is_negative
    return multiply(S.NegativeOne, expr) if is_signed else negated(expr)


def _operand(value: object) -> Expr | None:
    with suppress(sp.SympifyError):
        if isinstance(expr := sp.sympify(value, strict=True), Expr):
            return expr
    return None


def _binary(build: Callable[[Expr, Expr], Basic], reflected: bool = False) -> Builder:
    def builder(original: Builder, *operands: object) -> Any:
        parts = list(map(_operand, operands))
        if len(parts) != 2 or None in parts:
            return original(*operands)
        return build(*(reversed(parts) if reflected else parts))

    return builder


def _comparison(relation: str) -> Builder:
    def builder(original: Builder, left: Expr, right: object) -> Any:
        other = _operand(right)
        if other is None or (left.is_Number and other.is_Number):  # `if` must still work on those
            return original(left, right)
        return Relational(left, other, relation, evaluate=False)

    return builder


def _unevaluated(original: Builder, node: type, *args: object, **options: object) -> Any:
    if node is not sp.Function and issubclass(node, Expr | Relational):
        options.setdefault("evaluate", False)
    if issubclass(node, DefinedFunction):
        args = tuple(as_number(a) if getattr(a, "is_MatrixExpr", False) else a for a in args)
    return original(node, *args, **options)


def _arithmetic(original: Builder, node: type, *args: object, **options: object) -> Any:
    build = {Add: add, Mul: multiply, sp.Pow: raise_to}.get(node)
    parts = list(map(_operand, args[:2] if node is sp.Pow else args))
    if build is None or options.get("evaluate") or len(parts) < 2 or None in parts:
        return original(node, *args, **options)
    return build(*parts)


def _with_limits(original: Builder, node: type, term: object, *limits: Any, **options: Any) -> Any:
    if (body := _operand(term)) is None or not limits:
        return original(node, term, *limits, **options)
    return as_matrix(
        raw(node, body, *_process_limits(*limits, discrete=node is not sp.Integral)[0])
    )


def _derivative(original: Builder, node: type, expr: object, *args: Any, **options: Any) -> Any:
    inner = expr.meaning if isinstance(expr, MatrixValued) else expr
    return as_matrix(original(node, inner, *args, **options))


def _entry(original: Builder, matrix: Expr, key: Any) -> Any:
    place = list(map(_operand, key)) if isinstance(key, tuple) else [None]
    return original(matrix, key) if None in place else MatrixElement(matrix, *place)


_ARITHMETIC = {
    "add": add,
    "sub": lambda left, right: add(left, _negative(right)),
    "mul": multiply,
    "matmul": multiply,
    "truediv": divide,
    "pow": raise_to,
}
_OPERATORS: dict[str, Builder] = {
    **{f"__{name}__": _binary(build) for name, build in _ARITHMETIC.items()},
    **{f"__r{name}__": _binary(build, reflected=True) for name, build in _ARITHMETIC.items()},
    **{f"__{name}__": _comparison(name) for name in ("lt", "le", "gt", "ge")},
    "__neg__": lambda _, expr: _negative(S(expr)),
    "__abs__": lambda own, expr: own(expr) if expr.is_Matrix else sp.Abs(expr, evaluate=False),
}
_CONSTRUCTORS: dict[type, Builder] = {
    **dict.fromkeys((AssocOp, sp.Pow), _arithmetic),
    **dict.fromkeys((sp.Function, DefinedFunction), _unevaluated),
    **dict.fromkeys((sp.Heaviside, sp.Max.__base__), _unevaluated),
    **dict.fromkeys((Relational, sp.Eq, sp.Ne, _Inequality), _unevaluated),
    **dict.fromkeys((sp.Sum, sp.Product, sp.Integral), _with_limits),
    sp.Piecewise: lambda _, node, *pairs, **options: as_matrix(by_cases(*pairs)),
    sp.Subs: lambda _, node, *args: as_matrix(At(*args)),
    sp.Derivative: _derivative,
}
_MATRIX_METHODS: dict[str, Builder] = {
    **dict.fromkeys(("T", "transpose"), lambda _, matrix: raw(sp.Transpose, matrix)),
    **dict.fromkeys(("I", "inv", "inverse"), lambda _, matrix: sp.Inverse(matrix)),
    "det": lambda _, matrix: sp.Determinant(matrix),
    "__getitem__": _entry,
}


def _is_author(frame: FrameType) -> bool:
    if frame.f_code in _SPELLINGS and frame.f_back:
        frame = frame.f_back
    return not frame.f_globals.get("__name__", "").startswith("sympy.")


def _guarded(member: Any, builder: Builder) -> Any:
    """A class's `member`, which turns to `builder` when an author calls it within a block."""
    original: Any = (
        member.fget if isinstance(member, property) else getattr(member, "__func__", member)
    )
    if isinstance(member, staticmethod) and original.__name__ != "__new__":  # such as −1's __neg__
        return _guarded(lambda _: member(), builder)
    build = evaluating(builder)

    @wraps(original)
    def method(*args: Any, **options: Any) -> Any:
        if mode.as_written and _is_author(sys._getframe(1)):
            return build(original, *args, **options)
        return original(*args, **options)

    return type(member)(method) if isinstance(member, property | staticmethod) else method


@cache
def _replacements() -> list[tuple[type, str, Any, Any]]:
    """Each class and attribute, with SymPy's own value and ours."""
    numbers = (kind for kind in vars(sp.core.numbers).values() if isinstance(kind, type))
    operands = [Expr, Add, Mul, sp.floor, sp.ceiling, MatrixExpr, sp.MatrixBase]
    operands += [kind for kind in numbers if issubclass(kind, sp.Number | sp.NumberSymbol)]
    wanted = [
        *((kind, name, builder) for kind in operands for name, builder in _OPERATORS.items()),
        *((kind, "__new__", builder) for kind, builder in _CONSTRUCTORS.items()),
        *((MatrixExpr, name, builder) for name, builder in _MATRIX_METHODS.items()),
    ]
    return [
        (kind, name, vars(kind)[name], _guarded(vars(kind)[name], builder))
        for kind, name, builder in wanted
        if name in vars(kind)
    ]


class _OpenBlocks:
    """Counts the blocks of all threads."""

    def __init__(self) -> None:
        self.count, self.lock = 0, threading.Lock()

    def __enter__(self) -> None:
        with self.lock:
            self.count += 1
            if self.count == 1:
                for kind, name, _, ours in _replacements():
                    setattr(kind, name, ours)

    def __exit__(self, *_: object) -> None:
        with self.lock:
            self.count -= 1
            if self.count == 0:
                for kind, name, own, _ in _replacements():
                    setattr(kind, name, own)


_open_blocks = _OpenBlocks()


@contextmanager
def as_written() -> Iterator[None]:
    """Inside `with as_written():`, expressions keep the order and form in which they are typed.

    A call that asks SymPy to compute, such as `expand` or `subs`, still computes.
    """
    with _open_blocks, switched(as_written=True):
        yield

"""The chain rule. Where its result and its operand are defined, it is the derivative."""

import sympy as sp
from sympy import Expr, MatrixExpr, S
from sympy.matrices.expressions.matexpr import MatrixElement

from ...expressions import (
    Expectation,
    MatrixSample,
    OutOfScope,
    TooLarge,
    as_matrix,
    entry_of_derivative,
    fitted,
    raw,
    shape,
    walk,
)
from .functions import define, record
from .trees import Cases, add, log, mul, over, power

MAX_ORDER = 6


class Joint(Expr):
    """Joint(test, slopes, values): the common slope of branches that meet where `test` is zero."""

    is_commutative = True


class Unit(MatrixExpr):
    """Unit(rows, columns, r, c): the matrix with 1 at (r, c) and 0 elsewhere."""

    @property
    def shape(self) -> tuple[Expr, Expr]:
        return self.args[0], self.args[1]


def derivative(node: sp.Derivative, *place: Expr) -> Expr:
    """The value of `node`; for a gradient, a Jacobian or a Hessian, its entry at `place`."""
    if not node.derivative_count.is_Integer:
        raise OutOfScope(f"there is no rule for a derivative of order {node.derivative_count}")
    if node.derivative_count > MAX_ORDER:
        raise TooLarge(f"a derivative is past the limit of order {MAX_ORDER}")
    result, variables = entry_of_derivative(node, *place) if place else (node.expr, node.variables)
    for variable in variables:
        real = isinstance(variable, sp.Symbol | sp.Indexed) and not variable.is_integer
        if not (real or (isinstance(variable, MatrixElement) and variable.parent.is_symbol)):
            raise OutOfScope(f"there is no rule for a derivative by {variable}")
        slope, size = _slope(result, variable), shape(result)
        # The factor 0 keeps the operand's side conditions: log a has no slope at a < 0.
        result = _sum([slope, _product([S.Zero, result], size)], size)
    return result


def _sum(parts: list[Expr], size: object) -> Expr:
    parts = [part for part in parts if part is not S.Zero]
    return raw(sp.MatAdd, *parts) if size and len(parts) > 1 else add(*parts)


def _product(parts: list[Expr], size: object) -> Expr:
    return raw(sp.MatMul, *parts) if size else mul(*parts)


def _moves(expr: Expr, by: Expr) -> bool:
    """Whether `expr` holds the symbol `by`, or the array or matrix of which `by` is an entry."""
    return (by.args[0] if by.args else by) in walk(expr)


def _slope(expr: Expr, by: Expr) -> Expr:
    """d expr / d by. The number 0 also stands for a zero matrix."""
    if not _moves(expr, by):
        return S.Zero
    expr = define(expr)
    size, args = shape(expr), expr.args
    if isinstance(expr, sp.Symbol):
        return S.One
    if isinstance(expr, sp.Indexed):
        if not by.is_Indexed or expr.base != by.base or expr.rank != by.rank:
            raise OutOfScope(f"there is no rule for the derivative of {expr} by {by}")
        pairs = zip(expr.indices, by.indices, strict=True)
        return mul(*(raw(sp.KroneckerDelta, a, b) for a, b in pairs))
    if isinstance(expr, sp.Derivative) and not size:
        return _slope(derivative(expr), by)
    if isinstance(expr, MatrixElement) and _is_gradient(inner := define(expr.parent)):
        return _slope(derivative(inner, *args[1:]), by)
    if isinstance(expr, sp.Add):
        return _sum([_slope(term, by) for term in args], size)
    if isinstance(expr, sp.Mul | sp.Pow) and not size and (lifted := _lift_cases(expr, by)):
        return _slope_by_cases(lifted, by)
    if isinstance(expr, sp.Mul):
        args = tuple(fitted(args))
        slopes = [(k, _slope(factor, by)) for k, factor in enumerate(args) if S.Zero not in args]
        return _sum(
            [_product([*args[:k], s, *args[k + 1 :]], size) for k, s in slopes if s != 0], size
        )
    if isinstance(expr, sp.Sum):
        inner = _slope(args[0], by)
        return inner if size and inner is S.Zero else raw(sp.Sum, inner, args[1])
    if isinstance(expr, Expectation):  # the order of the two may be swapped for a polynomial
        rough = (
            n
            for n in walk(args[0])
            if n.is_Function or (n.is_Pow and not (n.exp.is_Integer and n.exp > 0))
        )
        if not any(_moves(node, by) for node in rough):
            return S.Zero if (inner := _slope(args[0], by)) is S.Zero else Expectation(inner)
    if isinstance(expr, sp.Product):
        return mul(expr, raw(sp.Sum, over(_slope(args[0], by), args[0]), args[1]))
    if isinstance(split := _as_cases(expr), Cases):
        return _slope_by_cases(split, by)
    if isinstance(expr, Joint):
        return Joint(args[0], sp.Tuple(*(_slope(slope, by) for slope in args[1])), args[1])
    if size or isinstance(expr, MatrixElement | sp.Trace | sp.Determinant):
        return _matrix_slope(expr, by)
    if isinstance(expr, sp.Pow):
        base, exponent = args
        if (rise := _slope(exponent, by)) is S.Zero:
            return mul(exponent, power(base, exponent - 1), _slope(base, by))
        return mul(expr, add(mul(rise, log(base)), over(mul(exponent, _slope(base, by)), base)))
    if (outer := record(expr).slope) is None or any(_moves(arg, by) for arg in args[:-1]):
        raise OutOfScope(f"there is no rule for the derivative of {expr}")
    return mul(outer(*args), _slope(args[-1], by))


def _is_gradient(expr: Expr) -> bool:
    return isinstance(expr, sp.Derivative) and any(shape(by) for by, _ in expr.variable_count)


def _as_cases(expr: Expr) -> Expr:
    expr = define(expr)
    return Cases(x := expr.args[0], mul(-1, x), S.Zero, x) if isinstance(expr, sp.Abs) else expr


def _lift_cases(expr: Expr, by: Expr) -> Cases | None:
    """Move the cases of one operand outward, since max(x, 0)² is smooth and max(x, 0) is not."""
    operands = enumerate(map(_as_cases, expr.args))
    found = [(k, x) for k, x in operands if isinstance(x, Cases) and _moves(x.args[0], by)]
    if len(found) not in (1, 2) or S.Zero in expr.args:  # each one triples the work
        return None
    (k, chosen), args = found[0], expr.args
    test, *values = chosen.args
    rebuild = mul if expr.is_Mul else power
    return Cases(test, *(rebuild(*args[:k], value, *args[k + 1 :]) for value in values))


def _may_jump(node: Expr) -> bool:
    if isinstance(node, sp.Pow):  # 0**x is 1 at x = 0, and 0 beyond
        return not (node.exp.is_number or node.base.is_positive)
    return record(node).jumps or isinstance(node, sp.Derivative | Cases)


def _slope_by_cases(expr: Cases, by: Expr) -> Expr:
    """Branch by branch, if the test is continuous and the branches meet smoothly."""
    test, *values = expr.args
    slopes = [_slope(value, by) for value in values]
    if _moves(test, by):
        if any(map(_may_jump, walk(test))):
            raise OutOfScope(f"the test {test} of a differentiated case may jump")
        slopes[1] = Joint(test, sp.Tuple(*slopes), sp.Tuple(*values))
    return Cases(test, *slopes)


def _matrix_slope(expr: Expr, by: Expr) -> Expr:
    if isinstance(expr, sp.MatrixSymbol):
        return Unit(*expr.shape, by.i, by.j)
    if isinstance(expr, MatrixSample | Expectation):
        raise OutOfScope(f"there is no rule for the derivative of {expr}")
    if isinstance(expr, sp.ImmutableMatrix):
        return expr.applyfunc(lambda entry: sp.Derivative(entry, by))
    matrix = as_matrix(expr.args[0])
    if isinstance(expr, sp.MatPow) and expr.exp in range(-20, 21) and expr.exp != -1:
        step = matrix if expr.exp > 0 else raw(sp.Inverse, matrix, S.NegativeOne)
        return _slope(raw(sp.MatMul, *[step] * abs(expr.exp)), by) if expr.exp else S.Zero
    if (inner := _slope(matrix, by)) is S.Zero:
        return inner
    if isinstance(expr, sp.MatPow) and expr.exp == -1:
        return raw(sp.MatMul, S.NegativeOne, expr, inner, expr)
    if isinstance(expr, MatrixElement | sp.Trace | sp.Transpose):
        return raw(type(expr), inner, *expr.args[1:])
    if isinstance(expr, sp.Determinant):  # Jacobi's formula, for an invertible matrix
        return mul(
            expr, raw(sp.Trace, raw(sp.MatMul, raw(sp.Inverse, matrix, S.NegativeOne), inner))
        )
    raise OutOfScope(f"there is no rule for the derivative of {expr}")

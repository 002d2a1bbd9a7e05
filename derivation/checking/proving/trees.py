"""Expressions and conditions that the rules write for themselves. Nothing here is evaluated."""

from functools import partial

import sympy as sp
from sympy import Basic, Expr, S

from ...expressions import NONNEGATIVE, Comparison, Signs

add, mul, power, exp, log, gamma = (
    partial(node, evaluate=False) for node in (sp.Add, sp.Mul, sp.Pow, sp.exp, sp.log, sp.gamma)
)


class Cases(Expr):
    """Cases(test, a, b, c) is a, b or c as `test` is negative, zero or positive."""

    is_commutative = True


def minus(left: Expr, right: Expr) -> Expr:
    return left if right is S.Zero else add(left, mul(S.NegativeOne, right))


def over(top: Expr, *bottom: Expr) -> Expr:
    return mul(top, *(power(part, S.NegativeOne) for part in bottom))


def condition_on(expr: Expr, wanted: Signs) -> Basic:
    """That `expr` has one of the `wanted` signs, written as `p < 1` rather than `1 - p > 0`."""
    parts = sp.Add.make_args(sp.Add(*sp.Add.make_args(expr)))
    below = [-term for term in parts if term.could_extract_minus_sign()]
    left, right = sp.Add(*(t for t in parts if not t.could_extract_minus_sign())), sp.Add(*below)
    if not below:
        number, left = left.as_coeff_Add()
        right = -number
    if left.is_Rational and right.is_Rational:
        return S.false
    if left.is_Rational or (wanted == NONNEGATIVE and not right.is_Rational):
        left, right, wanted = right, left, frozenset(-sign for sign in wanted)
    return Comparison(left, right, wanted).relation()

"""Numbers that never lie: exact fractions, and intervals that contain the true value."""

import operator
from fractions import Fraction
from functools import reduce
from math import factorial
from typing import Any

import mpmath
from mpmath.ctx_iv import MPIntervalContext
from mpmath.libmp import mpf_sign, to_float, to_rational
from sympy import integer_nthroot

Number = Any  # a Fraction, or an mpmath interval
Rows = list[list[Number]]
HUGE = 10**6


class Undefined(Exception):
    """The expression has no real value at this point."""


class Unknown(Exception):
    """This point settles nothing: it is too large, or too close to call."""


def sign(x: Number) -> int:
    if isinstance(x, Fraction):
        return (x.numerator > 0) - (x.numerator < 0)
    low, high = map(mpf_sign, x._mpi_)
    if low * high <= 0:
        raise Unknown
    return low


def possible_signs(x: Number) -> frozenset[int]:
    if isinstance(x, Fraction):
        return frozenset([sign(x)])
    return frozenset(s for s, can in ((-1, x.a < 0), (0, x.a <= 0 <= x.b), (1, x.b > 0)) if can)


def whole(x: Number) -> int:
    if not isinstance(x, Fraction) or x.denominator != 1:
        raise Unknown
    return x.numerator


class Arithmetic:
    """Real arithmetic at one precision, apart from mpmath's global one."""

    def __init__(self, bits: int, step_bits: int) -> None:
        self.step_bits = step_bits  # a difference quotient takes steps of 2**-step_bits
        self.intervals, self.floats = MPIntervalContext(), mpmath.MPContext()
        self.intervals.prec, self.floats.prec = bits, bits + 64

    def interval(self, x: Number) -> Number:
        if not isinstance(x, Fraction):
            return x
        top = self.intervals.mpf(x.numerator)
        return top if x.denominator == 1 else top / x.denominator

    def middle(self, x: Number) -> Fraction:
        """A fraction near `x`, of no more digits than the precision."""
        centre = self.modest(x).mid._mpi_[0]
        negligible = self.floats.mag(self.floats.make_mpf(centre)) < -4 * self.intervals.prec
        return Fraction(0) if negligible else Fraction(*to_rational(centre))

    def add(self, *values: Number) -> Number:
        top, bottom, rough = 0, 1, []
        for x in values:
            if type(x) is Fraction:
                p, q = x.as_integer_ratio()
                top, bottom = (top + p, q) if q == bottom else (top * q + p * bottom, bottom * q)
            else:
                rough.append(x)
        if rough and top:
            rough.append(self.interval(Fraction(top, bottom)))
        return reduce(operator.add, rough) if rough else Fraction(top, bottom)

    def multiply(self, *values: Number) -> Number:
        top, bottom, rough = 1, 1, []
        for x in values:
            if type(x) is Fraction:
                p, q = x.as_integer_ratio()
                top, bottom = top * p, bottom * q
            else:
                rough.append(x)
        if rough and top != bottom:
            rough.append(self.interval(Fraction(top, bottom)))
        return reduce(operator.mul, rough) if rough and top else Fraction(top, bottom)

    def divide(self, top: Number, *bottom: Number) -> Number:
        return self.multiply(top, *(self.power(x, Fraction(-1)) for x in bottom))

    def power(self, base: Number, exponent: Number) -> Number:
        exact = isinstance(exponent, Fraction)
        if exact and exponent.denominator == 1:
            if exponent < 0 and sign(base) == 0:
                raise Undefined
            if isinstance(base, Fraction):
                bits = max(abs(base.numerator), base.denominator).bit_length() - 1
                if abs(exponent) * bits < 20_000:
                    return base**exponent
            if abs(exponent) > HUGE:
                raise Unknown
            return self.interval(base) ** int(exponent)
        if sign(base) == 0 and sign(exponent) > 0:
            return base
        if sign(base) <= 0:
            raise Undefined if exact else Unknown
        if exact and isinstance(base, Fraction) and exponent.denominator <= 12:
            parts = (base.numerator, base.denominator)
            (top, even), (bottom, too) = (integer_nthroot(k, exponent.denominator) for k in parts)
            if even and too:
                return self.power(Fraction(top, bottom), Fraction(exponent.numerator))
        return self.exp(self.multiply(exponent, self.log(base)))

    def modest(self, x: Number) -> Number:
        x = self.interval(x)
        if not all(abs(to_float(end)) < HUGE for end in x._mpi_):
            raise Unknown
        return x

    def exp(self, x: Number) -> Number:
        if isinstance(x, Fraction) and not x:
            return Fraction(1)
        return self.intervals.exp(self.modest(x))

    def log(self, x: Number) -> Number:
        if sign(x) <= 0:
            raise Undefined
        if isinstance(x, Fraction) and x == 1:
            return Fraction(0)
        return self.intervals.log(self.interval(x))

    def gamma(self, x: Number) -> Number:
        if isinstance(x, Fraction) and x.denominator == 1 and x < 500:
            if x <= 0:
                raise Undefined
            return Fraction(factorial(int(x) - 1))
        if sign(x) < 0:
            if self.modest(x).a < -50:
                raise Unknown
            return self.divide(self.gamma(self.add(x, Fraction(1))), x)
        return self.intervals.gamma(self.modest(x))

    def monotone(self, name: str, x: Number, *fixed: Number) -> Number:
        """A monotone function of mpmath's: its values at the ends, widened past their rounding."""
        x = self.modest(x)
        ends = [getattr(self.floats, name)(*fixed, self.floats.make_mpf(end)) for end in x._mpi_]
        if not all(isinstance(end, self.floats.mpf) and self.floats.isfinite(end) for end in ends):
            raise Undefined if x.a == x.b else Unknown
        slack = self.intervals.mpf([-1, 1]) * self.intervals.mpf(2) ** -self.intervals.prec
        return self.intervals.mpf(sorted(ends)) * (1 + slack)

    def matrix_product(self, left: Rows, right: Rows) -> Rows:
        if len(left[0]) != len(right):
            raise Undefined
        columns = list(zip(*right, strict=True))
        return [
            [self.add(*map(self.multiply, row, column, strict=True)) for column in columns]
            for row in left
        ]

    def eliminate(self, rows: Rows, width: int) -> tuple[Rows, list[int], Number]:
        """Gauss–Jordan on the first `width` columns: the rows, pivot columns and determinant."""
        rows, pivots, determinant = [list(row) for row in rows], list[int](), Fraction(1)
        for column in range(width):
            top = len(pivots)
            found = next((r for r in range(top, len(rows)) if sign(rows[r][column])), None)
            if found is None:
                determinant = Fraction(0)
                continue
            rows[top], rows[found] = rows[found], rows[top]
            pivot = rows[top][column]
            determinant = self.multiply(determinant, pivot if found == top else -pivot)
            rows[top] = [self.divide(x, pivot) for x in rows[top]]
            for r, row in enumerate(rows):
                if r != top and row[column] != 0:
                    pairs = zip(row, rows[top], strict=True)
                    rows[r] = [self.add(x, self.multiply(-row[column], y)) for x, y in pairs]
            pivots.append(column)
        return rows, pivots, determinant

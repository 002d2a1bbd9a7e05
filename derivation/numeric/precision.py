"""Find the entries that rounding has spoiled, and compute those again with more digits.

No set of rules makes every formula stable, so each result comes with a bound on its error.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from math import inf, nan
from typing import Any

import mpmath
import sympy as sp
from sympy import Basic, Expr, S

from ..expressions import walk
from .code import Assignments, Size, program
from .forms import Clipped, Indicator, Weighted, slope

RELATIVE, ABSOLUTE = 1e-7, 1e-10
_ROUNDING, _FEW_ROWS, _MAX_BITS = 2.0**-52, 4096, 12_000
_EXACT = {
    "Sigmoid": lambda u: 1 / (1 + mpmath.exp(-u)),
    "LogAddExp": lambda a, b: max(a, b) + mpmath.log1p(mpmath.exp(-abs(a - b))),
    "LogGamma": mpmath.loggamma,
    "Expm1": mpmath.expm1,
    "Odds": lambda u: 1 / mpmath.expm1(-u),
    "LogComplement": lambda u: (
        mpmath.log1p(-mpmath.exp(u)) if u < -1 else mpmath.log(-mpmath.expm1(u))
    ),
    "LogNormalTail": lambda u: (
        mpmath.log(mpmath.erfc(-u) / 2) if u < 0 else mpmath.log1p(-mpmath.erfc(u) / 2)
    ),
    "Weighted": lambda u, weight: u if weight else 1,
    "Indicator": int,
    "Clipped": lambda value, limit: max(-limit, min(value, limit)),
}


def _sensitivity(operation: Expr, part: Expr) -> Expr:
    """Where SymPy knows no derivative, the function is taken to move as an exponential does."""
    found = slope(operation, part)
    return operation if found.has(sp.Derivative) else found


class _Bounds:
    """First-order running error analysis. An error is counted in units of the last place of 1."""

    def __init__(self) -> None:
        self.lines: Assignments = []
        self.seen: dict[Basic, tuple[Basic, Expr]] = {}

    def _named(self, expr: Expr) -> Expr:
        self.lines.append((sp.Symbol(f"_e{len(self.lines)}", real=True), expr))
        return self.lines[-1][0]

    def of(self, node: Basic) -> tuple[Basic, Expr]:
        """A stand-in for the node's value, and one for its error."""
        if node.is_Symbol or node.is_number or not isinstance(node, Expr):
            return node, S.Zero
        if node not in self.seen:
            value, error = self._step(node)
            self.seen[node] = value, self._named(error)
        return self.seen[node]

    def _step(self, node: Expr) -> tuple[Expr, Expr]:
        if isinstance(node, sp.Piecewise):
            cases = [(*self.of(case), when) for case, when in node.args]
            value, error = (sp.Piecewise(*((c[k], c[2]) for c in cases)) for k in (0, 1))
            return self._named(value), error
        parts, errors = zip(*map(self.of, node.args), strict=True)
        value, size = self._named(operation := node.func(*parts)), Size
        if isinstance(node, Indicator | Clipped | Weighted | sp.Max | sp.Min | sp.Abs):
            return value, sp.Add(*errors)
        if node.is_Add:
            return value, sp.Add(*errors, *(map(size, parts) if parts[2:] else [size(value)]))
        carried = (
            size(_sensitivity(operation, part).xreplace({operation: value})) * error
            for part, error in dict(zip(parts, errors, strict=True)).items()
            if error != 0
        )
        return value, sp.Add(size(value), *carried)


class Precision:
    def __init__(
        self, outputs: Sequence[Expr], symbols: Sequence[sp.Symbol], domain: Sequence[Basic]
    ) -> None:
        self.outputs, self.symbols, self.domain = outputs, symbols, domain

    @cached_property
    def _errors(self) -> Any:
        bounds = _Bounds()
        errors = [bounds.of(output)[1] for output in self.outputs]
        return program("errors", self.symbols, errors, bounds.lines).run()

    @cached_property
    def _divisors(self) -> Any:
        """Rounding does most harm where one of these is near 0, which no corner need show."""
        powers = (node for node in walk(*self.outputs) if node.is_Pow and node.exp.is_negative)
        found = {power.base for power in powers if not power.base.is_positive}
        return program("divisors", self.symbols, sorted(found, key=str), []).run()

    @cached_property
    def _exact(self) -> Any:
        return sp.lambdify(self.symbols, list(self.outputs), [_EXACT, "mpmath"], docstring_limit=0)

    @cached_property
    def _is_allowed(self) -> Any:
        """The closure of the domain. Outside it there is nothing to compute again."""
        bounds = [c.weak for c in self.domain if isinstance(c, sp.Gt | sp.Lt | sp.Ge | sp.Le)]
        own = [c for c in bounds if c.free_symbols <= set(self.symbols)]
        own += [sp.Ge(s, 0, evaluate=False) for s in self.symbols if s.is_nonnegative]
        return program("allowed", self.symbols, own, []).run()

    def mend(self, results: list[Any], arrays: Sequence[Any]) -> None:
        import numpy

        if results[0].size > _FEW_ROWS and self._is_safe_throughout(results, arrays):
            return
        spoiled: Any = False
        for result, error in zip(results, self._errors(*arrays), strict=True):
            spoiled = (
                spoiled
                | ~(error * _ROUNDING - RELATIVE * abs(result) <= ABSOLUTE)
                | numpy.isinf(result)
            )
        if not spoiled.any():
            return
        for allowed in (*map(numpy.isfinite, arrays), *self._is_allowed(*arrays)):
            spoiled = spoiled & allowed
        rows = numpy.stack([a[spoiled] for a in numpy.broadcast_arrays(spoiled, *arrays)[1:]], -1)
        distinct, places = numpy.unique(rows, axis=0, return_inverse=True)
        again = numpy.array([self._again(row) for row in distinct.tolist()]).reshape(
            -1, len(results)
        )
        for result, column in zip(results, again[places].T, strict=True):
            result[spoiled] = numpy.where(numpy.isnan(column), result[spoiled], column)

    def _is_safe_throughout(self, results: list[Any], arrays: Sequence[Any]) -> bool:
        """Judged at the corners of the box that holds the inputs, on a sample of its rows, and at
        the row where each divisor is least."""
        import numpy

        ends = [numpy.unique([a.min(), a.max()]) for a in arrays]
        shape, size = results[0].shape, results[0].size
        least = (numpy.broadcast_to(abs(x), shape).argmin() for x in self._divisors(*arrays))
        chosen = [*range(0, size, size // 256), *map(int, least)]
        sample = [numpy.broadcast_to(a, shape).flat[chosen] for a in arrays]
        grids = numpy.meshgrid(*ends)
        points = [numpy.append(grid, rows) for grid, rows in zip(grids, sample, strict=True)]
        small = all(numpy.max(error) * _ROUNDING <= ABSOLUTE for error in self._errors(*points))
        return small and all(numpy.isfinite(result.sum()) for result in results)

    def _again(self, row: list[float]) -> list[float]:
        """With more and more digits, until they change nothing. exp(−x) takes 1.5 x bits."""
        bits, last = 128 + int(1.5 * min(max(map(abs, row)), 900)), None
        while bits < _MAX_BITS:
            found = [nan] * len(self.outputs)
            with (
                mpmath.workprec(bits),
                suppress(ArithmeticError, TypeError, ValueError, MemoryError),
            ):
                found = list(map(float, self._exact(*map(mpmath.mpf, row))))
            if last and all(
                a == b or a != a and b != b or abs(a - b) <= 1e-12 * abs(a) < inf
                for a, b in zip(found, last, strict=True)
            ):
                return found
            bits, last = bits * 3 // 2, found
        return [nan] * len(self.outputs)

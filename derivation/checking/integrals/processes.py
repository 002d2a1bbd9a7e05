"""One integral or series: that it converges, and to what."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

import sympy as sp
from sympy import Expr, S
from sympy.concrete.expr_with_limits import ExprWithLimits
from sympy.core.function import AppliedUndef

from ...expressions import (
    NONNEGATIVE,
    NONPOSITIVE,
    POSITIVE,
    Chance,
    InputError,
    OutOfScope,
    evaluated,
    head_of,
    is_matrix,
    mentions,
    plus,
    raw,
    substitute,
    times,
    unknowns,
    walk,
)
from ...text import source
from ..hypotheses import is_infinite_process
from ..judge import Premises
from ..verdict import Verdict
from .convergence import Region, diverges, require_convergent_integral, require_convergent_series
from .kinks import kinks
from .quadrature import TOLERANCE, Values, estimates, put_in, quadrature, trial_values
from .values import integral_value, series_value


@dataclass(frozen=True)
class Process:
    node: Expr
    # The term as the author wrote it, and as SymPy holds it. Both are in the region's variable.
    written: Expr
    term: Expr
    region: Region
    premises: Premises

    @staticmethod
    def of(node: Expr, premises: Premises) -> Process:
        old, *ends = node.limits[0]
        if len(ends) != 2 or not isinstance(old, sp.Symbol):
            raise OutOfScope("an integral needs both its ends")
        if (
            is_matrix(node)
            or any(map(is_matrix, unknowns(node)))
            or Chance.of(premises.given).varies(node)
        ):
            raise OutOfScope(
                "there is no rule for an integral or a series of matrices or of chance"
            )
        if any(
            old in inner.bound_symbols for inner in node.function.atoms(ExprWithLimits, sp.Subs)
        ):
            raise InputError(f"The variable {old} is bound twice. Give the inner one its own name.")
        # The variable is bound, so its own assumptions say nothing: only the range does.
        variable = sp.Dummy(old.name, **{"integer" if isinstance(node, sp.Sum) else "real": True})
        region = Region(variable, *map(evaluated, ends))
        for end in (end for end in ends if not evaluated(end).is_infinite):
            _require(premises.check(end, evaluated(end)), "an end of its range has no value")
        written = substitute(node.function, {old: variable})
        for inner in filter(
            is_infinite_process,
            list(walk(written, parts=lambda n: () if is_infinite_process(n) else n.args)),
        ):
            nested = Process.of(inner, premises.also(*region.conditions(isinstance(node, sp.Sum))))
            nested.require_convergence()
            written = substitute(written, {inner: nested.value()})
        term = sp.expand_log(evaluated(written).replace(sp.Derivative, sp.diff))
        return Process(node, written, term, region, premises)

    @property
    def is_series(self) -> bool:
        return isinstance(self.node, sp.Sum)

    def _assumed(self) -> Iterator[tuple[Expr, Process, Expr]]:
        """Each condition ∫g = v such that this term is c·g, as c, that integral and v."""
        for said in self.premises.given:
            if (
                type(said) is sp.Eq
                and type(said.lhs) is type(self.node)
                and len(said.lhs.limits) == 1
            ):
                other = Process.of(said.lhs, self.premises)
                own = self.term.xreplace({self.region.variable: other.region.variable})
                ratio = sp.cancel(own / other.term)
                if not ratio.has(other.region.variable) and self.combines(
                    [(S.One, self), (-ratio, other)]
                ):
                    yield ratio, other, said.rhs

    def is_assumed(self) -> bool:
        return self.stated_value() is not None

    def stated_value(self) -> Expr | None:
        return next((times(ratio, value) for ratio, _, value in self._assumed()), None)

    def combines(self, parts: Sequence[tuple[Expr, Process]]) -> bool:
        """Whether these multiples of terms add up to 0 throughout. A series may be shifted."""
        x, low, high = self.region.variable, self.region.low, self.region.high
        terms = []
        for weight, other in parts:
            shift = other.region.low - low if self.is_series and not low.is_infinite else S.Zero
            ends = (other.region.low - shift, low), (other.region.high - shift, high)
            if other.is_series != self.is_series or any(a != b for a, b in ends):
                return False
            terms.append(
                times(weight, substitute(other.written, {other.region.variable: x + shift}))
            )
        ordered = (
            self.is_series
            or high is sp.oo
            or low is -sp.oo
            or self.premises.holds(low, NONPOSITIVE, high)
        )
        inside = self.premises.also(*(self.region.conditions(self.is_series) if ordered else ()))
        return bool(inside.check(plus(*terms), 0))

    def require_convergence(self) -> None:
        if not self.is_assumed():
            (self._require_series if self.is_series else self._require_integral)()

    def _require_series(self) -> None:
        region, premises = self.region, self.premises
        ends = [end for end in (region.low, region.high) if not end.is_infinite]
        if not all(end.is_integer for end in ends) or sp.oo in (region.low, -region.high):
            raise OutOfScope("its range must run upward between whole numbers")
        if len(ends) == 2:
            _require(
                premises.holds(region.high + 1, NONNEGATIVE, region.low), "its range is reversed"
            )
        inside = premises.also(*region.conditions(closed=True))
        _require(inside.check(self.written, self.term), "a term has no value")
        require_convergent_series(self.term, region, premises)

    def _require_integral(self) -> None:
        x, low, high, premises = (
            self.region.variable,
            self.region.low,
            self.region.high,
            self.premises,
        )
        if low == high:
            raise OutOfScope("its range is empty")
        if low.is_infinite or high.is_infinite:
            orders = [(premises, *((high, low) if sp.oo in (low, -high) else (low, high)))]
        else:
            pairs = (
                (a, b)
                for a, b in ((low, high), (high, low))
                if not premises.holds(a, NONNEGATIVE, b)
            )
            orders = [(premises.also(sp.Lt(a, b, evaluate=False)), a, b) for a, b in pairs]
        points = [kink for kink in kinks(self.term) if kink.has(x) and kink.diff(x).is_nonzero]
        off_kinks = [sp.Ne(kink, 0, evaluate=False) for kink in points]
        for known, start, end in orders:
            part = Region(x, start, end)
            inside = known.also(*part.conditions(closed=False), *off_kinks)
            _require(inside.check(self.written, self.term), "the integrand has no value")
            require_convergent_integral(self.term, part, known)

    def diverges_at(self, values: Values) -> bool:
        ends = (put_in(end, values) for end in (self.region.low, self.region.high))
        term = put_in(self.term, values)
        numeric = term.free_symbols <= {self.region.variable} and not term.has(sp.zoo, sp.nan, sp.I)
        return numeric and diverges(term, Region(self.region.variable, *ends), self.is_series)

    def value(self) -> Expr:
        """A formula for it, which quadrature bears out at a few choices of the parameters."""
        if (stated := self.stated_value()) is not None:
            return stated
        free = sorted(self.term.free_symbols - {self.region.variable}, key=str)
        known = {symbol: self._as_known(symbol) for symbol in free if symbol.is_Symbol}
        links = (sp.Eq(new, old, evaluate=False) for old, new in known.items() if new != old)
        find = series_value if self.is_series else integral_value
        found = find(self.term.xreplace(known), self.region, self.premises.also(*links))
        found = found.xreplace({new: old for old, new in known.items()})
        trials = trial_values(self.node, self.premises)
        if not trials or not all(self.is_borne_out(found, values) for values in trials):
            raise OutOfScope(f"quadrature does not bear out SymPy's value, {source(found)}")
        return found

    def _as_known(self, symbol: sp.Symbol) -> sp.Symbol:
        """SymPy's `integrate` reads only a symbol's own assumptions, and takes it for complex."""
        if symbol.is_positive or symbol.is_integer:
            return symbol
        if mentions(sp.Tuple(*self.premises.given), symbol) and self.premises.holds(
            symbol, POSITIVE
        ):
            return sp.Dummy(symbol.name, positive=True)
        return symbol if symbol.is_real else sp.Dummy(symbol.name, real=True)

    @property
    def _plain(self) -> Expr:
        limits = sp.Tuple(self.region.variable, self.region.low, self.region.high)
        return raw(type(self.node), self.term, limits)

    def is_borne_out(self, formula: Expr, values: Values) -> bool:
        if missing := set(unknowns(self.node)) - {head_of(name) for name in values}:
            others = trial_values(sp.Tuple(*missing), self.premises)
            values = {**(others or [{}])[0], **values}
        with suppress(TypeError, ArithmeticError, ValueError):
            expected = complex(put_in(formula, values))
            gaps = (abs(found.value - expected) for found in estimates(self._plain, values))
            return any(gap <= TOLERANCE * max(1, abs(expected)) for gap in gaps)
        return False

    def measured(self, values: Values) -> Expr | None:
        """Its value as a number, if the term is one whose features quadrature does not miss."""
        numbers = put_in(self.term, values).atoms(sp.Rational)
        if self.term.has(sp.sin, sp.cos, AppliedUndef) or any(
            max(abs(x), x.q) > 1000 for x in numbers
        ):
            return None
        found = quadrature(self._plain, values)
        is_sure = found.error < TOLERANCE and not found.value.imag
        return sp.Float(found.value.real, 20) if is_sure else None


def _require(verdict: Verdict, problem: str) -> None:
    if not verdict:
        found = verdict.counterexample
        pairs = found.values.items() if found else ()
        at = ", ".join(f"{getattr(name, 'name', name)} = {value}" for name, value in pairs)
        raise OutOfScope(f"{problem} at {at}" if at else f"it may be that {problem}")

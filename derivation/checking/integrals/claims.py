"""The claim that an integral or a series has a value."""

from collections.abc import Mapping
from dataclasses import replace

import mpmath
import sympy as sp
from sympy import Expr, S
from sympy.concrete.expr_with_limits import ExprWithLimits

from ...expressions import (
    NONNEGATIVE,
    POSITIVE,
    ZERO,
    Comparison,
    InputError,
    OutOfScope,
    Shorthand,
    evaluated,
    evaluating,
    mentions,
    substitute,
)
from ...text import source
from ..judge import Premises, decided
from ..refuting import Counterexample
from ..verdict import Verdict
from .convergence import Region, require_convergent_integral, require_convergent_series
from .kinks import kinks
from .quadrature import TOLERANCE, put_in, quadrature, trial_values
from .values import integral_value, series_value


@evaluating
def integral_equals(node: Expr, value: Expr, premises: Premises) -> Verdict:
    """It converges for all values that the premises allow, and to `value`."""
    claim, inner = Comparison(node, value, ZERO), node
    while isinstance(inner, Shorthand):
        inner = inner.meaning
    if not isinstance(inner, sp.Integral | sp.Sum) or list(map(len, inner.limits)) != [3]:
        raise InputError(f"{source(node)} is not a single integral or series, with both its ends.")
    if not isinstance(inner.limits[0][0], sp.Symbol):
        raise InputError(f"The variable of {source(node)} must be a symbol.")
    if isinstance(inner, sp.Sum) and (direct := premises.check(node, value)).status != "undecided":
        return direct

    return replace(decided(claim, lambda: _judge(claim, inner, premises)), leftover=None)


def _judge(claim: Comparison, node: Expr, premises: Premises) -> Verdict:
    old, *ends = node.limits[0]
    discrete = isinstance(node, sp.Sum)
    # The variable is bound, so its own assumptions say nothing: only the range does.
    variable = sp.Dummy(old.name, **{"integer" if discrete else "real": True})
    written = _renamed(node.function, old, variable)
    region = Region(variable, *map(evaluated, ends))
    term = sp.expand_log(evaluated(written).replace(sp.Derivative, sp.diff))
    for end in (end for end in ends if not evaluated(end).is_infinite):
        _require(premises.check(end, evaluated(end)), "an end of its range has no value")
    if discrete:
        _require_series(written, term, region, premises)
    else:
        _require_integral(written, term, region, premises)
    reals = {s: _as_known(s, premises) for s in term.free_symbols - {variable} if s.is_Symbol}
    known = premises.also(
        *(sp.Eq(new, old, evaluate=False) for old, new in reals.items() if new != old)
    )
    found = (series_value if discrete else integral_value)(term.xreplace(reals), region, known)
    found = found.xreplace({new: old for old, new in reals.items()})
    return _compare(claim, node.func(term, (variable, region.low, region.high)), found, premises)


def _renamed(term: Expr, old: sp.Symbol, new: sp.Symbol) -> Expr:
    if any(old in node.bound_symbols for node in term.atoms(ExprWithLimits, sp.Subs)):
        raise InputError(f"The variable {old} is bound twice. Give the inner one its own name.")
    return substitute(term, {old: new})


def _as_known(symbol: sp.Symbol, premises: Premises) -> sp.Symbol:
    """SymPy's `integrate` reads only a symbol's own assumptions, and takes it for complex."""
    if symbol.is_positive or symbol.is_integer:
        return symbol
    if mentions(sp.Tuple(*premises.given), symbol) and premises.holds(symbol, POSITIVE):
        return sp.Dummy(symbol.name, positive=True)
    return symbol if symbol.is_real else sp.Dummy(symbol.name, real=True)


def _require(verdict: Verdict, problem: str) -> None:
    if not verdict:
        found = verdict.counterexample
        pairs = found.values.items() if found else ()
        at = ", ".join(f"{getattr(name, 'name', name)} = {value}" for name, value in pairs)
        raise OutOfScope(f"{problem} at {at}" if at else f"it may be that {problem}")


def _require_series(written: Expr, term: Expr, region: Region, premises: Premises) -> None:
    ends = [end for end in (region.low, region.high) if not end.is_infinite]
    if not all(end.is_integer for end in ends) or sp.oo in (region.low, -region.high):
        raise OutOfScope("its range must run upward between whole numbers")
    if len(ends) == 2:
        _require(premises.holds(region.high + 1, NONNEGATIVE, region.low), "its range is reversed")
    inside = premises.also(*region.conditions(closed=True))
    _require(inside.check(written, term), "a term has no value")
    require_convergent_series(term, region, premises)


def _require_integral(written: Expr, term: Expr, region: Region, premises: Premises) -> None:
    x, low, high = region.variable, region.low, region.high
    if low == high:
        raise OutOfScope("its range is empty")
    if low.is_infinite or high.is_infinite:
        orders = [(premises, *((high, low) if sp.oo in (low, -high) else (low, high)))]
    else:
        pairs = (
            (a, b) for a, b in ((low, high), (high, low)) if not premises.holds(a, NONNEGATIVE, b)
        )
        orders = [(premises.also(sp.Lt(a, b, evaluate=False)), a, b) for a, b in pairs]
    off_kinks = [sp.Ne(kink, 0, evaluate=False) for kink in kinks(term) if kink.has(x)]
    for known, start, end in orders:
        part = Region(x, start, end)
        inside = known.also(*part.conditions(closed=False))
        if not inside.check(written, term):
            if not all(kink.lhs.diff(x).is_nonzero for kink in off_kinks):
                off_kinks = []
            _require(inside.also(*off_kinks).check(written, term), "the integrand has no value")
        require_convergent_integral(term, part, known)


def _compare(claim: Comparison, node: Expr, found: Expr, premises: Premises) -> Verdict:
    """`found` stands in for the author's integral only where quadrature bears it out."""
    verdict = premises.check(found, claim.right)
    trials = trial_values(sp.Tuple(node, claim.right), premises)
    if not trials:
        raise OutOfScope("no values were found at which all of `given` holds")
    if (example := verdict.counterexample) and example.left is not None:
        values: Mapping[Expr, Expr] = {**trials[0], **example.values}
        allowed = all(put_in(condition, values) is S.true for condition in premises.given)
        if allowed and _agree(quadrature(node, values), put_in(found, values)):
            return Verdict("refuted", claim, example, missing=verdict.missing)
    for values in trials:
        measured = quadrature(node, values)
        formula, stated = (put_in(side, values) for side in (found, claim.right))
        if not _agree(measured, formula):
            raise OutOfScope(f"quadrature does not bear out SymPy's value, {source(found)}")
        if not verdict and stated.is_real and not _agree(measured, stated):
            return Verdict(
                "refuted", claim, Counterexample(dict(values), formula.n(6), stated.n(6))
            )
    if verdict:
        return Verdict("proved", claim)
    return Verdict(
        "undecided", claim, note=f"SymPy's value, {source(found)}, is not shown to equal it"
    )


def _agree(measured: mpmath.mpf, value: Expr) -> bool:
    try:
        expected = complex(value)
    except TypeError:
        return False
    return bool(abs(measured - expected) <= TOLERANCE * max(1, abs(expected)))

"""The values that an observation can take, and the total probability over them."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

import mpmath
import sympy as sp
from sympy import Basic, Expr, S

from ..checking import TOLERANCE, Premises, Process, Verdict, estimates, trial_values
from ..expressions import InputError, evaluated, exact, mentions, raw, substitute

MAX_LISTED = 1000


class DensityError(InputError):
    """The expression is not a density from which a loss follows. The message says why."""

    def __init__(self, problem: str, verdict: Verdict | None = None) -> None:
        """`verdict` is that on the density's being positive."""
        evidence = "" if verdict is None else f" That it is positive is {verdict}"
        super().__init__(problem + evidence)
        self.problem, self.verdict = problem, verdict


@dataclass(frozen=True)
class Support:
    """The reals between `low` and `high`, or the integers from one to the other."""

    y: sp.Symbol
    low: Expr
    high: Expr
    discrete: bool

    @property
    def conditions(self) -> tuple[Basic, ...]:
        """What `y` satisfies beyond its own assumptions. An end of an interval has no mass."""
        above, below = (sp.Ge, sp.Le) if self.discrete else (sp.Gt, sp.Lt)
        bounds = [(above, self.low), (below, self.high)]
        found = (relation(self.y, end) for relation, end in bounds if not end.is_infinite)
        return tuple(condition for condition in found if condition is not S.true)

    def mass(self, density: Expr) -> Expr:
        limits = sp.Tuple(self.y, self.low, self.high)
        return raw(sp.Sum if self.discrete else sp.Integral, density, limits)

    def __str__(self) -> str:
        return f"the {'integers' if self.discrete else 'reals'} from {self.low} to {self.high}"


def _moving(prediction: Basic) -> DensityError:
    return DensityError(
        f"The support moves with the prediction {prediction}, as for uniform or Pareto noise. The "
        "likelihood is then 0 for some predictions, so it gives a constraint and not a loss."
    )


def _stated(y: sp.Symbol, support: object) -> tuple[Expr, Expr, bool]:
    if isinstance(support, tuple) and len(support) == 2:
        return exact(support[0]), exact(support[1]), bool(y.is_integer)
    if isinstance(support, range):
        support = sp.Range(support.start, support.stop, support.step)
    if isinstance(support, set | list):
        if len(support) > MAX_LISTED:
            raise DensityError(
                f"A support of more than {MAX_LISTED} values must be given as a range."
            )
        support = sp.FiniteSet(*support)
    region = exact(support)
    if isinstance(region, sp.Interval):
        if y.is_integer:
            low = sp.floor(region.start) + 1 if region.left_open else sp.ceiling(region.start)
            return (
                low,
                sp.ceiling(region.end) - 1 if region.right_open else sp.floor(region.end),
                True,
            )
        return region.start, region.end, False
    if isinstance(region, sp.Range) and region.step == 1:
        return region.start, region.stop - 1, True
    if region in (S.Naturals, S.Naturals0, S.Integers):
        return region.inf, sp.oo, True
    whole = isinstance(region, sp.FiniteSet) and all(value.is_Integer for value in region)
    if whole and len(region) == region.sup - region.inf + 1:
        return region.inf, region.sup, True
    raise DensityError(
        f"The support {support} must be an interval or a run of consecutive integers."
    )


def _cut_off(factor: Expr) -> tuple[Expr, Basic] | None:
    """For a factor that is 0 outside some region: its value inside, and the region."""
    if isinstance(factor, sp.Heaviside):
        return S.One, factor.args[0] > 0
    if isinstance(factor, sp.Piecewise) and len(factor.args) == 2:
        (first, condition), (second, _) = factor.args
        if 0 in (first, second):
            return (first, condition) if second == 0 else (second, ~condition)
    return None


def _solved(region: Basic, y: sp.Symbol) -> sp.Set:
    """The values of `y` that satisfy one inequality."""
    if isinstance(region, sp.Gt | sp.Ge | sp.Lt | sp.Le) and region.free_symbols != {y}:
        if region.gts == y and not region.lts.has(y):
            return sp.Interval(region.lts, sp.oo, isinstance(region, sp.Gt | sp.Lt))
        if region.lts == y and not region.gts.has(y):
            return sp.Interval(-sp.oo, region.gts, right_open=isinstance(region, sp.Gt | sp.Lt))
    if region.free_symbols != {y}:
        raise DensityError(f"The range {region} cannot be read. State it with support=.")
    return region.subs(y, sp.Dummy(real=True)).as_set()


def find_support(
    density: Expr,
    y: sp.Symbol,
    predictions: Sequence[sp.Symbol],
    stated: object,
    given: Sequence[Basic],
) -> tuple[Expr, Support]:
    """The density where it is not zero, and that region."""
    step = 1 if y.is_integer else 0
    low = S(step) if y.is_positive else S.Zero if y.is_nonnegative else -sp.oo
    high = S(-step) if y.is_negative else S.Zero if y.is_nonpositive else sp.oo
    low, high, discrete = (low, high, bool(step)) if stated is None else _stated(y, stated)
    if (y.is_nonnegative and low.is_extended_negative) or (
        y.is_nonpositive and high.is_extended_positive
    ):
        raise DensityError(
            f"The support reaches from {low} to {high}, further than the assumptions of {y} allow. "
            f"Declare {y} with real=True, or state a narrower support."
        )
    regions = [condition for condition in given if mentions(condition, y)]
    for factor in sp.Mul.make_args(density):
        if (cut := _cut_off(factor)) and mentions(cut[1], y):
            density = substitute(density, {factor: cut[0]})
            regions.append(cut[1])
    if moving := [p for p in predictions if mentions(sp.Tuple(low, high, *regions), p)]:
        raise _moving(moving[0])
    for part in (part for region in regions for part in sp.And.make_args(evaluated(region))):
        if part is not S.true:
            start, end, _ = _stated(y, _solved(part, y))
            low, high = sp.Max(low, start), sp.Min(high, end)
    return density, Support(y, low, high, discrete)


def has_unit_mass(density: Expr, support: Support, given: Sequence[Basic]) -> bool:
    """Whether numbers confirm it at a few parameter values. Raises only if they surely deny it."""
    mass, confirmed = support.mass(evaluated(density)), []
    for values in trial_values(mass, Premises(tuple(given))):
        for found, error in estimates(mass, values):
            if error < inf and abs(found - 1) <= TOLERANCE:
                break
        confirmed.append(error < inf and abs(found - 1) <= TOLERANCE)
        if not confirmed[-1] and Process.of(mass, Premises()).diverges_at(values):
            found, error = inf, 0
        if abs(found - 1) > TOLERANCE + 1000 * error:
            at = ", ".join(f"{symbol} = {value}" for symbol, value in values.items())
            raise DensityError(
                f"The mass of {density} over {support} is {mpmath.nstr(found, 8)} at {at}, not 1. "
                "Correct its constant, or state its range. "
                "(In Python, use support=. sympy.stats.density can drop the range silently.)"
            )
    return bool(confirmed) and all(confirmed)

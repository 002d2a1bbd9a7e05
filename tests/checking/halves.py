"""Each half of the checker by itself, since in `check` one can hide a fault of the other."""

from sympy import Rel, S, sympify

from derivation.checking.hypotheses import comparisons, hypotheses
from derivation.checking.proving import Attempt
from derivation.checking.refuting.search import Counterexample, Search
from derivation.expressions import ZERO, Comparison, OutOfScope, conditions


def _problem(lhs, rhs=True, given=()) -> tuple[Comparison, tuple[Comparison, ...]]:
    if isinstance(lhs, Rel):
        claim = next(comparisons(lhs))
    elif lhs is S.false:
        claim = Comparison(S.Zero, S.One, ZERO)
    else:
        claim = Comparison(sympify(lhs), sympify(rhs), ZERO)
    return claim, hypotheses(conditions(given), claim)


def proves(*step) -> bool:
    try:
        return Attempt(*_problem(*step)).succeeds()
    except OutOfScope:
        return False


def counterexample(*step, points: int = 20) -> Counterexample | None:
    return Search(*_problem(*step)).run(range(points))

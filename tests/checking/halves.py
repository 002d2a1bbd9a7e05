"""Each half of the checker by itself, since in `check` one can hide a fault of the other."""

from sympy import Rel, S, sympify

from derivation.checking import Counterexample
from derivation.checking.errors import OutOfScope
from derivation.checking.inputs import comparisons, conditions, hypotheses
from derivation.checking.language import ZERO, Comparison
from derivation.checking.proving import Attempt
from derivation.checking.refuting import Search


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

"""Sets of signs, in which both halves of the checker state what they know."""

from dataclasses import dataclass

from sympy import Basic, Expr, Q
from sympy.core.relational import Relational

Signs = frozenset[int]
NEGATIVE, ZERO, POSITIVE = frozenset({-1}), frozenset({0}), frozenset({1})
NONPOSITIVE, NONZERO, NONNEGATIVE = NEGATIVE | ZERO, NEGATIVE | POSITIVE, ZERO | POSITIVE
ANY = NONZERO | ZERO
RELATIONS = {
    "==": ZERO,
    "!=": NONZERO,
    ">": POSITIVE,
    ">=": NONNEGATIVE,
    "<": NEGATIVE,
    "<=": NONPOSITIVE,
}
SIGN_PREDICATES = {
    Q.positive: POSITIVE,
    Q.negative: NEGATIVE,
    Q.nonnegative: NONNEGATIVE,
    Q.nonpositive: NONPOSITIVE,
    Q.nonzero: NONZERO,
    Q.zero: ZERO,
}


@dataclass(frozen=True)
class Comparison:
    """The statement that the sign of `left - right` is one of `signs`."""

    left: Expr
    right: Expr
    signs: Signs
    for_all: tuple[Basic, ...] = ()
    # `left` is a determinant, and every principal minor of its matrix has these signs too.
    definite: bool = False

    def relation(self) -> Relational:
        operator = next(key for key, signs in RELATIONS.items() if signs == self.signs)
        return Relational(self.left, self.right, operator, evaluate=False)


def declared_signs(variable: Expr) -> Signs:
    """The signs that a real variable's own assumptions leave open."""
    possible = (variable.is_negative, variable.is_zero, variable.is_positive)
    return frozenset(
        sign for sign, can in zip((-1, 0, 1), possible, strict=True) if can is not False
    )

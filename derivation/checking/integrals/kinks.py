"""Where an expression may have a corner or a jump."""

import sympy as sp
from sympy import Expr
from sympy.core.relational import Relational

from ...expressions import walk


def kinks(expr: Expr) -> list[Expr]:
    """Expressions that are zero wherever `expr` may have a corner or a jump."""
    found = []
    for node in walk(expr):
        if isinstance(node, sp.Abs | sp.sign | sp.Heaviside):
            found.append(node.args[0])
        elif isinstance(node, Relational | sp.Max | sp.Min):
            found += [node.args[0] - other for other in node.args[1:]]
    return found


def breaks(expr: Expr, variable: sp.Symbol) -> list[Expr]:
    """The places of the kinks that are linear in `variable`, on either side of any |·|."""
    found = []
    for kink in kinks(expr):
        for side in 1, -1:
            line = sp.expand(kink.replace(sp.Abs, lambda inner, side=side: side * inner))
            slope = line.coeff(variable)
            if slope != 0 and not (place := variable - line / slope).expand().has(variable):
                found.append(place.expand())
    return list(dict.fromkeys(found))

"""What moves when a variable does: by equations in the conditions, and by what a reader sees."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence

import sympy as sp
from sympy import Basic, Expr
from sympy.concrete.expr_with_limits import ExprWithLimits

from ..expressions import (
    ZERO,
    Comparison,
    OutOfScope,
    Shorthand,
    size_variables,
    subscripts,
    unknowns,
    walk,
)


def namesakes(moving: Collection[Basic], others: Iterable[Basic]) -> set[Basic]:
    """To a reader, a symbol θ₁ or θₖ is an entry of the array θ."""

    def alike(first: Basic, second: Basic) -> bool:
        arrays = [isinstance(x, sp.IndexedBase | sp.MatrixSymbol) for x in (first, second)]
        whole, part = (first, second) if arrays[0] else (second, first)
        entry = re.escape(whole.name) + r"(_?\{?[1-9]\d*\}?|_\{?[ijk]\}?)"
        return arrays[0] != arrays[1] and bool(re.fullmatch(entry, part.name))

    return {other for other in others if any(alike(other, own) for own in moving)}


def quantities(*roots: Basic) -> set[Basic]:
    """The unknowns, apart from sizes and subscripts."""
    return set(unknowns(*roots)) - size_variables(*roots) - subscripts(*roots)


def is_equation(part: Comparison) -> bool:
    return part.signs == ZERO or any(isinstance(n, sp.Eq | sp.Ne) for n in walk(part.left))


def _free_quantities(root: Basic) -> set[Basic]:
    return set(unknowns(root)) - subscripts(root)


def tied_to(moving: Collection[Basic], equations: Iterable[Comparison]) -> set[Basic]:
    """`moving`, and all that a run of equations links to it."""
    found, waiting = set(moving), [sp.Tuple(part.left, part.right) for part in equations]
    while linked := [both for both in waiting if found & _free_quantities(both)]:
        found.update(*map(quantities, linked))
        waiting = [both for both in waiting if both not in linked]
    return found


def _terms(expr: Expr) -> Iterator[Expr]:
    """The terms of a sum, each without its numeric factor."""
    if isinstance(expr, Shorthand):
        yield from _terms(expr.meaning)
    elif expr.is_Add:
        for term in expr.args:
            yield from _terms(term)
    elif expr.is_Mul and len(rest := [part for part in expr.args if unknowns(part)]) == 1:
        yield from _terms(rest[0])
    else:
        yield expr


def _solved_for(equation: Comparison) -> set[Basic]:
    """The unknowns that stand alone, as b in b = a² and a + b = 1; or both of a plane curve's."""
    both = unknowns(equation.left, equation.right)
    if len(both) == 2 and all(unknown.is_Symbol for unknown in both):
        return set(both)
    terms = (term for side in (equation.left, equation.right) for term in _terms(side))
    lone = (term.base if term.is_Indexed else term for term in terms)
    return {term for term in lone if isinstance(term, sp.Symbol | sp.IndexedBase | sp.MatrixSymbol)}


def refuse_hidden_dependence(claim: Comparison, equations: Sequence[Comparison]) -> None:
    """A derivative holds all else fixed. That misleads where b = a² says that b moves with a.

    So do a sum and an integral. An equation may still say at which point a derivative is taken:
    a = 0, or XᵀXθ = Xᵀy.
    """
    for node in walk(claim.left, claim.right):
        for variable in _moved_by(node):
            own, held = quantities(variable), set(unknowns(node.args[0]))
            ties = [equation for equation in equations if not own & set(equation.for_all)]
            elsewhere = [equation for equation in ties if equation.left != variable]
            suspects = (tied_to(own, elsewhere if own & held else ties) - own) & held
            if own & held:
                suspects &= set().union(*map(_solved_for, elsewhere))
            if isinstance(node, sp.Derivative):
                suspects |= namesakes(own, held)
            if suspects:
                name = min(map(str, suspects))
                raise OutOfScope(
                    f"the step moves {variable} and holds {name} fixed, yet {name} depends on it. "
                    f"Put in what {name} stands for, or define it: in LaTeX with :=, in Python "
                    "as a Named. For a point, use Subs"
                )


def _moved_by(node: Basic) -> Sequence[Basic]:
    if isinstance(node, sp.Derivative):
        return [variable for variable, _ in node.variable_count]
    return node.variables if isinstance(node, sp.Subs | ExprWithLimits) else ()

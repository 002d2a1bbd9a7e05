"""Turn what the user handed over into comparisons, or say why it cannot be read."""

from collections.abc import Iterable
from functools import cache

import sympy as sp
from sympy import Basic, Expr, S
from sympy.concrete.expr_with_limits import ExprWithLimits
from sympy.core.function import AppliedUndef
from sympy.logic.boolalg import Boolean

from .errors import InputError
from .language import VARIABLES, children, walk


def exact(value: object) -> Basic:
    """`value` as a SymPy object that holds no float."""
    if isinstance(value, str):
        raise InputError(
            f"{value!r} is a string, which cannot say what its symbols may be. "
            'Build an expression from symbols, such as a = symbols("a", real=True).'
        )
    try:
        expr = sp.sympify(value, strict=True)
    except sp.SympifyError:
        expr = None
    if not isinstance(expr, Basic):
        raise InputError(f"Expected a SymPy expression, but got a {type(value).__name__}.")
    for node in walk(expr):
        if isinstance(node, sp.Float):
            raise InputError(
                f"{float(node)!r} is a float, and rounding can hide a difference. "
                f'Write it exactly, as Rational("{float(node)!r}").'
            )
    return expr


def conditions(given: object) -> tuple[Boolean, ...]:
    """One condition, or several, as a tuple."""
    several = isinstance(given, Iterable) and not isinstance(given, str | sp.IndexedBase)
    found = []
    for item in given if several else [given]:  # type: ignore[attr-defined]
        if isinstance(item, bool):
            raise InputError(
                f"A condition in `given` is Python's {item}: == and != compare how two "
                "expressions are written. Use Eq(a, b) or Ne(a, b)."
            )
        condition = exact(item)
        if condition is S.false:
            raise InputError("A condition in `given` contradicts its symbols' assumptions.")
        if not isinstance(condition, Boolean) or isinstance(condition, Expr):
            raise InputError(f"{condition} in `given` is not a condition, such as a > 0.")
        if condition is not S.true:
            found.append(condition)
    return tuple(found)


def free_variables(root: Basic) -> frozenset[Basic]:
    """The free symbols. SymPy's own list counts y[i] as one, and overlooks a derivative's index."""

    @cache
    def free(node: Basic) -> frozenset[Basic]:
        if isinstance(node, VARIABLES):
            return frozenset([node])
        if isinstance(node, ExprWithLimits):
            found = free(node.function)
            for index, *bounds in node.limits:
                found = (found - {index}).union(*map(free, bounds))
            return found
        if isinstance(node, sp.Subs):
            return free(node.expr) - set(node.variables) | free(node.point)
        return frozenset().union(*map(free, children(node)))

    return free(root)


def refuse_ambiguity(*roots: Basic) -> None:
    """Refuse two symbols of one name, and an index that is both free and bound."""
    names: dict[str, Basic] = {}
    nodes = list(walk(*roots))
    labels = {node.label for node in nodes if isinstance(node, sp.IndexedBase)}
    for node in nodes:
        if isinstance(node, AppliedUndef):
            node, suffix = node.func, "()"
        elif isinstance(node, (*VARIABLES, sp.MatrixSymbol)) and not isinstance(node, sp.Dummy):
            suffix = "[]" * (node in labels)
        else:
            continue
        if (first := names.setdefault(node.name + suffix, node)) != node:
            raise InputError(
                f"Two different symbols have the name {node.name}: {sp.srepr(first)} and "
                f"{sp.srepr(node)}. Define it once and use that one, or rename the other."
            )
    for part in (*roots, *(node for node in nodes if isinstance(node, sp.Derivative))):
        sums = (node for node in walk(part) if isinstance(node, sp.Sum | sp.Product))
        bound = {limit[0] for node in sums for limit in node.limits}
        if bound and (both := bound & free_variables(part)):
            raise InputError(
                f"The index {min(map(str, both))} is both free and bound in {part}. "
                "Give the sum or product an index of its own."
            )

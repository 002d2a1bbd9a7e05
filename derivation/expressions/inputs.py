"""Turn what the user handed over into exact expressions, or say why it cannot be read."""

import operator
from collections.abc import Iterable

import sympy as sp
from sympy import Basic, Expr, Mul, S
from sympy.core.function import AppliedUndef
from sympy.logic.boolalg import Boolean

from .building import rebuilt
from .chance import from_sympy_stats
from .errors import InputError, PastLimit
from .shapes import is_matrix
from .walking import VARIABLES, bound_indices, free_variables, walk

MAX_NODES = 20_000
MAX_DEPTH = 150
MAX_BITS = 10_000


def exact(value: object) -> Basic:
    """`value` as a SymPy object that holds no float, and in which equal parts are the same."""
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
    refuse_past_limits(expr)
    return _admitted(expr)


def expression(value: object) -> Expr:
    """`exact(value)`, which must have a value: a number or a matrix, and no relation."""
    expr = exact(value)
    if not isinstance(expr, Expr) or isinstance(expr, sp.Lambda):
        raise InputError(f"{expr} is not an expression. Give one side at a time.")
    return expr


def refuse_past_limits(root: Basic) -> None:
    """Count the parts as they would be written out, however many of them are one object."""
    waiting = [(root, 0)]
    for _ in range(MAX_NODES):
        node, depth = waiting.pop()
        if depth > MAX_DEPTH:
            raise PastLimit(f"The expression is past the recursion limit of {MAX_DEPTH} levels.")
        if isinstance(node, sp.Rational) and max(abs(node.p), node.q).bit_length() > MAX_BITS:
            raise PastLimit(f"A number is past the limit of {MAX_BITS} bits.")
        waiting += [(arg, depth + 1) for arg in getattr(node, "args", ())]
        if not waiting:
            return
    raise PastLimit(f"The expression is past the limit of {MAX_NODES} parts.")


def _admitted(node: Basic) -> Basic:
    """This goes by identity, since SymPy's `==` confuses some nodes until they are replaced."""
    if isinstance(node, sp.Float):
        raise InputError(
            f"{float(node)!r} is a float, and rounding can hide a difference. "
            f'Write it exactly, as Rational("{float(node)!r}").'
        )
    if (
        str(type(node).__module__).startswith("sympy.stats")
        and (own := from_sympy_stats(node, _admitted)) is not None
    ):
        return own
    old = getattr(node, "args", ())
    new = list(map(_admitted, old))
    if type(node) is sp.Subs or any(map(operator.is_not, old, new, strict=True)):
        node = rebuilt(node, new)
    if isinstance(node, Mul):
        _refuse_reordered(node)
    return node


def _refuse_reordered(product: Expr) -> None:
    matrices = [factor for factor in product.args if is_matrix(factor)]
    if len(matrices) > 1 and (moved := [factor for factor in matrices if not factor.is_Matrix]):
        raise InputError(
            f"SymPy takes the matrix {moved[0]} for a number, so it may have changed the order of "
            f"{product}. Type the product inside `with as_written():`."
        )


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


def refuse_ambiguity(*roots: Basic) -> None:
    """Refuse two symbols of one name, and an index that is both free and bound."""
    names: dict[str, Basic] = {}
    nodes = list(walk(*roots))
    labels = {node.label for node in nodes if isinstance(node, sp.IndexedBase)}
    for node in nodes:
        if isinstance(node, AppliedUndef):
            node, suffix = node.func, "()"
        elif isinstance(node, (*VARIABLES, sp.MatrixSymbol)) and not isinstance(node, sp.Dummy):
            suffix = "[]" if node in labels else ""
        else:
            continue
        if (first := names.setdefault(node.name + suffix, node)) != node:
            raise InputError(
                f"Two different symbols have the name {node.name}: {sp.srepr(first)} and "
                f"{sp.srepr(node)}. Define it once and use that one, or rename the other."
            )
    for part in (*roots, *(node for node in nodes if isinstance(node, sp.Derivative))):
        if (bound := bound_indices(part)) and (both := free_variables(part).intersection(bound)):
            raise InputError(
                f"The index {min(map(str, both))} is both free and bound in {part}. "
                "Give the sum or product an index of its own."
            )

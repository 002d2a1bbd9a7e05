"""Read each printed line back, as a reader would. It must mean what was checked."""

from contextlib import suppress
from functools import lru_cache

import sympy as sp
from sympy import Basic, Expr
from sympy.core.relational import Relational

from ..checking import Premises, decide
from ..expressions import Entails, Iff, InputError, Singleton, evaluated, evaluating, raw
from ..text import breakable_latex, read_back, source
from .chain import Chain


def proofread(chain: Chain) -> None:
    """Raises `InputError` for the first line whose print could be taken for something else."""
    for part in chain.parts:
        for line in part.lines:
            for side in line.right, *(() if line.left is None else (line.left,)):
                if problem := misprint(side, part.premises):
                    raise InputError(f'In the step "{line.reason}", {problem}')


@lru_cache(maxsize=4096)
@evaluating
def misprint(expr: Basic, premises: Premises) -> str | None:
    if isinstance(expr, Singleton) or not isinstance(expr, Expr | Relational | Iff | Entails):
        # A set, or a statement in words or signs of its own: its operands are the formulas.
        return next(filter(None, (misprint(part, premises) for part in expr.args)), None)
    if not isinstance(expr, Expr) and not all(isinstance(s, Expr | Relational) for s in expr.args):
        return misprint(sp.Tuple(*expr.args), premises)
    printed = breakable_latex(expr)
    try:
        read = read_back(printed, [expr])
    except InputError as error:
        return f"{printed} cannot be read back. {error}"
    return None if _same(read, expr, premises) else f"{printed} reads back as {source(read)}."


def _tidied(expr: Expr) -> Expr:
    return evaluated(expr).replace(sp.loggamma, lambda x: sp.log(sp.gamma(x)))


def _same(read: Basic, meant: Basic, premises: Premises) -> bool:
    """By form if that will do, and else by the checker, on the smallest parts that differ."""
    if read == meant:
        return True
    are_values = isinstance(read, Expr) and isinstance(meant, Expr)
    if are_values and _tidied(read) == _tidied(meant):
        return True
    relations = {getattr(read, "rel_op", type(read)), getattr(meant, "rel_op", type(meant))}
    if len(relations) == 1 and len(read.args) == len(meant.args) > 0:
        pairs = zip(read.args, meant.args, strict=True)
        if all(_same(part, other, premises) for part, other in pairs):
            return True
    with suppress(InputError):
        if are_values:  # they must agree wherever what was meant has a value
            needed = decide(raw(sp.Eq, meant, meant), premises).missing
            return bool(decide(raw(sp.Eq, read, meant), premises.also(*needed)))
    return False

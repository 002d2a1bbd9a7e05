"""A comparison that holds integrals or series, as comparisons that hold none."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import sympy as sp
from sympy import Basic, Expr, S

from ...expressions import (
    ZERO,
    Comparison,
    Expectation,
    InputError,
    OutOfScope,
    Shorthand,
    add,
    evaluating,
    free_variables,
    negated,
    plus,
    raw,
    rebuilt,
    refuse_ambiguity,
    substitute,
    times,
    walk,
)
from ...text import source
from ..dependence import refuse_hidden_dependence
from ..hypotheses import is_infinite_process
from ..judge import Premises, decided, unless_ruled_out
from ..refuting import Counterexample
from ..verdict import Verdict
from .processes import Process
from .quadrature import TOLERANCE, put_in, trial_values


@evaluating
def integral_equals(node: Expr, value: Expr, premises: Premises) -> Verdict:
    """As `compare`, for one integral or series. A finite sum may get its formula from SymPy."""
    inner = node
    while isinstance(inner, Shorthand):
        inner = inner.meaning
    if not isinstance(inner, sp.Integral | sp.Sum) or {len(limit) for limit in inner.limits} != {3}:
        raise InputError(f"{source(node)} is not an integral or a series with both its ends.")
    return compare(Comparison(node, value, ZERO), premises, finite_sums=True)


def compare(claim: Comparison, premises: Premises, finite_sums: bool = False) -> Verdict:
    nodes = list(walk(claim.left, claim.right))
    if not any(map(is_infinite_process, nodes)):
        direct = premises.check(claim.relation())
        binomial = any(isinstance(n, sp.Sum) and n.has(sp.binomial, sp.factorial) for n in nodes)
        if direct.status != "undecided" or not (finite_sums or binomial):
            return direct
        verdict = decided(claim, lambda: _judge(claim, premises, lambda n: isinstance(n, sp.Sum)))
        return (
            direct
            if verdict.status == "undecided" and not finite_sums
            else replace(verdict, leftover=None)
        )
    refuse_ambiguity(claim.left, claim.right, *premises.given)
    verdict = decided(claim, lambda: _judge(claim, premises, is_infinite_process))
    return replace(unless_ruled_out(verdict, premises), leftover=None)


def _judge(claim: Comparison, premises: Premises, is_process: Callable[[Basic], bool]) -> Verdict:
    refuse_hidden_dependence(claim, premises.equations(claim))
    sides = sp.Tuple(*map(_unfolded, (claim.left, claim.right)))
    nodes = [
        node
        for node in walk(sides, parts=lambda n: () if is_process(n) else n.args)
        if is_process(node)
    ]
    if any(free_variables(node) - free_variables(sides) for node in nodes) or any(
        isinstance(n, sp.Derivative | sp.Subs | Expectation) and n.has(*nodes) for n in walk(sides)
    ):
        raise OutOfScope("there is no rule for an integral or a series under this operator")
    processes = [Process.of(node, premises) for node in nodes]
    try:
        for process in processes:
            process.require_convergence()
    except OutOfScope:
        if (found := _where_divergent(claim, sides, processes, premises)) is not None:
            return found
        raise
    if claim.signs == ZERO and _by_linearity(sides, processes, premises):
        return Verdict("proved", claim)
    try:
        values = {process.node: process.value() for process in processes}
    except OutOfScope:
        if (found := _by_quadrature(claim, sides, processes, premises)) is not None:
            return found
        raise
    verdict = premises.check(
        replace(
            claim, **dict(zip(("left", "right"), substitute(sides, values), strict=True))
        ).relation()
    )
    if verdict:
        return Verdict("proved", claim)
    if (case := verdict.counterexample) and all(
        p.is_borne_out(values[p.node], case.values) for p in processes
    ):
        return Verdict("refuted", claim, case, missing=verdict.missing)
    formulas = ", ".join(map(source, values.values()))
    undecided = Verdict(
        "undecided", claim, note=f"it is not shown to follow from the value {formulas}"
    )
    found = _by_quadrature(claim, sides, processes, premises)
    return undecided if found is None else found


def _unfolded(expr: Basic) -> Basic:
    """Without the shorthand that hides an integral, and with one sign for each variable."""
    if not any(isinstance(node, sp.Integral | sp.Sum) for node in walk(expr)):
        return expr
    if isinstance(expr, Shorthand):
        return _unfolded(expr.meaning)
    if isinstance(expr, sp.Integral | sp.Sum) and len(expr.limits) > 1:
        return raw(type(expr), _unfolded(raw(type(expr), *expr.args[:-1])), expr.limits[-1])
    return rebuilt(expr, list(map(_unfolded, expr.args)))


def _by_linearity(sides: sp.Tuple, processes: Sequence[Process], premises: Premises) -> bool:
    """Convergent integrals with equal integrands are equal, and a linear relation carries over."""
    standing: dict[Expr, Expr] = {}
    symbols: dict[Expr, Process] = {}
    for process in processes:
        equal = (
            symbol
            for symbol, other in symbols.items()
            if process.combines([(S.One, process), (S.NegativeOne, other)])
        )
        if (value := process.stated_value()) is None and (value := next(equal, None)) is None:
            symbols[value := sp.Dummy("I", real=True)] = process
        standing[process.node] = value
    left, right = substitute(sides, standing)
    if len(symbols) < len(processes) and premises.check(left, right):
        return True
    gap, zeros = add(left, negated(right)), dict.fromkeys(symbols, S.Zero)
    weights = [substitute(gap, {**zeros, symbol: S.One}) for symbol in symbols]
    if len(symbols) < 2 or not premises.check(
        gap, plus(*map(times, weights, symbols, strict=True))
    ):
        return False
    return processes[0].combines(list(zip(weights, symbols.values(), strict=True)))


def _where_divergent(
    claim: Comparison, sides: sp.Tuple, processes: Sequence[Process], premises: Premises
) -> Verdict | None:
    """Values at which one side is shown to diverge, and the other has a value."""
    if len(processes) != 1 or processes[0].is_assumed():
        return None
    (process,) = processes
    other = sides[1] if sides[0].has(process.node) else sides[0]
    for values in trial_values(sides, premises, count=16, whole_pool=True):
        stated = put_in(other, values)
        if stated.is_number and stated.is_real and process.diverges_at(values):
            left, right = (stated if side is other else None for side in sides)
            case = Counterexample(dict(values), left, right)
            return Verdict("refuted", claim, case, note="there it diverges")
    return None


def _by_quadrature(
    claim: Comparison, sides: sp.Tuple, processes: Sequence[Process], premises: Premises
) -> Verdict | None:
    """A plain difference between the sides, where quadrature agrees with itself."""
    for values in trial_values(sides, premises):
        measured = {process.node: process.measured(values) for process in processes}
        if None in measured.values():
            continue
        left, right = (put_in(side, values).n(15) for side in substitute(sides, measured))
        if not (left.is_Number and right.is_Number):
            continue
        is_plain = abs(left - right) > 1000 * TOLERANCE * (1 + abs(left))
        if is_plain and int(sp.sign(left - right)) not in claim.signs:
            return Verdict("refuted", claim, Counterexample(dict(values), left.n(6), right.n(6)))
    return None

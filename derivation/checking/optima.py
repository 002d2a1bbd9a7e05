"""Claims about an argmax or argmin: that two are the same set, and that a point lies in one."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import sympy as sp
from sympy import Basic, Expr, S

from ..expressions import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    POSITIVE,
    ZERO,
    Chance,
    Comparison,
    Dot,
    Expectation,
    FreeOf,
    InputError,
    Optimum,
    OutOfScope,
    Quantity,
    SquaredNorm,
    add,
    argmin,
    bound_indices,
    by_cases,
    declared_signs,
    evaluated,
    evaluating,
    is_matrix,
    mentions,
    negated,
    plus,
    shape,
    substitute,
    times,
    unknowns,
    walk,
)
from ..text import source
from .claims import decide
from .dependence import is_equation, namesakes, quantities, tied_to
from .hypotheses import is_readable
from .judge import Premises, decided
from .refuting import Search
from .verdict import Verdict


@evaluating
def log_keeps_optimum(optimum: Optimum, premises: Premises) -> Verdict:
    """log is increasing, so f and log f have the same optimum, if f > 0."""
    positive = Comparison(optimum.objective, S.Zero, POSITIVE).relation()
    return replace(premises.check(positive), also_checked=(positive,))


@evaluating
def same_optimum(
    old: Optimum, new: Optimum, scale: Expr, constant: Expr, premises: Premises
) -> Verdict:
    """old = scale · new + constant, where neither moves with the parameters."""
    claim = Comparison(old, new, ZERO)

    def judge() -> Verdict:
        met: list[Basic] = []
        for part in (part for part in (constant, scale) if unknowns(part)):
            _require_free(part, old.parameters, premises, "it drops")
            met.append(FreeOf(part, *old.parameters))
        sign = Comparison(scale, S.Zero, POSITIVE if type(new) is type(old) else NEGATIVE)
        if unknowns(scale):
            met.append(sign.relation())
        # An equation may pin a scalar parameter to one point, where any two objectives agree.
        scalars = [p for p in old.parameters if isinstance(p, sp.Symbol)]
        loose = (c for c in premises.given if not (c.has(sp.Eq) and quantities(c) <= set(scalars)))
        identity = sp.Eq(old.objective, plus(times(scale, new.objective), constant), evaluate=False)
        verdict = premises.check(sign.relation()) and decide(
            identity, replace(premises, given=tuple(loose))
        )
        return replace(verdict, also_checked=tuple(met))

    return replace(decided(claim, judge), leftover=None)


def _require_free(part: Expr, parameters: Sequence[Basic], premises: Premises, role: str) -> None:
    own = quantities(*parameters)
    held = set(unknowns(part))
    linked = tied_to(own, _equations(premises, part)) - own | namesakes(own, held)
    if held & linked or (held & own and not _is_unmoved(part, parameters, premises)):
        names = ", ".join(map(source, parameters))
        raise OutOfScope(f"{role} {source(part)}, which depends on {names}")


def _equations(premises: Premises, part: Expr) -> Iterator[Comparison]:
    """The equations among the conditions. Inequalities can make one too, as a ≤ b ≤ a does."""
    claim = Comparison(part, part, ZERO)
    yield from premises.equations(claim)
    for fact in (known := premises.about(claim)):
        links = 0 in fact.signs and len(quantities(fact.left, fact.right)) > 1
        if links and not is_equation(fact) and not _may_differ(fact, known):
            yield fact


def _may_differ(fact: Comparison, known: tuple[Comparison, ...]) -> bool:
    return bool(Search(replace(fact, signs=ZERO, for_all=()), known).run(range(12)))


def _is_unmoved(part: Expr, parameters: Sequence[Basic], premises: Premises) -> bool:
    """Whether `part` stays the same when the parameters take any other values."""
    moved = part
    if part.has(sp.Derivative, sp.Subs, sp.Integral, Quantity):
        return False
    for parameter in parameters:
        other = sp.Dummy(**{k: v for k, v in parameter.assumptions0.items() if v is not None})
        if isinstance(parameter, sp.Symbol) and parameter not in bound_indices(moved):
            moved = substitute(moved, {parameter: other})
        elif isinstance(parameter, sp.Indexed) and parameter.rank == 1:
            entries = [n for n in walk(moved) if n.is_Indexed and n.base == parameter.base]
            if moved.has(Dot, SquaredNorm):  # these hold entries that no substitution reaches
                return False
            same = (sp.Eq(e.indices[0], parameter.indices[0], evaluate=False) for e in entries)
            cases = (by_cases((other, c), (e, True)) for c, e in zip(same, entries, strict=True))
            moved = substitute(moved, dict(zip(entries, cases, strict=True)))
        else:
            return False
    return bool(premises.check(part, moved))


def at_point(expr: Basic, optimum: Optimum, point: Sequence[Expr]) -> Basic:
    """`expr` with the point put in for the parameters."""
    parameters = optimum.parameters
    if not all(isinstance(parameter, sp.Symbol | sp.MatrixSymbol) for parameter in parameters):
        raise InputError("A point can be given only for parameters that are symbols or matrices.")
    if list(map(shape, point)) != list(map(shape, parameters)):
        raise InputError(f"The point {tuple(point)} does not have the shape of {parameters}.")
    if any(isinstance(node, sp.Derivative | sp.Subs | sp.Integral) for node in walk(expr)):
        raise InputError(f"Work out the derivatives and integrals of {source(expr)} first.")
    return substitute(expr, dict(zip(parameters, point, strict=True)))


@evaluating
def optimum_at(
    optimum: Optimum, point: Sequence[Expr], unique: bool, gap: Expr | None, premises: Premises
) -> Verdict:
    """The point is allowed, and no other does better; if it is `unique`, each other does worse."""
    best = at_point(optimum.objective, optimum, point)
    pair = (optimum.objective, best) if isinstance(optimum, argmin) else (best, optimum.objective)
    shortfall = add(pair[0], negated(pair[1]))

    def demands() -> Iterator[Verdict]:
        _refuse_constraints(optimum, premises)
        _refuse_random_point(optimum, point, premises)
        for parameter, value in zip(optimum.parameters, point, strict=True):
            _require_free(value, optimum.parameters, premises, "the point holds")
            yield from _allowed(parameter, value, premises)
        for fact in premises.about(Comparison(best, best, ZERO)):
            if mentions(fact.relation(), *optimum.parameters):
                yield _still_holds(fact, optimum, point, premises)
        if gap is not None:
            yield premises.check(shortfall, gap)
        left, right = pair if gap is None else (gap, S.Zero)
        yield premises.holds(left, NONNEGATIVE, right)
        for parameter, value in zip(optimum.parameters, point, strict=True) if unique else ():
            if is_matrix(parameter):
                raise OutOfScope("only a number can be shown to be the one optimum")
            elsewhere = premises.also(sp.Ne(parameter, value, evaluate=False))
            yield elsewhere.holds(left, POSITIVE, right)

    claim = Comparison(*pair, NONNEGATIVE)
    proved = Verdict("proved", claim if gap is None else Comparison(shortfall, gap, ZERO))
    return decided(claim, lambda: next((verdict for verdict in demands() if not verdict), proved))


def _refuse_constraints(optimum: Optimum, premises: Premises) -> None:
    """With "the slope is 0" among the conditions, a maximum would pass for the minimum."""
    equations = [sp.Tuple(e.left, e.right) for e in _equations(premises, optimum.objective)]
    unreadable = [condition for condition in premises.given if not is_readable(condition)]
    if any(mentions(condition, *optimum.parameters) for condition in equations + unreadable):
        raise OutOfScope("an equation restricts the parameters. Put it into the objective")
    if alike := namesakes(optimum.parameters, unknowns(optimum.objective)):
        raise OutOfScope(f"{alike.pop()} looks like part of a parameter, and is not")


def _refuse_random_point(optimum: Optimum, point: Sequence[Expr], premises: Premises) -> None:
    """Put in under the expectation, c = X would make E[(X − c)²] vanish."""
    means = (node for node in walk(optimum.objective) if isinstance(node, Expectation))
    is_inside = any(mentions(mean, *optimum.parameters) for mean in means)
    if is_inside and Chance.of(premises.given).varies(*point):
        raise OutOfScope("the point is random, and the parameter under the expectation is not")


def _allowed(parameter: Basic, value: Expr, premises: Premises) -> Iterator[Verdict]:
    """That the parameter's own assumptions admit `value`."""
    if parameter.is_Matrix:
        return
    if (signs := declared_signs(parameter)) != ANY:
        yield premises.holds(value, signs)
    for kind in "integer", "rational", "even", "odd", "prime", "composite":
        declared = getattr(parameter, f"is_{kind}")
        if declared is not None and getattr(evaluated(value), f"is_{kind}") != declared:
            raise OutOfScope(f"the parameter {parameter} may not take the value {source(value)}")


def _still_holds(
    fact: Comparison, optimum: Optimum, point: Sequence[Expr], premises: Premises
) -> Verdict:
    if fact.definite or fact.for_all:
        raise OutOfScope("the point cannot be shown to meet the conditions on its parameters")
    return premises.check(at_point(fact.relation(), optimum, point))


@evaluating
def none_is_better(optimum: Optimum, point: Sequence[Expr], premises: Premises) -> Verdict:
    """That no value does better than the point. Its counterexample is one that does."""
    best = at_point(optimum.objective, optimum, point)
    signs = NONNEGATIVE if isinstance(optimum, argmin) else NONPOSITIVE
    claim = Comparison(optimum.objective, best, signs)

    def judge() -> Verdict:
        _refuse_constraints(optimum, premises)
        _refuse_random_point(optimum, point, premises)
        return premises.check(claim.relation())

    return decided(claim, judge)

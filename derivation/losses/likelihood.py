"""From a density to its likelihood, log-likelihood and loss, for any density."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

import sympy as sp
from sympy import Basic, Expr, S
from sympy.core.function import AppliedUndef

from ..chains import Chain, StepError
from ..checking import check
from ..expressions import (
    Dot,
    InputError,
    Named,
    Samples,
    Tested,
    argmax,
    argmin,
    conditions,
    evaluated,
    evaluating,
    exact,
    free_variables,
    logarithm,
    mentions,
    multiplied,
    negated,
    plus,
    refuse_ambiguity,
    substitute,
    summed,
    times,
    unknowns,
    walk,
)
from .log_density import LogDensity
from .loss import Loss
from .support import DensityError, Support, find_support, has_unit_mass


@evaluating
def derive_loss(
    density: object,
    y: sp.Symbol,
    prediction: sp.Symbol | Sequence[sp.Symbol],
    *,
    support: object = None,
    given: object = (),
    scale: object = None,
    loss: object = None,
    model: Dot | None = None,
    integrate: bool = False,
) -> Loss:
    """Derive the loss that maximum likelihood minimises for independent observations.

    Args:
        density: The density or mass function of one observation.
        y: The observation's symbol. Its assumptions give its range: the reals, the positive
            reals (`positive=True`) or the counts (`integer=True, nonnegative=True`).
        prediction: The symbol that the model predicts; or a tuple of them, such as a mean and a
            spread. Terms without any of them are dropped, so list all that you will fit.
        support: Another range: an `Interval`, a `Range`, or a set such as `{0, 1}`.
        given: Conditions on the parameters, such as `tau < 1`.
        scale: The factor to keep out of the loss. By default, what all its terms share.
        loss: The loss in the form that you prefer. It is checked against the computed one, from
            which it may differ by a term that is free of the prediction.
        model: The prediction for sample i, such as `derivation.notation.linear`.
            By default each sample has a prediction of its own.
        integrate: Show the mass by `Chain.integrates_to`, which may be undecided.
            By default it is tested numerically and listed as an assumption.

    Raises:
        DensityError: If the expression is not positive, its mass is not 1, it does not involve
            the prediction, or its support moves with the prediction.
    """
    density = exact(density)
    several = isinstance(prediction, tuple | list)
    predictions = tuple(prediction) if several else (prediction,)
    _require_symbols(density, y, predictions)
    given = conditions(given)
    density, region = find_support(density, y, predictions, support, given)
    known = _require_positive(
        density, y, predictions, tuple(dict.fromkeys(given + region.conditions))
    )
    f = Named(rf"f(# \mid {_places(predictions)})", density, y, *predictions)
    total_probability = _total_probability(f, region, known, integrate)

    logs = LogDensity(y, predictions, known)
    terms = logs.terms(density)
    fixed = [term for term in terms if not mentions(term, *predictions)]
    scale = None if scale is None else exact(scale)
    if scale is not None and (mentions(scale, y, *predictions) or not logs.is_positive(scale)):
        raise InputError(f"The scale {scale} must be positive, and the same for all observations.")
    scale, computed = logs.scale_and_loss([term for term in terms if term not in fixed], scale)
    loss = computed if loss is None else exact(loss)
    if loss is not computed and (offset := logs.offset(computed, loss)) != 0:
        fixed.append(negated(times(scale, offset)))
    constant = plus(*map(negated, fixed))

    one_sample = (
        Chain(f, known)
        .by_definition("density")
        .then(total_probability)
        .then(
            Chain(negated(logarithm(f)), known).equals(
                plus(times(scale, loss), constant), "loss of one sample"
            )
        )
    )
    return Loss(
        evaluated(density),
        y,
        predictions if several else prediction,
        evaluated(loss),
        evaluated(scale),
        evaluated(constant),
        loss,
        one_sample,
        *_from_likelihood_to_loss(_Sample.of(f, model), known, terms, fixed, scale, loss),
    )


def _total_probability(
    f: Named, region: Support, known: tuple[Basic, ...], integrate: bool
) -> Chain:
    mass = Chain(region.mass(f), known)
    if not integrate:
        outcome = "tested" if has_unit_mass(f.meaning, region, known) else "unconfirmed"
        return mass.assume(Tested(mass.result, 1, evaluate=False), f"total probability, {outcome}")
    try:
        return mass.integrates_to(1, "total probability")
    except StepError:
        has_unit_mass(f.meaning, region, known)  # it names the cause better
        raise


def _places(arguments: Sequence[object]) -> str:
    return ", ".join("#" for _ in arguments)


def _require_symbols(density: Basic, y: object, predictions: tuple[object, ...]) -> None:
    symbols = {symbol for symbol in (y, *predictions) if isinstance(symbol, sp.Symbol)}
    if not predictions or len(symbols) <= len(predictions):
        listed = ", ".join(map(repr, predictions))
        raise InputError(
            f"y and each prediction must be different symbols, not {y!r} and {listed}."
        )
    if not isinstance(density, Expr):
        raise InputError(f"{density} is not an expression. Call a sympy.stats density at {y}.")
    refuse_ambiguity(density, y, *predictions)
    if calls := sorted(evaluated(density).atoms(AppliedUndef), key=str):
        raise DensityError(f"The density holds {calls[0]}, which is not defined.")
    if absent := [p for p in predictions if not mentions(evaluated(density), p)]:
        raise DensityError(
            f"{density} does not involve the prediction {absent[0]}, so there is nothing to fit."
        )


def _require_positive(
    density: Expr, y: Basic, predictions: tuple[Basic, ...], given: tuple[Basic, ...]
) -> tuple[Basic, ...]:
    """The conditions under which the density is positive: `given`, and the prediction's range."""
    positive = sp.Gt(density, 0, evaluate=False)
    verdict = check(positive, given=given)
    if not verdict:
        # A power such as (1 − p)**y is a probability only where its base is positive.
        bases = [
            node.base
            for node in walk(density)
            if isinstance(node, sp.Pow) and not evaluated(node.exp).is_number
        ]
        ranges = [
            base > 0
            for base in map(evaluated, bases)
            if mentions(base, *predictions) and not mentions(base, y)
        ]
        given += tuple(dict.fromkeys(r for r in ranges if not check(r, given=given)))
        verdict = check(positive, given=given)
    if verdict:
        return given
    if (found := verdict.counterexample) and found.left is not None:
        problem = (
            "is negative somewhere"
            if found.left < 0
            else "is zero somewhere: if its support is fixed, state it (in Python, with support=)"
        )
    else:
        problem = "is undefined somewhere" if found else "cannot be shown to be positive"
    scales = [s > 0 for s in unknowns(density) if s.is_Symbol and s not in (y, *predictions)]
    cures = (c for c in scales if c is not S.true and check(positive, given=(*given, c)))
    with suppress(InputError):
        verdict = replace(verdict, missing=tuple(islice(cures, 1)) or verdict.missing)
    raise DensityError(f"The density {problem}.", verdict)


@dataclass(frozen=True)
class _Sample:
    """Observation i of n."""

    f: Named
    values: dict[Basic, Basic]
    parameters: tuple[Basic, ...]
    i: sp.Symbol
    n: sp.Symbol

    @staticmethod
    def of(f: Named, model: Dot | None) -> _Sample:
        density, y, *predictions = f.args[1:]
        taken = {str(symbol) for symbol in free_variables(density)}
        i, n = (
            sp.Symbol(
                next(name for name in names.split() if name not in taken),
                integer=True,
                positive=True,
            )
            for names in ("i j t i_0", "n N M n_0")
        )
        values = {s: Samples(s.name, **s.assumptions0)[i] for s in (y, *predictions)}
        if model is None:
            return _Sample(
                substitute(f, values), values, tuple(values[p].base for p in predictions), i, n
            )
        if predictions[1:]:
            raise InputError("`model` stands for one prediction, and here there are several.")
        observed, predicted = values.values()
        if predicted.is_positive or predicted.is_integer or model.args[1].indices != (i,):
            raise InputError(f"A linear model needs a real prediction, and the index {i}.")
        values = {y: observed, predictions[0]: model}
        return _Sample(
            conditional(substitute(density, values), observed, model), values, model.args[:1], i, n
        )

    def total(self, term: Expr) -> Expr:
        """The term added over the samples, with a leading number in front of the sum."""
        number, *rest = sp.Mul.make_args(term)
        if number.is_Rational and rest:
            return times(number, self.total(times(*rest)))
        if not mentions(term, *self.values):
            return times(self.n, term)
        return summed(substitute(term, self.values), self.i, self.n)


def conditional(density: Expr, observed: Expr, model: Dot) -> Named:
    """The name f(y⁽ⁱ⁾ | x⁽ⁱ⁾; θ) for the density of an observation under a linear model."""
    return Named(r"f(# \mid #; #)", density, observed, model.args[1], model.args[0])


def _from_likelihood_to_loss(
    sample: _Sample,
    known: tuple[Basic, ...],
    terms: list[Expr],
    fixed: list[Expr],
    scale: Expr,
    loss: Expr,
) -> tuple[Chain, Chain, Chain]:
    i, n, f, theta = sample.i, sample.n, sample.f, sample.parameters
    given = [substitute(condition, sample.values) for condition in known]
    L = Named(f"L({_places(theta)})", multiplied(f, i, n), *theta)
    constant = plus(*map(sample.total, fixed))
    J = sample.total(loss)
    fit = times(S.NegativeOne, scale, J)

    likelihood = (
        Chain(L, given)
        .by_definition("independence")
        .equals(multiplied(f.meaning, i, n), "put in the density")
    )
    log_likelihood = (
        Chain(logarithm(L), given)
        .equals(logarithm(likelihood.result), "take the log")
        .equals(summed(logarithm(f.meaning), i, n), "log of a product")
        .equals(summed(substitute(plus(*terms), sample.values), i, n), "log of each factor")
        .equals(plus(constant, fit), "split the sum")
    )
    optimum = (
        Chain(argmax(L, *theta), given)
        .take_log("log is increasing")
        .same_optimum(argmax(fit, *theta), "drop the constant", constant=constant)
        .same_optimum(argmin(J, *theta), "drop the factor", scale=negated(scale))
    )
    return likelihood, log_likelihood, optimum

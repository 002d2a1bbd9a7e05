"""From a density to its likelihood, log-likelihood and loss, for any density."""

from dataclasses import dataclass
from functools import cached_property

import sympy as sp
from sympy import Basic, Expr, S

from ..chains import Chain, Fact, StepError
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
    walk,
)
from ..numeric import ArrayFunction, loss_function, loss_gradient
from .log_density import LogDensity
from .support import DensityError, Support, find_support, require_unit_mass


@dataclass(frozen=True, repr=False)
class Loss:
    """What `derive_loss` returns. It prints, and shows in Jupyter, as its chain.

    Attributes:
        loss: The loss of one observation, in `y` and `prediction`.
        scale: A positive factor that is free of both.
        constant: The rest of −log f = scale · loss + constant. It is free of the prediction.
        chain: Every line from the density to the loss. Its parts are `one_sample`,
            `likelihood`, `log_likelihood` and `optimum`.
        assumptions: The conditions that the chain rests on, a numerically tested mass among them.
        parameters: The other symbols of the loss, in the order that the NumPy functions take them.
        function: `function(y, prediction, *parameters)`, the loss on NumPy arrays.
            Parameters may also be passed by name.
        gradient: The same for the derivative by the prediction. At a kink it is one of the slopes
            between the two sides.
    """

    density: Expr
    y: sp.Symbol
    prediction: sp.Symbol
    loss: Expr
    scale: Expr
    constant: Expr
    written_loss: Expr
    one_sample: Chain
    likelihood: Chain
    log_likelihood: Chain
    optimum: Chain

    @property
    def all_samples(self) -> Chain:
        return self.likelihood.then(self.log_likelihood).then(self.optimum)

    @property
    def chain(self) -> Chain:
        return self.one_sample.then(self.all_samples)

    @property
    def assumptions(self) -> tuple[Basic | Fact, ...]:
        return self.one_sample.assumptions

    @property
    def parameters(self) -> tuple[sp.Symbol, ...]:
        return tuple(sorted(self.loss.free_symbols - {self.y, self.prediction}, key=str))

    @cached_property
    def function(self) -> ArrayFunction:
        return loss_function(self.loss, self._arguments, self.one_sample.given)

    @cached_property
    def gradient(self) -> ArrayFunction:
        return loss_gradient(self.loss, self._arguments, self.one_sample.given)

    @property
    def _arguments(self) -> tuple[sp.Symbol, ...]:
        return self.y, self.prediction, *self.parameters

    def __repr__(self) -> str:
        return repr(self.chain)

    def _repr_latex_(self) -> str | None:
        return self.chain._repr_latex_()


@evaluating
def derive_loss(
    density: object,
    y: sp.Symbol,
    prediction: sp.Symbol,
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
        prediction: The symbol that the model predicts.
        support: Another range: an `Interval`, a `Range`, or a set such as `{0, 1}`.
        given: Conditions on the parameters, such as `tau < 1`.
        scale: The factor to keep out of the loss. By default, what all its terms share.
        loss: The loss in the form that you prefer. It is checked against the computed one.
        model: The prediction for sample i, such as `derivation.notation.linear`.
            By default each sample has a prediction of its own.
        integrate: Show the mass by `Chain.integrates_to`, which may be undecided.
            By default it is tested numerically and listed as an assumption.

    Raises:
        DensityError: If the expression is not positive, its mass is not 1, it does not involve
            the prediction, or its support moves with the prediction.
    """
    density = exact(density)
    _require_symbols(density, y, prediction)
    given = conditions(given)
    density, region = find_support(density, y, prediction, support, given)
    known = _require_positive(
        density, y, prediction, tuple(dict.fromkeys(given + region.conditions))
    )
    f = Named(r"f(# \mid #)", density, y, prediction)
    total_probability = _total_probability(f, region, known, integrate)

    logs = LogDensity(y, prediction, known)
    terms = logs.terms(density)
    fixed = [term for term in terms if not mentions(term, prediction)]
    scale = None if scale is None else exact(scale)
    if scale is not None and (mentions(scale, y, prediction) or not logs.is_positive(scale)):
        raise InputError(f"The scale {scale} must be positive, and the same for all observations.")
    scale, computed = logs.scale_and_loss([term for term in terms if term not in fixed], scale)
    loss, constant = computed if loss is None else exact(loss), plus(*map(negated, fixed))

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
        prediction,
        evaluated(loss),
        evaluated(scale),
        evaluated(constant),
        loss,
        one_sample,
        *_from_likelihood_to_loss(_Sample.of(f, model), known, terms, scale, loss),
    )


def _total_probability(
    f: Named, region: Support, known: tuple[Basic, ...], integrate: bool
) -> Chain:
    mass = Chain(region.mass(f), known)
    if not integrate:
        require_unit_mass(f.meaning, region, known)
        return mass.assume(Tested(mass.result, 1, evaluate=False), "total probability, tested")
    try:
        return mass.integrates_to(1, "total probability")
    except StepError:
        require_unit_mass(f.meaning, region, known)  # it names the cause better
        raise


def _require_symbols(density: Basic, y: object, prediction: object) -> None:
    if not (isinstance(y, sp.Symbol) and isinstance(prediction, sp.Symbol)) or y == prediction:
        raise InputError(
            f"y and prediction must be two different symbols, not {y!r} and {prediction!r}."
        )
    if not isinstance(density, Expr):
        raise InputError(f"{density} is not an expression. Call a sympy.stats density at {y}.")
    refuse_ambiguity(density, y, prediction)
    if not mentions(evaluated(density), prediction):
        raise DensityError(
            f"{density} does not involve the prediction {prediction}, so there is nothing to fit."
        )


def _require_positive(
    density: Expr, y: Basic, prediction: Basic, given: tuple[Basic, ...]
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
            if mentions(base, prediction) and not mentions(base, y)
        ]
        given += tuple(dict.fromkeys(r for r in ranges if not check(r, given=given)))
        verdict = check(positive, given=given)
    if verdict:
        return given
    if (found := verdict.counterexample) and found.left is not None:
        problem = (
            "is negative somewhere"
            if found.left < 0
            else "is zero somewhere: if its support does not move, state it with support="
        )
    else:
        problem = "is undefined somewhere" if found else "cannot be shown to be positive"
    raise DensityError(f"The density {problem}. That it is positive is {verdict}")


@dataclass(frozen=True)
class _Sample:
    """Observation i of n."""

    f: Named
    values: dict[Basic, Basic]
    parameter: Basic
    i: sp.Symbol
    n: sp.Symbol

    @staticmethod
    def of(f: Named, model: Dot | None) -> "_Sample":
        density, y, prediction = f.args[1:]
        taken = {str(symbol) for symbol in free_variables(density)}
        i, n = (
            sp.Symbol(
                next(name for name in names.split() if name not in taken),
                integer=True,
                positive=True,
            )
            for names in ("i j t i_0", "n N M n_0")
        )
        observed, predicted = (
            Samples(symbol.name, **symbol.assumptions0)[i] for symbol in (y, prediction)
        )
        if model is None:
            values = {y: observed, prediction: predicted}
            return _Sample(substitute(f, values), values, predicted.base, i, n)
        if predicted.is_positive or predicted.is_integer or model.args[1].indices != (i,):
            raise InputError(f"A linear model needs a real prediction, and the index {i}.")
        values = {y: observed, prediction: model}
        return _Sample(
            conditional(substitute(density, values), observed, model), values, model.args[0], i, n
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
    sample: _Sample, known: tuple[Basic, ...], terms: list[Expr], scale: Expr, loss: Expr
) -> tuple[Chain, Chain, Chain]:
    i, n, f, theta = sample.i, sample.n, sample.f, sample.parameter
    given = [substitute(condition, sample.values) for condition in known]
    prediction = list(sample.values)[1]
    L = Named("L(#)", multiplied(f, i, n), theta)
    constant = plus(*(sample.total(term) for term in terms if not mentions(term, prediction)))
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
        Chain(argmax(L, theta), given)
        .take_log("log is increasing")
        .same_optimum(argmax(fit, theta), "drop the constant", constant=constant)
        .same_optimum(argmin(J, theta), "drop the factor", scale=negated(scale))
    )
    return likelihood, log_likelihood, optimum

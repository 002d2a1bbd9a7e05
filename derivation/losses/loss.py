"""A derived loss: its formula, its chain, and its functions of arrays."""

from dataclasses import dataclass
from functools import cached_property

import sympy as sp
from sympy import Basic, Expr

from ..chains import Chain, Fact
from ..numeric import Derivatives, LossFunction, Objective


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
        parameters: The other symbols of the loss, in the order that the functions take them.
        function: `function(y, prediction, *parameters)`, the loss on the arrays of NumPy, PyTorch
            or JAX. Parameters may also be passed by name.
        gradient: The same for the derivative by the prediction. At a kink it is one of the slopes
            between the two sides. For several predictions, it gives one array for each.
        hessian: The same for the second derivative. For several predictions, it gives the full
            matrix of arrays.
        negative_log_likelihood: The same for all of −log f. It takes every parameter of the
            density, in alphabetical order.
    """

    density: Expr
    y: sp.Symbol
    prediction: sp.Symbol | tuple[sp.Symbol, ...]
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
        return self._others(self.loss)

    @cached_property
    def function(self) -> LossFunction:
        return self._derivatives.function(0, nested=False)

    @cached_property
    def gradient(self) -> LossFunction:
        return self._derivatives.function(1, nested=isinstance(self.prediction, tuple))

    @cached_property
    def hessian(self) -> LossFunction:
        return self._derivatives.function(2, nested=isinstance(self.prediction, tuple))

    @cached_property
    def negative_log_likelihood(self) -> LossFunction:
        return self._of(self.scale * self.loss + self.constant).function(0, nested=False)

    def objective(self, **parameters: object) -> Objective:
        """The custom objective for XGBoost or LightGBM, at these values of the parameters.

        Unless the loss is shown to be strictly convex, its curvature is taken to be at least the
        square of its slope.
        """
        self.gradient.__signature__.bind(self.y, *self._predictions, **parameters)
        return Objective(self.gradient, self.hessian, self._derivatives.is_convex(), parameters)

    def code(self) -> str:
        """The stable NumPy code of `function`, to paste elsewhere. Each function prints so."""
        return str(self.function)

    @property
    def _predictions(self) -> tuple[sp.Symbol, ...]:
        return self.prediction if isinstance(self.prediction, tuple) else (self.prediction,)

    def _others(self, expr: Expr) -> tuple[sp.Symbol, ...]:
        return tuple(sorted(expr.free_symbols - {self.y, *self._predictions}, key=str))

    def _of(self, expr: Expr) -> Derivatives:
        arguments = self.y, *self._predictions, *self._others(expr)
        return Derivatives(expr, self._predictions, arguments, self.one_sample.given)

    @cached_property
    def _derivatives(self) -> Derivatives:
        return self._of(self.loss)

    def __repr__(self) -> str:
        return repr(self.chain)

    def _repr_latex_(self) -> str | None:
        return self.chain._repr_latex_()

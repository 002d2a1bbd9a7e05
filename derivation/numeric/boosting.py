"""A loss as the custom objective of XGBoost and LightGBM."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sympy import S

from ..expressions import InputError, evaluated
from .functions import LossFunction

LEAST_CURVATURE = 1e-16


@dataclass(frozen=True)
class Objective:
    """The scores of several predictions are the columns of one array."""

    gradient: LossFunction
    hessian: LossFunction
    is_convex: bool
    parameters: Mapping[str, Any]

    def _require_allowed(self, columns: Any) -> None:
        """A booster would take an infinite slope without a word, and predict its start."""
        predictions, given = self.gradient.arguments[1:], self.gradient.given
        for symbol, scores in zip(predictions, columns, strict=False):
            own = [c for c in given if c.free_symbols == {symbol}]
            for score in float(scores.min()), float(scores.max()):
                is_barred = symbol.is_positive and score <= 0
                if is_barred or any(evaluated(c).subs(symbol, score) is S.false for c in own):
                    raise InputError(
                        f"The score {score:g} is outside the range of {symbol}. A booster's score "
                        "may be any real number: derive the loss with a link, such as exp(z)."
                    )

    def __call__(self, first: Any, second: Any, sample_weight: Any = None) -> tuple[Any, Any]:
        """`train` passes the scores and the data; an estimator, the labels and the scores."""
        import numpy

        labels, scores, weights = first, second, sample_weight
        if hasattr(second, "get_label"):
            labels, scores, weights = second.get_label(), first, second.get_weight()
        scores = numpy.asarray(scores)
        columns = scores.reshape(len(scores), -1).T
        labels = numpy.reshape(labels, (len(scores), -1))[:, 0]
        self._require_allowed(columns)
        slopes, curvatures = (
            numpy.array(f(labels, *columns, **self.parameters))
            for f in (self.gradient, self.hessian)
        )
        if self.hessian.sizes:
            curvatures = curvatures.diagonal().T
        if not self.is_convex:
            # The squared slope is never negative, and on average proportional to the curvature.
            curvatures = numpy.maximum(curvatures, slopes**2)
        weights = weights if weights is not None and len(weights) else 1
        curvatures = numpy.maximum(curvatures, LEAST_CURVATURE)
        return (slopes * weights).T.reshape(scores.shape), (curvatures * weights).T.reshape(
            scores.shape
        )

"""A loss as the custom objective of XGBoost and LightGBM."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from .functions import LossFunction

LEAST_CURVATURE = 1e-16


@dataclass(frozen=True)
class Objective:
    """The scores of several predictions are the columns of one array."""

    gradient: LossFunction
    hessian: LossFunction
    is_convex: bool
    parameters: Mapping[str, Any]

    def __call__(self, first: Any, second: Any, sample_weight: Any = None) -> tuple[Any, Any]:
        """`train` passes the scores and the data; an estimator, the labels and the scores."""
        import numpy

        labels, scores, weights = first, second, sample_weight
        if hasattr(second, "get_label"):
            labels, scores, weights = second.get_label(), first, second.get_weight()
        scores = numpy.asarray(scores)
        columns = scores.reshape(len(scores), -1).T
        labels = numpy.reshape(labels, (len(scores), -1))[:, 0]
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

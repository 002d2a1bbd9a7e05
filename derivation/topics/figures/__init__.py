"""The site's figures. Every formula in them is taken from a checked chain."""

from .atlas import bernoulli, categorical, gamma, huber, laplace, pinball, poisson, student
from .interactive import fit, outlier, score
from .normals import correlated, lasso, predicted, ridge, weighted
from .resampling import tradeoff
from .sketches import architecture, normal, projection

__all__ = [
    "architecture", "bernoulli", "categorical", "correlated", "fit", "gamma", "huber", "laplace",
    "lasso", "normal", "outlier", "pinball", "poisson", "predicted", "projection", "ridge",
    "score", "student", "tradeoff", "weighted",
]  # fmt: skip

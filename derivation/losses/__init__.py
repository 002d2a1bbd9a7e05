"""From a density, through its support and its likelihood, to a loss."""

from .likelihood import conditional, derive_loss
from .loss import Loss
from .support import DensityError

__all__ = [
    "DensityError", "Loss", "conditional", "derive_loss",
]  # fmt: skip

"""Integrals and series: their convergence is proved, and their value is found and cross-checked."""

from .claims import compare, integral_equals
from .kinks import kinks
from .processes import Process
from .quadrature import TOLERANCE, Estimate, estimates, trial_values

__all__ = [
    "Estimate", "Process", "TOLERANCE", "compare", "estimates", "integral_equals", "kinks",
    "trial_values",
]  # fmt: skip

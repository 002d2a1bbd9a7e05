"""Integrals and series: their convergence is proved, and their value is found and cross-checked."""

from .claims import integral_equals
from .kinks import kinks
from .quadrature import TOLERANCE, quadrature, trial_values

__all__ = ["TOLERANCE", "integral_equals", "kinks", "quadrature", "trial_values"]

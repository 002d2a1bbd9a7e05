"""Is this step true? This package knows SymPy, and nothing of statistics or pages."""

from .integrals import TOLERANCE, integrate, kinks, quadrature, trial_values
from .judge import check
from .refuting.search import Counterexample
from .verdict import Verdict

__all__ = [
    "Counterexample", "TOLERANCE", "Verdict", "check", "integrate", "kinks", "quadrature",
    "trial_values",
]  # fmt: skip

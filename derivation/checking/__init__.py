"""Is this step true? This package knows SymPy, and nothing of statistics or pages."""

from .hypotheses import general_indices
from .integrals.claims import integral_equals
from .integrals.kinks import kinks
from .integrals.quadrature import TOLERANCE, quadrature, trial_values
from .judge import Premises, check
from .optima import log_keeps_optimum, none_is_better, optimum_at, same_optimum
from .refuting.search import Counterexample
from .verdict import Verdict

__all__ = [
    "Counterexample", "Premises", "TOLERANCE", "Verdict", "check", "general_indices",
    "integral_equals", "kinks", "log_keeps_optimum", "none_is_better", "optimum_at", "quadrature",
    "same_optimum", "trial_values",
]  # fmt: skip

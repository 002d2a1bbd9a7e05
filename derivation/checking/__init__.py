"""Is this step true? This package knows SymPy, and nothing of statistics or pages."""

from .claims import check, decide
from .from_latex import TwoReadings, check_latex, check_problem
from .hypotheses import general_indices, is_readable
from .integrals import TOLERANCE, Process, estimates, integral_equals, kinks, trial_values
from .judge import UNWITNESSED, Premises
from .limits import within_limits
from .optima import log_keeps_optimum, none_is_better, optimum_at, same_optimum
from .refuting import Counterexample
from .verdict import Verdict

__all__ = [
    "Counterexample", "Premises", "Process", "TOLERANCE", "TwoReadings", "UNWITNESSED", "Verdict",
    "check", "check_latex", "check_problem", "decide", "estimates", "general_indices",
    "integral_equals", "is_readable", "kinks", "log_keeps_optimum", "none_is_better", "optimum_at",
    "same_optimum", "trial_values", "within_limits",
]  # fmt: skip

"""Is this step true? This package knows SymPy, and nothing of statistics or pages."""

from .errors import CheckerBug, InputError
from .judge import check
from .refuting import Counterexample
from .verdict import Verdict

__all__ = ["CheckerBug", "Counterexample", "InputError", "Verdict", "check"]

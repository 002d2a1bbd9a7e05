"""Derivations whose every step is checked by SymPy."""

from .chain import Chain, Refuted, StepError, Undecided
from .checking import Counterexample, InputError, Verdict, check
from .least_squares import exact_least_squares
from .likelihood import Loss, derive_loss
from .nodes import Named, argmax, argmin
from .numeric import numpy_function
from .printing import latex
from .support import DensityError
from .writing import as_written

__all__ = [
    "check",
    "Verdict",
    "Counterexample",
    "Chain",
    "as_written",
    "Named",
    "argmax",
    "argmin",
    "latex",
    "derive_loss",
    "Loss",
    "numpy_function",
    "exact_least_squares",
    "InputError",
    "DensityError",
    "StepError",
    "Refuted",
    "Undecided",
]

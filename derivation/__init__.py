"""Derivations whose every step is checked by SymPy."""

from .chains import Chain, Fact, Refuted, StepError, Undecided
from .checking import Counterexample, Verdict, check
from .expressions import InputError, Named, argmax, argmin, as_written
from .least_squares import exact_least_squares
from .losses import DensityError, Loss, derive_loss
from .numeric import numpy_function
from .text import latex

__all__ = [
    "check",
    "Verdict",
    "Counterexample",
    "Chain",
    "Fact",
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

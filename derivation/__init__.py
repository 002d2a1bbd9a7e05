"""Derivations whose every step is checked by SymPy."""

from .chains import Chain, Fact, Refuted, StepError, Undecided
from .checking import Counterexample, Verdict, check, check_latex
from .expressions import (
    Cov,
    Distributed,
    E,
    Independent,
    InputError,
    MatrixSample,
    Named,
    Random,
    Semidefinite,
    Var,
    argmax,
    argmin,
    as_written,
)
from .least_squares import exact_least_squares
from .losses import DensityError, Loss, derive_loss
from .numeric import numpy_function
from .text import latex

__all__ = [
    "check",
    "Verdict",
    "Counterexample",
    "check_latex",
    "Chain",
    "Fact",
    "as_written",
    "Named",
    "argmax",
    "argmin",
    "latex",
    "E",
    "Var",
    "Cov",
    "Random",
    "Independent",
    "Distributed",
    "Semidefinite",
    "MatrixSample",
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

"""Finding and checking the steps of a Markdown, LaTeX or notebook file."""

from .command import add_arguments, run
from .steps import Step, steps_of

__all__ = ["Step", "add_arguments", "run", "steps_of"]

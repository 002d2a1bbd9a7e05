"""Finding and checking the steps of a Markdown, LaTeX or notebook file."""

from .command import add_arguments, run
from .context import defined_by
from .steps import Step, loose_rows, steps_of
from .written_chain import written_chain

__all__ = ["Step", "add_arguments", "defined_by", "loose_rows", "run", "steps_of", "written_chain"]

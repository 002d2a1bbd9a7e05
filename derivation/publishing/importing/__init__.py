"""The author's modules: importing them, and following their edits."""

from .backlog import Postponed
from .modules import Modules
from .watching import signal_changes

__all__ = ["Modules", "Postponed", "signal_changes"]

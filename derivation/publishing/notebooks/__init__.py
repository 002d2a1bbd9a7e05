"""Notebooks, run beside the build and shown as pages."""

from .notebooks import Notebooks, Rendered

__all__ = ["Notebooks", "Rendered"]

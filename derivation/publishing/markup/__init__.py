"""The Markdown extension: what a page may hold, and how it is kept from Markdown's own rules."""

from .directives import Directives

__all__ = ["Directives"]

"""A page's formulas, chains, figures and listings as HTML."""

from . import typeset
from .chains import chain_html, copy_button
from .delimiters import INLINE_MATH, VERBATIM, VERBATIM_HTML, find_math
from .figures import figure_html
from .page import ASSETS, Page, PublishError
from .readable import readable
from .source import highlighted, imported_names, read, source_html
from .wording import Wording

__all__ = [
    "ASSETS", "INLINE_MATH", "Page", "PublishError", "VERBATIM", "VERBATIM_HTML", "Wording",
    "chain_html", "copy_button", "figure_html", "find_math", "highlighted", "imported_names",
    "read", "readable", "source_html", "typeset",
]  # fmt: skip

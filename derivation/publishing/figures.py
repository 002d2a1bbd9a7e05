"""A figure as HTML."""

from collections.abc import Mapping

from .page import Page, PublishError


def figure_html(figure: object, words: Mapping[str, str], page: Page) -> str:
    raise PublishError(f"a {type(figure).__name__} is not a figure")

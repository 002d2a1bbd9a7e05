"""Render a page's Markdown in this process, where a whole build would add nothing."""

import sys
from html import escape

from bs4 import BeautifulSoup
from markdown import Markdown

from derivation.publishing.importing.modules import Modules
from derivation.publishing.markup.directives import Directives
from derivation.publishing.rendering.page import Page

EXTENSIONS = """
    toc tables fenced_code abbr admonition attr_list def_list footnotes md_in_html smarty
    pymdownx.details pymdownx.tabbed pymdownx.blocks.details
""".split()
LESSONS = """
from sympy import symbols

from derivation import Chain, as_written

a, b = symbols("a b", real=True)

with as_written():
    means = (
        Chain(a**2 + b**2)
        .equals((a - b) ** 2 + 2 * a * b, "complete the square")
        .at_least(2 * a * b, "a square is not negative")
    )
    twice = Chain(a * (a + b)).equals(a * a + a * b, "algebra").equals(a**2 + a * b, "algebra")
"""


class BuildFailed(Exception):
    pass


def stop(message):
    raise BuildFailed(message)


def carry_on(message):
    return f'<div class="chain-error" role="alert">{escape(message)}</div>'


def render(text, folder=None, more=(), configs=None, fail=stop, **settings):
    """The page as a soup, with its `toc_tokens` and the text that is `searched`."""
    page, modules = Page(**settings), Modules([folder] if folder else [])
    directives = Directives(modules, "", fail, page)
    md = Markdown(extensions=[*EXTENSIONS, *more, directives], extension_configs=configs or {})
    try:
        html = md.convert(text)
    finally:
        for name in modules.sources:
            sys.modules.pop(name, None)
    assert "\x02" not in html
    soup = BeautifulSoup(page.finish(html), "html.parser")
    soup.toc_tokens, soup.searched = md.toc_tokens, BeautifulSoup(html, "html.parser").text
    return soup


def formulas(soup):
    return [" ".join(annotation.text.split()) for annotation in soup.select("annotation")]

"""A figure as HTML: a still picture, which figures.js brings to life if it has sliders."""

import re
from collections.abc import Mapping

from ...figures import FORMULA_SLOT, WORD_SLOT, Figure, picture
from .page import Page, PublishError
from .typeset import mathml, plain_words
from .typeset import words as typeset_words


def figure_html(figure: object, words: Mapping[str, str], page: Page) -> str:
    """`words` holds a caption, a description for screen readers, and the figure's own labels."""
    if not isinstance(figure, Figure):
        raise PublishError(f"a {type(figure).__name__} is not a figure")
    drawn = FORMULA_SLOT.sub(lambda slot: mathml(slot[1]), picture(figure))
    keys = list(dict.fromkeys(["caption", *WORD_SLOT.findall(drawn)]))
    if absent := [key for key in keys if not words.get(key)]:
        raise PublishError(f'there are no words for "{absent[0]}" ({page.language})')
    if unused := [key for key in words if key not in keys]:
        raise PublishError(f'there is no label "{unused[0]}"; the labels are {keys}')

    def fill(slot: re.Match[str]) -> str:
        if slot[1] != "description":
            return typeset_words(words[slot[1]], page)
        return plain_words(words[slot[1]], page)

    body = WORD_SLOT.sub(fill, drawn)
    if figure.sliders:
        # A browser runs a module once, however many figures on the page ask for it.
        body += f'<script type="module" src="{page.asset("figures.js")}"></script>'
    caption = f"<figcaption>{typeset_words(words['caption'], page)}</figcaption>"
    return f'<figure class="drawing {figure.layout}">{page.defer(body)}{caption}</figure>'

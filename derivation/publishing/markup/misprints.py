"""Directives that reached the page as text, since no extension of Markdown took them."""

import re
from collections.abc import Callable, Iterator
from difflib import get_close_matches
from html import unescape

from ..rendering import VERBATIM_HTML

KINDS = ("chain", "figure", "api")
_ERROR = r'<div class="chain-error"[^<]*'  # it quotes a directive
_COLONS = re.compile(r"(?<![\w:])([:：]{2,})[^\S\n]*([\w.]+)[:：]?(?:[^\S\n]+([\w.]*\w))?")


def resembles(word: str, *names: str) -> str:
    """The name of which `word` may be a misprint, if any."""
    swapped = [name for name in names if sorted(name) == sorted(word.lower())]
    return next(iter(swapped + get_close_matches(word.lower(), names, 1, 0.75)), "")


def stray_directives(html: str, kind_of: Callable[[str], str]) -> Iterator[tuple[str, str]]:
    """Each as it was typed, and as it should be. `kind_of` tells what an address names, if ours."""
    text = unescape(re.sub(rf"{VERBATIM_HTML}|{_ERROR}|<[^<>]*>", "\n", html))
    for match in _COLONS.finditer(text):
        _, word, address = match.groups()
        kind = resembles(word, *KINDS) if address else ""
        if kind := kind or kind_of(address or word):
            yield match[0], f"::: {kind} {address or word}"

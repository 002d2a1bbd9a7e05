"""The `key: words` lines under a directive."""

import re
from collections.abc import Sequence
from difflib import get_close_matches

from ..rendering import Page, PublishError

Entries = list[tuple[str, str]]


def _plain(words: str) -> str:
    return " ".join(words.casefold().split())


def _heads(line: str) -> list[str]:
    """What may be the line's key. A key may hold a colon of its own."""
    return [line[: colon.start()] for colon in re.finditer("[:：]", line)]


def names_a_key(line: str, keys: Sequence[str], likeness: float = 1) -> bool:
    known = [_plain(key) for key in keys]
    return any(get_close_matches(_plain(head), known, 1, likeness) for head in _heads(line))


def read_entries(body: str, keys: Sequence[str]) -> Entries:
    """A line that is indented further continues the one above."""
    found: Entries = []
    lines = [line for line in body.split("\n") if line.strip()]
    margin = min((len(line) - len(line.lstrip()) for line in lines), default=0)
    known = {_plain(key): key for key in keys}
    for line in (line[margin:].rstrip() for line in lines):
        if line[0].isspace() and found:
            key, words = found.pop()
            found.append((key, f"{words} {line.lstrip()}".lstrip()))
            continue
        heads = _heads(line) or [""]
        head = next((head for head in reversed(heads) if _plain(head) in known), heads[0])
        if not head:
            raise PublishError(f'expected one line "step: words" for each step, but found "{line}"')
        key = head if head in keys else known.get(_plain(head), head)
        found.append((key, line[len(head) + 1 :].strip()))
    return found


def by_key(entries: Entries) -> dict[str, str]:
    keys = [key for key, _ in entries]
    if twice := [key for key in keys if keys.count(key) > 1]:
        raise PublishError(f'"{twice[0]}" is worded twice. Keep one of the lines')
    return dict(entries)


def by_step(entries: Entries, keys: Sequence[str], page: Page) -> list[str]:
    """The words for each step, if the page has any. Steps may share one line, or have one each."""
    if not entries and not page.translated:
        return []
    worded = {key: [words for k, words in entries if k == key and words] for key in keys}
    for key, found in worded.items():
        if not found:
            raise PublishError(f'the step "{key}" has no reason in this language ({page.language})')
        if len(found) not in (1, keys.count(key)):
            raise PublishError(
                f'"{key}" is worded {len(found)} times, and is the reason of {keys.count(key)} '
                "of the steps. Word it once, or once for each of them"
            )
    if unused := [key for key, _ in entries if key not in keys]:
        raise PublishError(f'there is no step "{unused[0]}"; the steps are {list(keys)}')
    return [worded[key].pop(0) if len(worded[key]) > 1 else worded[key][0] for key in keys]

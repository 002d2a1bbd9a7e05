"""Tell the search which pages are in each language, and what the glossary calls each place."""

import json
import re
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any

_LINK = re.compile(r"\[([^]]+)\]\(([^)]+)\)")
_NOT_A_NAME = re.compile(r"\$[^$]*\$|\*+[^*]+\*+|`")  # a formula, a label, the marks of code
_BETWEEN_NAMES = re.compile(r"[|,、]|<br>")


def names(glossary: str) -> Iterator[tuple[str, str]]:
    """Each name in the tables of `glossary`, with the target of its row's link."""
    for row in glossary.splitlines():
        if row.startswith("|") and (link := _LINK.search(row)):
            words = _NOT_A_NAME.sub("", _LINK.sub(r"\1", row))
            for name in filter(None, map(str.strip, _BETWEEN_NAMES.split(words))):
                yield name, link[2]


def on_env(env: Any, config: Any, files: Any) -> None:
    """This runs once for each language, when its pages have been read."""
    places: dict[str, list[str]] = {}
    # The names of every language count: a reader of Chinese may well type "weight decay".
    for glossary in sorted(Path(config.docs_dir).glob("glossary*.md")):
        for name, target in names(glossary.read_text(encoding="utf-8")):
            path, mark, anchor = target.partition("#")
            if file := files.get_file_from_path(path):  # MkDocs itself reports a dead link
                places.setdefault(file.page.url + mark + anchor, []).append(escape(name))
    pages = {
        file.page.url: file.page.meta.get("description", "") for file in files.documentation_pages()
    }
    output = Path(config.site_dir, "search", f"names.{config.theme['language']}.json")
    output.parent.mkdir(parents=True, exist_ok=True)
    names_at = {place: list(dict.fromkeys(found)) for place, found in places.items()}
    text = json.dumps({"pages": pages, "names": names_at}, ensure_ascii=False)
    output.write_text(text, encoding="utf-8")

"""The mathematics of a Markdown, LaTeX or notebook file, in its order and with its lines."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

from ..expressions import InputError, PastLimit
from .macros import Macro, blank, definitions

MAX_BYTES = 20_000_000
SUFFIXES = (".md", ".markdown", ".tex", ".ipynb")
DISPLAYS = "equation|align|alignat|flalign|gather|multline|eqnarray|displaymath"

_TEX_HIDDEN = re.compile(
    r"\\begin\{(verbatim|lstlisting|minted|comment)\*?\}.*?(?:\\end\{\1\*?\}|\Z)"
    r"|\\verb\*?([^a-zA-Z\s])[^\n]*?\2|\\iffalse\b.*?(?:\\fi\b|\Z)|\\end\{document\}.*"
    r"|(?P<kept>\\[%\\])|(?P<comment>%[^\n]*)",
    re.DOTALL,
)
_MARKDOWN_HIDDEN = re.compile(
    r"^[ \t>]*(?P<fence>`{3,}|~{3,})(?P<language>[^`\n]*)\n(?P<code>.*?)"
    r"(?:^[ \t>]*(?P=fence)[`~]*[ \t]*$|\Z)|(?P<ticks>`+)[^\n]*?(?P=ticks)"
    r"|(?P<comment><!--.*?(?:-->|\Z))|^[ \t]*>[ >]*",
    re.DOTALL | re.MULTILINE,
)
_GIVEN = re.compile(r"(?is)(?:%+|<!--)\s*given\s*[:：](.*?)(?:-->)?")
_IN_PARAGRAPH = r"(?:(?!\n\s*\n).)"
_MATH = re.compile(
    rf"\\\\|\\\$|\$\$(?P<dollars>.*?)\$\$|\\\[(?P<brackets>{_IN_PARAGRAPH}{{0,20000}}?)\\\]"
    rf"|(?P<environment>\\begin\{{(?P<name>(?:{DISPLAYS})\*?)\}}.*?(?:\\end\{{(?P=name)\}}|\Z))"
    r"|\$(?P<inline>[^$\n]+)\$(?!\d|\$[^$]*\$\$)|\\\((?P<round>[^\n]{0,2000}?)\\\)",
    re.DOTALL,
)
_DISPLAY_END = re.compile(r"\$\$(?=\s)|\\\]|\\end\{")
COMMENT = re.compile(r"(?<!\\)%+([^\n]*)")


@dataclass(frozen=True)
class Passage:
    kind: Literal["display", "inline", "given"]
    text: str
    # The line of the file on which each of its own lines stands.
    lines: Sequence[int]
    # The words that lead up to it, and those that follow.
    lead: str = ""
    trail: str = ""


def read_file(path: Path) -> Iterator[Passage | Macro]:
    if (suffix := path.suffix.lower()) not in SUFFIXES:
        raise InputError(f"Only these kinds of file can be checked: {', '.join(SUFFIXES)}.")
    if path.stat().st_size > MAX_BYTES:
        raise PastLimit(f"It is past the limit of {MAX_BYTES // 10**6} MB.")
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise InputError("It is not UTF-8 text. Save it as UTF-8.")
    if suffix != ".ipynb":
        return passages(text, range(1, text.count("\n") + 2), is_tex=suffix == ".tex")
    return (found for cell in _markdown_cells(text) for found in passages(*cell))


def _markdown_cells(text: str) -> list[tuple[str, list[int]]]:
    """Each cell's text, and where its lines stand in the notebook's JSON."""
    try:
        cells = [(cell["cell_type"], "".join(cell["source"])) for cell in json.loads(text)["cells"]]
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise InputError(f"It is not a Jupyter notebook ({error}).") from None
    found, starts = [], _line_starts(text)
    for (kind, source), key in zip(
        cells, re.finditer(r'"source"\s*:\s*(\[\s*)?', text), strict=False
    ):
        first, count = bisect_right(starts, key.end()), source.count("\n") + 1
        spread = "\n" in (key[1] or "")  # Jupyter gives each line of a cell a line of the file
        if kind == "markdown":
            lines = [first + offset if spread else first for offset in range(count)]
            found.append((source.replace("\r", ""), lines))
    return found


def _line_starts(text: str) -> list[int]:
    return [0, *(found.end() for found in re.finditer("\n", text))]


def passages(text: str, lines: Sequence[int], is_tex: bool = False) -> Iterator[Passage | Macro]:
    """A condition within a display comes before that display."""
    starts, conditions = _line_starts(text), list[tuple[int, str]]()

    def passage(kind: Literal["display", "inline", "given"], body: str, at: int) -> Passage:
        first = bisect_right(starts, at) - 1
        own = lines[first : first + body.count("\n") + 1]
        lead = _DISPLAY_END.split(text[max(0, at - 200) : at].rstrip("$"))[-1]
        trail = re.sub(r"^(?:\$|\\\))", "", text[at + len(body) : at + len(body) + 120])
        return Passage(kind, body, own, lead, " ".join(trail.split("\n\n")[0].split("\n")))

    def without_comment(comment: re.Match[str], offset: int = 0) -> str:
        if given := _GIVEN.fullmatch(comment[0].strip()):
            conditions.append((offset + comment.start(), given[1]))
        return blank(comment[0])

    def hidden(found: re.Match[str]) -> str:
        groups = found.groupdict()
        if (groups.get("language") or "").strip().lower() in ("math", "{math}", "chain"):
            before, after = text[found.start() : found.start("code")], found[0][-3:]
            rest = found.end() - found.end("code") - len(after)
            return f"$${blank(before)[2:]}{found['code']}{' ' * rest} $$"
        return groups.get("kept") or (
            without_comment(found) if found["comment"] else blank(found[0])
        )

    text, macros = definitions((_TEX_HIDDEN if is_tex else _MARKDOWN_HIDDEN).sub(hidden, text))
    found: list[tuple[float, Passage | Macro]] = [*macros]
    for math in _MATH.finditer(text):
        if math.lastgroup:
            start = math.start(math.lastgroup)
            body = COMMENT.sub(partial(without_comment, offset=start), math[math.lastgroup])
            inline = math.lastgroup in ("inline", "round")
            found.append(
                (math.end() - 0.5, passage("inline" if inline else "display", body, start))
            )
    found += [(place, passage("given", body, place)) for place, body in conditions]
    return (item for _, item in sorted(found, key=lambda pair: pair[0]))

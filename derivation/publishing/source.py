"""Read Python source: the statements behind a chain, and what a module imports."""

import ast
import importlib.util
import re
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from ..chains import Chain


def read(path: str | Path) -> str:
    return importlib.util.decode_source(Path(path).read_bytes())


@lru_cache(maxsize=256)
def _statements(text: str) -> list[ast.stmt]:
    """The simple statements of a module, at any depth."""
    nodes = (node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.stmt))
    return sorted(
        (node for node in nodes if not hasattr(node, "body")), key=lambda node: node.lineno
    )


def imported_names(text: str, package: str) -> Iterator[str]:
    """Every name that may be a module which `text` imports."""
    for node in _statements(text):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            yield from (base, *(f"{base}.{alias.name}" for alias in node.names))


def _names(node: ast.stmt, context: type) -> set[str]:
    return {n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, context)}


@lru_cache(maxsize=256)
def _index(text: str) -> dict[int | str, list[ast.stmt]]:
    """For each line number, the statements on it; and for each name, those that assign it."""
    found = defaultdict(list)
    for statement in _statements(text):
        numbers = range(statement.lineno, (statement.end_lineno or 0) + 1)
        for key in (*numbers, *_names(statement, ast.Store)):
            found[key].append(statement)
    return found


@lru_cache(maxsize=1024)
def _excerpt(text: str, numbers: frozenset[int], name: str) -> str:
    """The statements on those lines or that assign `name`, and those that they use directly."""
    index, lines = _index(text), text.split("\n")
    chosen = {statement for number in numbers for statement in index[number]} | {*index[name][-1:]}
    for statement in list(chosen):
        for used in _names(statement, ast.Load) if name else ():
            chosen.update([s for s in index[used] if s.lineno < statement.lineno][-1:])
    spans = sorted({(s.lineno - 1, s.end_lineno) for s in chosen})
    return "\n".join(textwrap.dedent("\n".join(lines[start:end])) for start, end in spans)


@lru_cache(maxsize=1024)
def highlighted(code: str) -> str:
    html = highlight(code, PythonLexer(), HtmlFormatter(cssclass="highlight", wrapcode=True))
    # Names, operators and punctuation need no colour, yet would be a quarter of a page's elements.
    return re.sub(r'<span class="[nop]">([^<]*)</span>', r"\1", html)


def source_html(chain: Chain, path: str, name: str) -> str:
    """The code that made `chain`, which the module at `path` calls `name`."""
    numbers: dict[str, set[int]] = {path: set()}
    for file, number in (line.origin for line in chain.lines):
        numbers.setdefault(file, set()).add(number)
    excerpts = (
        f"# {Path(file).name}\n" + _excerpt(read(file), frozenset(found), name * (file == path))
        for file, found in numbers.items()
        if Path(file).is_file()
    )
    return highlighted("\n\n".join(excerpts))

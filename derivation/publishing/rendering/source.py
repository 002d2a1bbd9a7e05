"""Read Python source: the statements behind a chain, and what a module imports."""

import ast
import importlib.util
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from ...chains import Chain
from .excerpts import excerpt, functions_at, outline

_LIBRARY = Path(__file__).parents[2]


def read(path: str | Path) -> str:
    return importlib.util.decode_source(Path(path).read_bytes())


@lru_cache(maxsize=256)
def _imports(text: str) -> list[ast.Import | ast.ImportFrom]:
    return [n for n in ast.walk(ast.parse(text)) if isinstance(n, ast.Import | ast.ImportFrom)]


def imported_names(text: str, package: str) -> Iterator[str]:
    """Every name that may be a module which `text` imports."""
    for node in _imports(text):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        else:
            base = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            yield from (base, *(f"{base}.{alias.name}" for alias in node.names))


@lru_cache(maxsize=1024)
def highlighted(code: str) -> str:
    html = highlight(code, PythonLexer(), HtmlFormatter(cssclass="highlight", wrapcode=True))
    # Names, operators and punctuation need no colour, yet would be a quarter of a page's elements.
    return re.sub(r'<span class="[nop]">([^<]*)</span>', r"\1", html)


def listing(chain: Chain, path: str, name: str) -> str:
    """The code that made `chain`, which the module at `path` calls `name`."""
    numbers: dict[str, set[int]] = {path: set()}
    for file, number in (line.origin for line in chain.lines):
        if Path(file).is_file():
            numbers.setdefault(file, set()).add(number)
    texts = {file: read(file) for file in numbers}
    makers = frozenset(n for file in numbers for n in functions_at(texts[file], numbers[file]))

    def shown(file: str) -> str:
        text, lines = texts[file], frozenset(numbers[file])
        if Path(file).is_relative_to(_LIBRARY) and Path(file).parent != Path(path).parent:
            return outline(text, lines)
        return excerpt(text, lines, name if file == path else "", makers)

    return "\n\n".join(f"# {Path(file).name}\n{shown(file)}" for file in numbers)


def source_html(chain: Chain, path: str, name: str) -> str:
    return highlighted(listing(chain, path, name))

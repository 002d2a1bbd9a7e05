"""A notebook's source: what it runs, and the copy that a reader downloads."""

import re
from copy import deepcopy
from functools import lru_cache
from pathlib import Path
from typing import Any

import jupytext
import nbformat

from ..rendering import PublishError, imported_names


def read_notebook(path: Path) -> Any:
    """The same object for the same text, so copy it before any change."""
    try:
        return _parse(path.read_text(encoding="utf-8-sig"), path.suffix)
    except (ValueError, nbformat.ValidationError) as error:
        raise PublishError(f"it cannot be read as a notebook in UTF-8: {error}") from error


@lru_cache(maxsize=64)
def _parse(text: str, suffix: str) -> Any:
    notebook = jupytext.reads(text, fmt={"extension": suffix})
    if suffix == ".md":  # jupytext makes a cell of the front matter that is meant for the site
        first = notebook.cells[0] if notebook.cells else None
        if first and first.cell_type == "raw" and first.source.startswith("---"):
            del notebook.cells[0]
    if suffix != ".ipynb":
        for number, cell in enumerate(notebook.cells):
            cell["id"] = f"cell-{number}"  # the default is random
    return notebook


def empty(suffix: str) -> bytes:
    return jupytext.writes(nbformat.v4.new_notebook(), fmt={"extension": suffix}).encode()


def _code_cells(notebook: Any) -> list[Any]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def imports(notebook: Any) -> list[str]:
    """The modules that its code may import. A cell need not be plain Python."""
    found: list[str] = []
    for cell in _code_cells(notebook):
        statements = r"\bfrom +[\w.]+ +import *(?:\([^)]*\)|.*)|\bimport +.*"
        for statement in re.findall(statements, cell.source.replace("\\\n", " ")):
            try:
                found += imported_names(statement, "")
            except SyntaxError, ImportError:
                continue
    return found


def program(notebook: Any) -> str:
    """All that decides a notebook's outputs, of what it holds itself."""
    return repr([(cell.source, cell.metadata.get("tags")) for cell in _code_cells(notebook)])


def with_outputs(notebook: Any, run: Any) -> Any:
    """`notebook`, with the outputs of a `run` of the same program; or with none."""
    notebook = deepcopy(notebook)
    for number, cell in enumerate(_code_cells(notebook)):
        ran = _code_cells(run)[number] if run else {}
        cell.outputs = deepcopy(ran.get("outputs", []))
        cell.execution_count = ran.get("execution_count")
    if run:
        made = {"language_info", "widgets"} & run.metadata.keys()
        notebook.metadata.update({key: run.metadata[key] for key in sorted(made)})
    return notebook


def download(notebook: Any) -> bytes:
    notebook = deepcopy(notebook)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":  # links to the site's other pages would lead nowhere
            cell.source = re.sub(r"\[([^\]]+)\]\((?![a-z]+:)[^)]*\.md[^)]*\)", r"\1", cell.source)
    return jupytext.writes(notebook, fmt="ipynb").encode()

"""Run a module on past a false step, so that a preview can still show its sound chains."""

import ast
from collections.abc import Iterator
from pathlib import Path
from traceback import walk_tb
from typing import Any

from ..rendering import read

Fault = tuple[BaseException, set[str]]  # an error, and the names that it left undefined


def salvage(path: Path, error: BaseException) -> tuple[dict[str, Any], list[Fault]]:
    """What the module at `path` defines without the statements that fail, and how they fail."""
    for frame, line in walk_tb(error.__traceback__):
        if frame.f_code.co_name == "<module>" and Path(frame.f_code.co_filename) == path:
            return frame.f_globals, list(_resume(path, frame.f_globals, line, error))
    return {}, [(error, set())]


def _resume(path: Path, values: dict[str, Any], line: int, error: BaseException) -> Iterator[Fault]:
    rest = [pair for pair in _statements(ast.parse(read(path)).body) if pair[0] >= line]
    yield error, _forget(rest[0][1], values)
    for _, statement in rest[1:]:
        try:
            exec(compile(ast.Module([statement], []), path, "exec"), values)
        except NameError:  # it builds on a statement that failed
            _forget(statement, values)
        except (Exception, SystemExit) as later:
            yield later, _forget(statement, values)


def _statements(body: list[ast.stmt]) -> Iterator[tuple[int, ast.stmt]]:
    """Each statement after its last line's number. One in a `with` gets a `with` of its own."""
    for statement in body:
        if isinstance(statement, ast.With):
            for end, inner in _statements(statement.body):
                yield end, ast.copy_location(ast.With(statement.items, [inner]), statement)
        else:
            yield statement.end_lineno or 0, statement


def _forget(statement: ast.stmt, values: dict[str, Any]) -> set[str]:
    """Drop what `statement` assigns: an earlier value must not pass for the finished chain."""
    nodes = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
    names = {node.id for node in nodes if isinstance(node.ctx, ast.Store)}
    for name in names:
        values.pop(name, None)
    return names

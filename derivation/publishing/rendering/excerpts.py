"""Cut a module down to the statements that matter, so that what is left is still Python."""

import ast
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import lru_cache

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


@dataclass(frozen=True, eq=False)
class _Unit:
    """Statements that are shown whole or not at all."""

    nodes: tuple[ast.stmt, ...]
    lines: range
    # The opening lines of the blocks around it.
    headers: tuple[int, ...]
    binds: frozenset[str]
    uses: frozenset[str]
    attributes: frozenset[str]

    @property
    def is_definition(self) -> bool:
        return isinstance(self.nodes[0], _DEFINITIONS)

    @property
    def is_example(self) -> bool:
        return not isinstance(self.nodes[0], (*_DEFINITIONS, ast.Import, ast.ImportFrom))

    @property
    def is_short_example(self) -> bool:
        return self.is_example and len(self.lines) == 1


def _start(node: ast.stmt) -> int:
    return min(n.lineno for n in (node, *getattr(node, "decorator_list", ())))


def _unit(nodes: list[ast.stmt], headers: tuple[int, ...]) -> _Unit:
    binds, uses, attributes = set[str](), set[str](), set[str]()
    for node in (inner for statement in nodes for inner in ast.walk(statement)):
        match node:
            case ast.Name(id=name, ctx=ast.Load()):
                uses.add(name)
            case ast.Name(id=name) | ast.arg(arg=name):
                binds.add(name)
            case ast.AugAssign(target=ast.Name(id=name)):
                uses.add(name)
            case (
                ast.Attribute(value=ast.Name(id=name), ctx=ast.Store())
                | ast.Subscript(value=ast.Name(id=name), ctx=ast.Store())
            ):
                binds.add(name)
            case ast.Attribute(attr=name):
                attributes.add(name)
            case ast.alias(name=name, asname=other):
                binds.add(other or name)
    if isinstance(first := nodes[0], _DEFINITIONS):
        binds, uses = {first.name}, uses - binds
    lines = range(_start(first), (nodes[-1].end_lineno or 0) + 1)
    return _Unit(tuple(nodes), lines, headers, *map(frozenset, (binds, uses, attributes)))


def _split(
    body: list[ast.stmt], lines: list[str], opened: tuple[type, ...], headers: tuple[int, ...] = ()
) -> Iterator[_Unit]:
    groups: list[list[ast.stmt]] = []
    for node in body:
        if not groups or groups[-1][-1].end_lineno != node.lineno:  # else, after a semicolon
            groups.append([])
        groups[-1].append(node)
    for group in groups:
        inner: list[ast.stmt] = getattr(group[0], "body", [])
        if isinstance(group[0], opened) and _starts_its_line(inner[0], lines):
            header = range(_start(group[0]), _start(inner[0]))
            code = (n for n in header if lines[n - 1].strip()[:1] not in ("", "#"))
            yield from _split(inner, lines, opened, (*headers, *code))
        else:
            yield _unit(group, headers)


def _starts_its_line(node: ast.stmt, lines: list[str]) -> bool:
    return not lines[node.lineno - 1].encode()[: node.col_offset].strip()


@lru_cache(maxsize=256)
def _units(text: str, opened: tuple[type, ...] = (ast.With,)) -> list[_Unit]:
    return list(_split(ast.parse(text).body, text.split("\n"), opened))


def _at(units: list[_Unit], numbers: Collection[int]) -> set[_Unit]:
    return {unit for unit in units if any(number in unit.lines for number in numbers)}


def _text(units: Collection[_Unit], lines: list[str]) -> str:
    headers = {number for unit in units for number in unit.headers if lines[number - 1]}
    numbers = sorted(headers.union(*(unit.lines for unit in units)))
    return "\n".join(lines[number - 1] for number in numbers)


def functions_at(text: str, numbers: Collection[int]) -> set[str]:
    return {
        name for unit in _at(_units(text), numbers) if unit.is_definition for name in unit.binds
    }


@lru_cache(maxsize=1024)
def excerpt(text: str, numbers: frozenset[int], name: str, makers: frozenset[str]) -> str:
    """What is on those lines, the way from there to `name`, and the values that these start from.

    A call to one of `makers`, which may be in other modules, also counts as on those lines.
    """
    units = _units(text)

    def needs(unit: _Unit) -> set[_Unit]:
        # A function may use what is bound after it.
        known = units if unit.is_definition else units[: units.index(unit)]
        last = {bound: other for other in known for bound in other.binds}
        return {last[used] for used in unit.uses if used in last}

    chosen = _at(units, numbers)
    named = [unit for unit in units if name in unit.binds][-1:]
    reached, waiting = dict[_Unit, set[_Unit]](), [*named, *chosen]
    while waiting:
        if (unit := waiting.pop()) not in reached:
            reached[unit] = needs(unit)
            waiting += reached[unit]
    chosen |= {unit for unit in reached if makers & (unit.uses | unit.attributes)}
    while between := {unit for unit in reached if reached[unit] & chosen} - chosen:
        chosen |= between
    chosen |= {*named}
    chosen |= {needed for unit in chosen for needed in reached[unit] if needed.is_example}
    # Further back, only what takes one line: the example's own numbers and symbols.
    while short := {u for unit in chosen for u in reached[unit] if u.is_short_example} - chosen:
        chosen |= short
    return _text(chosen, text.split("\n"))


@lru_cache(maxsize=256)
def outline(text: str, numbers: frozenset[int]) -> str:
    """For the library's long functions: each one's head, `...`, and what is on those lines."""
    lines = text.split("\n")
    for node in ast.parse(text).body:
        if isinstance(node, ast.FunctionDef) and _starts_its_line(node.body[0], lines):
            for argument in ast.walk(node.args):
                if isinstance(argument, ast.arg):
                    argument.annotation = None
            start, end = _start(node) - 1, _start(node.body[0]) - 1
            head = f"def {node.name}({ast.unparse(node.args)}):\n    ..."
            lines[start:end] = [head, *[""] * (end - start - 1)]
    return _text(_at(_units(text, (ast.With, ast.FunctionDef)), numbers), lines)

"""Runs in Pyodide: zip the Python that the browser needs.

What every check imports is compiled, which is what makes the start fast. The rest comes as source,
so that a module which SymPy imports late is never missing.
"""

import ast
import marshal
import re
import sys
from collections.abc import Iterator
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from zipfile import ZipFile, ZipInfo

PACKAGES = Path("/packages")
UNREACHED = re.compile(
    r"""(.*/)?(tests|benchmarks)/
    | derivation/(figures|publishing|topics)/
    | sympy/(parsing/(autolev|latex|c|fortran)|crypto|liealgebras|categories)/
    | sympy/(diffgeom|vector)/
    | sympy/physics/(?!units/|__init__|matrices)
    | (_pyrepl|curses|dbm|email|html|http|multiprocessing|pydoc_data|sqlite3)/
    | (unittest|wsgiref|xml|xmlrpc)/
    | (doctest|ftplib|imaplib|mailbox|optparse|pdb|pickletools|pydoc|smtplib|tarfile)\.py
    | encodings/(cp(?!437)|iso|mac|koi|euc|shift)""",
    re.VERBOSE,
)


def sources(*packages: str) -> Iterator[tuple[str, bytes]]:
    for package in packages:
        for path in sorted((PACKAGES / package).rglob("*.py")):
            yield path.relative_to(PACKAGES).as_posix(), path.read_bytes()


def standard_library() -> Iterator[tuple[str, bytes]]:
    with ZipFile(next(path for path in sys.path if path.endswith(".zip"))) as library:
        for name in library.namelist():
            if name.endswith(".py"):
                yield name, library.read(name)


def imported() -> set[str]:
    """The files that the usual steps and densities need."""
    sys.dont_write_bytecode = True
    sys.path.append(str(PACKAGES))
    from derivation.browser import loss, steps

    list(steps(r"\log(a b) = \log a + \log b = \sum_{i=1}^n x_i", "a > 0, b > 0", "en"))
    list(steps(r"\nabla_x x^\top x = x", r"x \in \mathbb{R}^n", "en"))
    list(steps(r"\int_0^\infty e^{-x} dx = 1", "", "en"))
    list(loss(r"\frac{1}{2} e^{-|y - m|}", "y", "m", "", "en"))
    files = (getattr(module, "__file__", None) for module in list(sys.modules.values()))
    return {re.sub(rf"^{PACKAGES}/|.*\.zip/", "", file) for file in files if file}


def shorten_docstrings(node: ast.Module | ast.ClassDef | ast.FunctionDef) -> None:
    """They are a third of SymPy. Python's own -OO would drop the assertions too."""
    match node.body:
        case [ast.Expr(ast.Constant(str()) as docstring), *_]:
            docstring.value = " "
    for child in node.body:
        if isinstance(child, ast.ClassDef | ast.FunctionDef):
            shorten_docstrings(child)


def compiled(name: str, source: bytes) -> bytes:
    shorten_docstrings(tree := ast.parse(source))
    unchecked = (1).to_bytes(4, "little") + bytes(8)  # there is no source to compare it with
    return MAGIC_NUMBER + unchecked + marshal.dumps(compile(tree, name, "exec", dont_inherit=True))


def pack(part: str, output: str) -> None:
    if part == "derivation":
        files = dict(sources("derivation"))
        needed = {name for name in files if not UNREACHED.match(name)}
    else:
        files, needed = dict((*standard_library(), *sources("mpmath", "sympy"))), imported()
    with ZipFile(output, "w") as archive:
        for name, source in files.items():
            if name in needed:
                archive.writestr(ZipInfo(f"{name}c"), compiled(name, source))
            elif not UNREACHED.match(name):
                archive.writestr(ZipInfo(name), source)

"""Import the author's modules, and import again only those that an edit has touched."""

import hashlib
import importlib
import sys
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import reduce
from pathlib import Path
from types import ModuleType, SimpleNamespace

from ...chains import StepError
from ...expressions import InputError
from ...losses import DensityError
from ..rendering import PublishError, imported_names, read
from .backlog import Backlog
from .salvage import salvage

_LIBRARY = Path(__file__).resolve().parents[2]
_ABSENT = sentinel("_ABSENT")


def _loaded_library() -> set[str]:
    return {name for name in sys.modules if name.split(".")[0] == _LIBRARY.name}


def _contents(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except OSError:
        return None


@dataclass
class _Broken:
    """What is left of a module whose import failed."""

    values: SimpleNamespace
    # Each error's message, with the names that it concerns.
    errors: dict[str, set[str]]


@dataclass
class Modules:
    """The Python files under `folders`, by module name, as they were when they were imported."""

    folders: list[Path]
    # Whether a module's sound chains are shown in spite of its false ones.
    previewing: bool = False
    sources: dict[str, tuple[Path, bytes | None]] = field(default_factory=dict)
    backlog: Backlog = field(default_factory=Backlog)
    _edited: set[str] = field(default_factory=set)
    # The files and folders that were looked for in vain.
    _absent: set[Path] = field(default_factory=set)
    _broken: dict[str, _Broken] = field(default_factory=dict)
    # The errors of the modules that this page uses, and whether the page shows each yet.
    _shown: dict[str, bool] = field(default_factory=dict)
    # What the plugin itself runs on stays: a second copy of its classes would not be recognised.
    _fixed: set[str] = field(default_factory=_loaded_library)
    # Each module's file, and the names that it imports. Both are looked up once in a build.
    _paths: dict[str, Path | None] = field(default_factory=dict)
    _imports: dict[str, list[str]] = field(default_factory=dict)

    def _path(self, name: str) -> Path | None:
        if name not in self._paths:
            self._paths[name] = next(self._files(name.split(".")), None)
        return self._paths[name]

    def _files(self, parts: list[str]) -> Iterator[Path]:
        if not all(parts):
            return
        for folder in [_LIBRARY.parent] if parts[0] == _LIBRARY.name else self.folders:
            stem = folder.joinpath(*parts)
            for path in stem / "__init__.py", stem.with_suffix(".py"):
                if path.is_file():
                    yield path
                elif not path.exists():
                    while not path.parent.exists():
                        path = path.parent
                    self._absent.add(path)

    def _imported_by(self, name: str, path: Path) -> list[str]:
        if name not in self._imports:
            parent = name.rpartition(".")[0]
            self._imports[name] = [parent]
            with suppress(SyntaxError, ImportError, ValueError):  # importing it will say so
                package = name if path.stem == "__init__" else parent
                self._imports[name] += imported_names(read(path), package)
        return self._imports[name]

    def _closure(self, names: Iterable[str]) -> dict[str, Path]:
        """The author's modules among `names`, and those that they import."""
        found, waiting = dict[str, Path](), list(names)
        while waiting:
            name = waiting.pop()
            if name not in found and name not in self._fixed and (path := self._path(name)):
                found[name] = path
                waiting += self._imported_by(name, path)
        return found

    def _needs(self, name: str) -> set[str]:
        """`name` and all that it imports, whether or not their files still exist."""
        return {name}.union(*(self._imports[user] for user in self._closure([name])))

    def track(self, names: Iterable[str]) -> str:
        """Watch `names` and all that they import. Returns a fingerprint of their sources."""
        closure = self._closure(names)
        for name in closure.keys() - self.sources.keys():
            self.sources[name] = closure[name], _contents(closure[name])
        sources = [self.sources[name] for name in sorted(closure)]
        return hashlib.sha256(repr(sources).encode()).hexdigest()

    def changes(self) -> dict[Path, bytes | None]:
        """The files that are not as the build saw them. Another thread may ask."""
        found = {path: _contents(path) for path in self._absent.copy() if path.exists()}
        for path, old in self.sources.copy().values():
            if (new := _contents(path)) != old:
                found[path] = new
        return found

    def begin_build(self, may_postpone: bool) -> None:
        """Forget what has been edited. Once the backlog is done, a build postpones nothing."""
        is_behind = self.backlog.is_at_work
        self.backlog.interrupt()
        changed = self.changes().keys()
        self.backlog.begin_build(may_postpone and bool(changed or is_behind or not self.sources))
        self._broken.clear()
        if not changed:
            return
        self._absent, self._paths, self._imports = set(), {}, {}
        edited = {name for name, (path, _) in self.sources.items() if path in changed}
        edited |= {name for name, path in self._closure(self.sources).items() if path in changed}
        self._edited = edited
        for name in [name for name in self.sources if edited & self._needs(name)]:
            del self.sources[name]
            sys.modules.pop(name, None)
            # `from package import module` would still find the old one on its package.
            parent, _, child = name.rpartition(".")
            vars(sys.modules.get(parent, ModuleType(""))).pop(child, None)
        importlib.invalidate_caches()

    def end_build(self) -> None:
        self.backlog.work_off(self._import)

    def find(self, address: str) -> tuple[object, str, str]:
        """For `module.name.attribute`: the object, its module's file, and `name.attribute`."""
        parts = address.split(".")
        cut = next((k for k in range(len(parts) - 1, 0, -1) if self._path(".".join(parts[:k]))), 0)
        if not cut:
            where = " or ".join(map(str, self.folders))
            raise PublishError(f"there is no module for {address} in {where}. Write module.name")
        module, name = ".".join(parts[:cut]), ".".join(parts[cut:])
        found, path = self._load(module, parts[cut]), str(self._path(module))
        try:
            with self._importing():  # a name that is imported lazily is imported now
                found = reduce(
                    lambda owner, part: getattr(owner, part, _ABSENT), parts[cut:], found
                )
        except (Exception, SystemExit) as error:
            raise PublishError(self._describe(module, error)) from error
        if found is _ABSENT:
            raise PublishError(f"{path} has nothing named {name}")
        return found, path, name

    def unshown_errors(self) -> list[str]:
        """At the end of a page: the errors of its modules that concern none of its chains."""
        errors, self._shown = self._shown, {}
        return [message for message, shown in errors.items() if not shown]

    def _load(self, name: str, wanted: str) -> object:
        if name not in self.sources:
            self.track([name])
        if name not in self._broken and name not in sys.modules:
            with self.backlog.turn_of(name, name in self._edited):
                self._import(name)
        if name in self._broken:
            return self._remains(self._broken[name], wanted)
        module = sys.modules[name]
        if Path(module.__file__ or "").resolve() != self._path(name):
            raise PublishError(f"Python already has another module named {name}: rename yours")
        return module

    def _remains(self, broken: _Broken, wanted: str) -> object:
        for message, names in broken.errors.items():
            if wanted in names or not self.previewing:
                self._shown[message] = True
                raise PublishError(message)
            self._shown.setdefault(message, False)
        if not hasattr(broken.values, wanted):
            raise PublishError("it waits for the error on this page to be mended")
        return broken.values

    @contextmanager
    def _importing(self) -> Iterator[None]:
        # Cached bytecode would miss a same-length edit within one second, such as + for −.
        path, bytecode = sys.path[:], sys.dont_write_bytecode
        sys.path[:0], sys.dont_write_bytecode = map(str, self.folders), True
        try:
            yield
        finally:
            sys.path[:], sys.dont_write_bytecode = path, bytecode

    def _import(self, name: str) -> None:
        try:
            with self._importing():
                importlib.import_module(name)
        # Anything the author's code raises fails the build. An exit would end it as a success.
        except (Exception, SystemExit) as error:
            self._broken[name] = self._what_is_left(name, error)

    def _what_is_left(self, name: str, error: BaseException) -> _Broken:
        if not (self.previewing and isinstance(error, StepError | DensityError | InputError)):
            return _Broken(SimpleNamespace(), {self._describe(name, error): set()})
        values, faults = salvage(self.sources[name][0], error)
        errors: dict[str, set[str]] = {}
        for fault, names in faults:
            errors.setdefault(self._describe(name, fault), set()).update(names)
        return _Broken(SimpleNamespace(**values), errors)

    def _describe(self, name: str, error: BaseException) -> str:
        own = {str(path) for path, _ in self.sources.values()}
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename in own]
        where = f"{frames[-1].filename}, line {frames[-1].lineno}" if frames else name
        return f"{where}: {type(error).__name__}: {error}"

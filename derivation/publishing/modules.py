"""Import the author's modules, and import again only those that an edit has touched."""

import hashlib
import importlib
import sys
import traceback
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType

from .page import PublishError
from .source import imported_names, read

_LIBRARY = Path(__file__).resolve().parent.parent


@dataclass
class Modules:
    """The Python files under `folders`, by module name, as they were when they were imported."""

    folders: list[Path]
    sources: dict[str, tuple[Path, bytes]] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)

    def _path(self, name: str) -> Path | None:
        own = [_LIBRARY.parent] if name.split(".")[0] == _LIBRARY.name else self.folders
        stems = (folder.joinpath(*name.split(".")) for folder in own if all(name.split(".")))
        paths = (p for stem in stems for p in (stem / "__init__.py", stem.with_suffix(".py")))
        return next((path for path in paths if path.is_file()), None)

    def closure(self, names: Iterable[str]) -> dict[str, Path]:
        """The project's modules among `names`, and those that they import."""
        found, waiting = dict[str, Path](), list(names)
        while waiting:
            if (name := waiting.pop()) and name not in found and (path := self._path(name)):
                found[name] = path
                package = name if path.stem == "__init__" else name.rpartition(".")[0]
                waiting.append(name.rpartition(".")[0])
                with suppress(SyntaxError, ImportError, ValueError):  # importing it will say so
                    waiting += imported_names(read(path), package)
        return found

    def fingerprint(self, names: Iterable[str]) -> str:
        contents = (path.read_bytes() for _, path in sorted(self.closure(names).items()))
        return hashlib.sha256(b"\0".join(contents)).hexdigest()

    def forget_edited(self) -> None:
        self.failures.clear()
        edited = {
            name
            for name, (path, old) in self.sources.items()
            if not path.is_file() or path.read_bytes() != old
        }
        stale = (
            [name for name in self.sources if edited & {name, *self.closure([name])}]
            if edited
            else []
        )
        for name in stale:
            del self.sources[name]
            sys.modules.pop(name, None)
            # `from package import module` would still find the old one on its package.
            parent, _, child = name.rpartition(".")
            vars(sys.modules.get(parent, ModuleType(""))).pop(child, None)
        importlib.invalidate_caches()

    def find(self, address: str) -> tuple[object, str, str]:
        """For `module.name.attribute`: the object, its module's file, and `name.attribute`."""
        parts = address.split(".")
        cut = next((k for k in range(len(parts) - 1, 0, -1) if self._path(".".join(parts[:k]))), 0)
        if not cut:
            where = " or ".join(map(str, self.folders))
            raise PublishError(f"there is no module for {address} in {where}. Write module.name")
        found = module = self._load(".".join(parts[:cut]))
        for part in parts[cut:]:
            if not hasattr(found, part):
                raise PublishError(f"{module.__file__} has nothing named {'.'.join(parts[cut:])}")
            found = getattr(found, part)
        return found, str(module.__file__), ".".join(parts[cut:])

    def track(self, names: Iterable[str]) -> None:
        for name, path in self.closure(names).items():
            # The library stays as it is: a second copy of its classes would not be recognised.
            if not path.is_relative_to(_LIBRARY) or path.is_relative_to(_LIBRARY / "topics"):
                self.sources.setdefault(name, (path, path.read_bytes()))

    def _load(self, name: str) -> ModuleType:
        if name not in self.sources:
            self.track([name])
        if name not in self.failures and name not in sys.modules:
            self._import(name)
        if name in self.failures:
            raise PublishError(self.failures[name])
        module = sys.modules[name]
        if Path(module.__file__ or "").resolve() != self._path(name):
            raise PublishError(f"Python already has another module named {name}: rename yours")
        return module

    def _import(self, name: str) -> None:
        # Cached bytecode would miss a same-length edit within one second, such as + for −.
        path, bytecode = sys.path[:], sys.dont_write_bytecode
        sys.path[:0], sys.dont_write_bytecode = map(str, self.folders), True
        try:
            importlib.import_module(name)
        # Anything the author's code raises fails the build. An exit would end it as a success.
        except (Exception, SystemExit) as error:
            own = {str(path) for path, _ in self.sources.values()}
            frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename in own]
            where = f"{frames[-1].filename}, line {frames[-1].lineno}" if frames else name
            self.failures[name] = f"{where}: {type(error).__name__}: {error}"
        finally:
            sys.path[:], sys.dont_write_bytecode = path, bytecode

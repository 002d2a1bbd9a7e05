"""The files that the browser downloads to run the checker. They are made once, and kept."""

import gzip
import json
import shutil
import subprocess
from collections.abc import Iterable
from hashlib import sha256
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory

import mpmath
import sympy

import derivation

HERE, PACKAGE = Path(__file__).parent, Path(derivation.__file__).parent
# What is served as npm ships it.
COPIED = {
    "pyodide": ["pyodide.mjs", "pyodide.asm.mjs"],
    "mathlive": ["mathlive.min.mjs", "LICENSE.txt", "fonts/*.woff2"],
}
_PYODIDE = """Pyodide: Mozilla Public License 2.0. Its source is at https://github.com/pyodide/pyodide.
Python: Copyright (c) 2001 Python Software Foundation, https://docs.python.org/3/license.html.
The libraries are cut down and compiled, without their docstrings."""


def digest(paths: Iterable[Path], *words: str) -> str:
    parts = [*(path.read_bytes() for path in sorted(paths)), *map(str.encode, words)]
    return sha256(b"\0".join(parts)).hexdigest()[:12]


def checker_digest() -> str:
    """It changes with the checker's code, and not with the math of the pages."""
    sources = (
        path
        for path in PACKAGE.rglob("*.py")
        if path.relative_to(PACKAGE).parts[0] not in ("figures", "publishing", "topics")
    )
    return digest([*sources, *HERE.glob("pack.*")], sympy.__version__, mpmath.__version__)


def _notices() -> str:
    licences = (
        f"{name}\n\n{file.read_text(encoding='utf-8')}"
        for name in ("sympy", "mpmath")
        for file in metadata.files(name) or ()
        if file.name == "LICENSE"
    )
    return "\n\n".join([_PYODIDE, *licences])


class Bundle:
    def __init__(self, project: Path) -> None:
        self.modules, self.cache = project / "node_modules", project / ".cache" / "checker"

    @property
    def can_be_made(self) -> bool:
        return bool(shutil.which("node")) and all((self.modules / n).is_dir() for n in COPIED)

    def archives(self) -> dict[str, Path]:
        """Compressed here, so that the download is as small from any server."""
        release = self.modules / "pyodide" / "package.json"
        versions = sympy.__version__, mpmath.__version__
        keys = {
            "wasm": digest([release]),
            "libraries": digest([release, *HERE.glob("pack.*")], *versions),
            "derivation": digest([release], checker_digest()),
        }
        return {part: self._archive(part, key) for part, key in keys.items()}

    def _archive(self, part: str, key: str) -> Path:
        # Some servers would unpack a file whose name ends in .gz.
        path = self.cache / f"{part}-{key}.bin"
        if not path.exists():
            self.cache.mkdir(parents=True, exist_ok=True)
            for stale in set(self.cache.glob(f"{part}-*.bin")) - {path}:
                stale.unlink(missing_ok=True)
            with TemporaryDirectory(dir=self.cache) as scratch:
                made = Path(scratch, part)
                made.write_bytes(gzip.compress(self._contents(part, made), 6, mtime=0))
                made.replace(path)
        return path

    def _contents(self, part: str, scratch: Path) -> bytes:
        if part == "wasm":
            return (self.modules / "pyodide" / "pyodide.asm.wasm").read_bytes()
        folders = [PACKAGE, *sympy.__path__, *mpmath.__path__]
        command = ["node", HERE / "pack.mjs", self.modules, part, scratch, *folders]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
        if done.returncode:
            raise RuntimeError(f"Pyodide could not pack the checker:\n{done.stderr[-2000:]}")
        return scratch.read_bytes()

    def publish(self, archives: dict[str, Path], folder: Path) -> None:
        files = {folder / path.name: path for path in archives.values()}
        for package, patterns in COPIED.items():
            for path in (p for pattern in patterns for p in (self.modules / package).glob(pattern)):
                # Not every server knows that .mjs is a script.
                name = path.relative_to(self.modules).as_posix().replace(".mjs", ".js")
                files[folder / name] = path
        for target, path in files.items():
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, target)
        (folder / "notices.txt").write_text(_notices(), encoding="utf-8")
        lock = json.loads((self.modules / "pyodide" / "pyodide-lock.json").read_bytes())
        manifest = {
            "archives": {
                part: {"name": path.name, "size": path.stat().st_size}
                for part, path in archives.items()
            },
            "lock": {"info": lock["info"], "packages": {}},
        }
        (folder / "manifest.json").write_text(json.dumps(manifest), encoding="utf-8")

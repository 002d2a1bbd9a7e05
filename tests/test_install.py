"""Install into new environments outside the checkout, as a user would."""

import shutil
import subprocess
import sys

import pytest

from tests.publishing.test_own_site import documented_site
from tests.scratch import ROOT

pytestmark = pytest.mark.install
PROGRAM = """
import importlib.metadata, importlib.resources, importlib.util, sympy, derivation
from derivation import Chain, check, derive_loss, exact_least_squares
assert importlib.metadata.distribution("checked-derivation")
assert "site-packages" in derivation.__file__ and not importlib.util.find_spec("mkdocs")
assert importlib.resources.files("derivation").joinpath("py.typed").is_file()
y, m = sympy.symbols("y m", real=True)
assert check(sympy.sqrt(y**2), y).status == "refuted"
assert Chain((y + 1) ** 2).equals(y**2 + 2 * y + 1, "expand").lines
assert derive_loss(sympy.exp(-abs(y - m)) / 2, y, m).function([1, 5], 2).tolist() == [1, 3]
assert exact_least_squares([[1], [1]], ["0.1", "0.2"]) == [sympy.Rational(3, 20)]
"""


def run(folder, *command):
    result = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def install(folder, requirement):
    run(folder, sys.executable, "-m", "venv", "env")
    python = folder / "env/bin/python"
    run(
        folder,
        python,
        "-m",
        "pip",
        "install",
        "-q",
        "--no-compile",
        "-c",
        ROOT / "constraints.txt",
        requirement,
    )
    return python


def repository(folder):
    """A full repository. To install from a shallow clone, git starts processes without end."""
    own = folder / "repository"
    shutil.copytree(ROOT / "derivation", own / "derivation", ignore=lambda *_: ["__pycache__"])
    for name in "pyproject.toml", "README.md", "LICENSE":
        shutil.copy(ROOT / name, own)
    author = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    for command in ["init"], ["add", "."], [*author, "commit", "-m", "Add the package"]:
        run(own, "git", *command)
    return own


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(folder, sys.executable, "-m", "build", "--wheel", "--outdir", folder, ROOT)
    return next(folder.glob("*.whl"))


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_core_works_once_installed(source, wheel, tmp_path):
    python = install(
        tmp_path, wheel if source == "wheel" else f"git+{repository(tmp_path).as_uri()}"
    )
    assert "arg min" in run(tmp_path, python, "-m", "derivation")
    assert r"\begin{aligned}" in run(tmp_path, python, "-m", "derivation", "--latex")
    run(tmp_path, python, "-c", PROGRAM)


def test_the_plugin_extra_is_light_and_builds_a_teachers_site(wheel, tmp_path):
    python = install(tmp_path, f"{wheel}[plugin]")
    run(tmp_path, python, "-m", "compileall", "-q", "-j0", "-x", "/tests?/", "env")
    files = (path for path in (tmp_path / "env").rglob("*") if not path.is_symlink())
    assert sum(path.stat().st_size for path in files) < 400 * 10**6
    course = documented_site(tmp_path / "course")
    run(course, python, "-m", "mkdocs", "build", "--strict")
    assert "<math" in (course / "site/index.html").read_text(encoding="utf-8")
    assert (course / "site/assets/derivation/math.woff2").is_file()

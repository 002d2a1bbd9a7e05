from graphlib import TopologicalSorter

import pytest

from derivation.publishing.source import imported_names, read
from tests.scratch import ROOT, python

# Each part may import only those before it.
ORDER = """
    checking writing nodes notation printing plaintext lines integrals chain numeric support
    log_density likelihood least_squares __init__ drawing topics publishing __main__
""".split()
FILES = sorted((ROOT / "derivation").rglob("*.py"))


def imports(path):
    return set(imported_names(read(path), ".".join(path.relative_to(ROOT).parts[:-1])))


@pytest.mark.parametrize("path", FILES, ids=lambda path: str(path.relative_to(ROOT)))
def test_imports_run_downward(path):
    own = path.relative_to(ROOT).parts[1].removesuffix(".py")
    names = [name.split(".") for name in imports(path) if "." in name]
    used = {
        name[1] if name[1] in ORDER else "__init__" for name in names if name[0] == "derivation"
    }
    assert max(map(ORDER.index, used), default=0) <= ORDER.index(own)


def test_no_two_modules_import_each_other():
    def name(path):
        return ".".join(path.relative_to(ROOT).with_suffix("").parts)

    TopologicalSorter({name(path): imports(path) for path in FILES}).prepare()  # raises on a cycle


@pytest.mark.parametrize(("half", "other"), [("proving", "refuting"), ("refuting", "proving")])
def test_the_two_halves_of_the_checker_share_no_rule(half, other):
    used = [name for path in FILES if half in path.parts for name in imports(path)]
    assert used and not [name for name in used if other in name]


def test_one_file_knows_mkdocs():
    assert [p.name for p in FILES if any(n.startswith("mkdocs") for n in imports(p))] == [
        "plugin.py"
    ]


def test_importing_the_package_loads_no_topic_and_nothing_heavy():
    loaded = python(ROOT, "-c", "import sys, derivation; print(*sys.modules)").stdout.split()
    heavy = ("mkdocs", "numpy", "scipy", "derivation.topics", "derivation.publishing")
    assert "derivation.chains" in loaded and not [name for name in loaded if name.startswith(heavy)]

from graphlib import TopologicalSorter

import pytest

from derivation.publishing.rendering.source import imported_names, read
from tests.scratch import ROOT, python

# Each part may import only those before it.
ORDER = """
    expressions text checking chains documents numeric losses notation least_squares __init__
    browser figures topics publishing __main__
""".split()
FILES = sorted((ROOT / "derivation").rglob("*.py"))


def name(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


MODULES = {name(path): path for path in FILES}
PACKAGES = {name(path) for path in FILES if path.stem == "__init__"}


def imports(path):
    return set(imported_names(read(path), ".".join(path.relative_to(ROOT).parts[:-1])))


def _is_exported(name):
    """`from ..text import latex` takes the function, which hides the module of that name."""
    package, _, last = name.rpartition(".")
    return name in MODULES and f'"{last}"' in read(MODULES.get(package, FILES[0]))


def own_imports(path):
    """`from . import a` needs the module a, and not what the package's __init__ defines."""
    used = {n for n in imports(path) if not _is_exported(n)}
    takes_a_name = {n.rpartition(".")[0] for n in imports(path) if n not in used & MODULES.keys()}
    return {n for n in used & MODULES.keys() if n not in PACKAGES or n in takes_a_name}


def part(module):
    return (module.split(".") + ["__init__"])[1]


@pytest.mark.parametrize("module", MODULES)
def test_imports_run_downward_and_enter_a_folder_through_its_init(module):
    for used in own_imports(MODULES[module]):
        assert ORDER.index(part(used)) <= ORDER.index(part(module)), used
        folder = used.rpartition(".")[0]
        assert f"{module}.".startswith(f"{folder}.") or part(used) in ("__init__", "topics"), used


def test_no_imports_form_a_cycle():
    graph = {module: own_imports(path) - {module} for module, path in MODULES.items()}
    assert "derivation.checking" in graph["derivation.chains.chain"]
    TopologicalSorter(graph).prepare()  # raises on a cycle


@pytest.mark.parametrize(("half", "other"), [("proving", "refuting"), ("refuting", "proving")])
def test_the_two_halves_of_the_checker_share_no_rule(half, other):
    used = [name for path in FILES if half in path.parts for name in imports(path)]
    assert used and not [name for name in used if other in name]


@pytest.mark.parametrize(("library", "place"), [("mkdocs", "plugin.py"), ("numpy", "numeric")])
def test_one_place_knows_the_library(library, place):
    users = [p for p in FILES if any(n.split(".")[0] == library for n in imports(p))]
    assert users and all(place in path.parts for path in users)


def test_the_plugin_knows_nothing_of_our_topics():
    assert not [
        p.name for p in FILES if "publishing" in p.parts and any("topics" in n for n in imports(p))
    ]


def test_importing_the_package_loads_no_topic_and_nothing_heavy():
    loaded = python(ROOT, "-c", "import sys, derivation; print(*sys.modules)").stdout.split()
    heavy = ("mkdocs", "numpy", "scipy", "derivation.topics", "derivation.publishing")
    assert "derivation.chains" in loaded and not [name for name in loaded if name.startswith(heavy)]

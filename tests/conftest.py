import compileall
import gc
import os
from pathlib import Path
from py_compile import PycInvalidationMode

import pytest
from filelock import FileLock

from tests.scratch import ROOT, SITE_URL, build


def pytest_configure(config):
    gc.set_threshold(1_000_000)  # as the plugin does
    if not hasattr(config, "workerinput"):
        # Under PYTHONDONTWRITEBYTECODE, each of some hundred subprocesses would compile it anew.
        by_contents = PycInvalidationMode.CHECKED_HASH
        compileall.compile_dir(ROOT / "derivation", quiet=2, invalidation_mode=by_contents)


def pytest_sessionfinish():
    gc.freeze()  # pytest and Python would otherwise search all of SymPy's caches for garbage


@pytest.hookimpl(tryfirst=True)  # xdist reads the groups in the same hook
def pytest_collection_modifyitems(items):
    """One worker takes all that needs the site, so that no other waits for its build."""
    for item in items:
        if "site" in item.fixturenames and not item.get_closest_marker("browser"):
            item.add_marker(pytest.mark.xdist_group("site"))


@pytest.fixture(scope="session")
def site(tmp_path_factory, worker_id):
    """The real site, built strictly for a sub-path. BUILT_SITE names such a build to reuse."""
    if built := os.environ.get("BUILT_SITE"):
        return Path(built)
    own = tmp_path_factory.getbasetemp()
    folder = (own if worker_id == "master" else own.parent) / "site"
    with FileLock(folder.with_suffix(".lock")):  # the workers share one build
        if not folder.with_suffix(".done").exists():
            result = build(ROOT, "-d", folder, SITE_URL=SITE_URL)
            assert result.returncode == 0, result.stdout
            folder.with_suffix(".done").touch()
    return folder

import os
from pathlib import Path

import pytest
from filelock import FileLock

from tests.scratch import ROOT, SITE_URL, build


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

import os
from pathlib import Path

import pytest

from tests.scratch import ROOT, SITE_URL, build


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The real site, built strictly for a sub-path. BUILT_SITE names such a build to reuse."""
    if built := os.environ.get("BUILT_SITE"):
        return Path(built)
    folder = tmp_path_factory.mktemp("site")
    result = build(ROOT, "-d", folder, SITE_URL=SITE_URL)
    assert result.returncode == 0, result.stdout
    return folder

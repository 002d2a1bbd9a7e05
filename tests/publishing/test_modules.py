"""The author's modules under a server: what is shown of a broken one, and what is watched."""

import sys

import pytest
from bs4 import BeautifulSoup

from derivation.publishing.importing.backlog import PATIENCE, Postponed
from derivation.publishing.importing.modules import Modules
from derivation.publishing.rendering.page import PublishError
from tests.scratch import CONFIG, build, python, serve, write

LESSONS = """from sympy import Symbol
from derivation import Chain, as_written
a = Symbol("a", real=True)
with as_written():
    before = Chain(a + a).equals(2 * a, "first")
    false = Chain(a).equals(a, "so far so good")
    false = false.equals(
        a + 1, "wishful"
    )
    built_on = false.equals(a + 1, "again")
    after = Chain(a * a).equals(a**2, "last")
"""
NAMES = "before", "false", "built_on", "after"
PAGE = "\n\n".join(f"::: chain lessons.{name}" for name in NAMES)


@pytest.fixture
def modules(tmp_path):
    found = Modules([tmp_path], previewing=True)
    yield found
    for name in found.sources:
        sys.modules.pop(name, None)


def test_a_false_step_is_shown_once_and_the_sound_chains_stay(tmp_path):
    files = {"mkdocs.yml": CONFIG, "lessons.py": LESSONS, "docs/index.md": PAGE}
    with serve(write(tmp_path, files | {"docs/other.md": "::: chain lessons.after"})) as server:
        page, other = (
            BeautifulSoup(server.wait_for("Counterexample", path), "html.parser")
            for path in ("", "other/")
        )
        write(tmp_path, {"docs/index.md": "::: chain new.part.after"})
        server.wait_for("there is no module")
        write(tmp_path, {"new/part.py": LESSONS.replace("a + 1", "a")})
        server.wait_for('id="after-last"')
    before, false, built_on, after = page.select(".step, .chain-error")
    assert (before["id"], after["id"]) == ("before-first", "after-last")
    assert "lessons.false" in false.text and "lessons.py, line 7" in false.text
    assert "lessons.built_on" in built_on.text
    assert page.text.count("Counterexample") == false.text.count("Counterexample") == 1
    assert other.select("#after-last") and other.text.count("Counterexample") == 1


def test_a_preview_shows_its_first_pages_while_later_ones_are_checked(tmp_path):
    sound = LESSONS.replace("a + 1", "a")
    gate = "import os, time\nwhile not os.path.exists('open'):\n    time.sleep(0.01)\n"
    files = {
        "mkdocs.yml": CONFIG + "validation: {anchors: warn}\n",
        "slow.py": f"import time\ntime.sleep({PATIENCE})\n{sound}",
        "late.py": gate + LESSONS,
        "docs/index.md": "::: chain slow.after\n\n[on](late.md#after-last)",
        "docs/late.md": "# Late\n\n:formula[late.after]\n\n::: chain late.after",
    }
    with serve(write(tmp_path, files)) as server:
        server.wait_for('id="after-last"')
        assert "<math" not in server.wait_for("still being checked", "late/")
        write(tmp_path, {"open": ""})
        page = server.wait_for('id="after-last"', "late/")
        assert "WARNING" not in server.log
    assert "Counterexample" in page and "still being checked" not in page


def test_a_page_waits_for_the_module_that_was_edited(modules, tmp_path):
    sources = {"slow.py": "import base, time\ntime.sleep(base.wait)\nx = 1", "base.py": "wait = 0"}
    write(tmp_path, sources | {"other.py": "import base\nx = 2"})
    modules.find("slow.x"), modules.find("other.x")
    write(tmp_path, {"base.py": f"wait = {PATIENCE}"})
    modules.begin_build(may_postpone=True)
    modules.find("slow.x")
    modules.backlog.begin_page()
    with pytest.raises(Postponed):
        modules.find("other.x")
    write(tmp_path, {"base.py": f"wait = {PATIENCE} ", "other.py": "import base\nx = 3"})
    modules.begin_build(may_postpone=True)
    modules.find("slow.x")
    modules.backlog.begin_page()
    assert modules.find("other.x")[0] == 3


def test_a_build_stops_at_a_false_step_that_no_page_shows(tmp_path):
    files = {
        "mkdocs.yml": CONFIG,
        "lessons.py": LESSONS,
        "docs/index.md": "::: chain lessons.after",
    }
    result = build(write(tmp_path, files))
    assert result.returncode != 0 and "wishful" in result.stdout


def test_each_false_chain_gets_its_own_error(modules, tmp_path):
    write(tmp_path, {"lessons.py": LESSONS.replace("a**2", "a**3")})
    for name, reason in ("false", "wishful"), ("after", "last"):
        with pytest.raises(PublishError, match=reason):
            modules.find(f"lessons.{name}")
    assert modules.unshown_errors() == []


def test_a_module_that_is_deleted_and_made_again_is_followed(modules, tmp_path):
    outer = "try:\n    from inner import value\nexcept ImportError:\n    value = 0\n"
    write(tmp_path, {"outer.py": outer})
    assert modules.find("outer.value")[0] == 0
    for value in 1, 0, 2:
        assert not modules.changes()
        if value:
            write(tmp_path, {"inner.py": f"value = {value}\n"})
        else:
            (tmp_path / "inner.py").unlink()
        assert list(modules.changes()) == [tmp_path / "inner.py"]
        modules.begin_build(may_postpone=False)
        assert modules.find("outer.value")[0] == value


def test_a_chain_that_is_imported_lazily_is_checked_when_a_page_shows_it(modules, tmp_path):
    sources = {"sound.py": LESSONS.replace("a + 1", "a"), "unsound.py": LESSONS}
    outer = "lazy from sound import after\nlazy from unsound import before\n"
    write(tmp_path, sources | {"outer.py": outer})
    assert modules.find("outer.after")[0].lines[-1].reason == "last"
    with pytest.raises(PublishError, match=r"(?s)unsound\.py, line 7.*wishful"):
        modules.find("outer.before")


def test_the_plugin_works_without_jupyter_or_numerical_libraries(tmp_path):
    absent = "mkdocs_jupyter jupytext nbclient nbconvert nbformat zmq scipy matplotlib statsmodels"
    script = (
        f"import sys; sys.modules.update(dict.fromkeys({absent.split()}))\n"
        "from mkdocs.__main__ import cli; cli(['build', '--strict'])"
    )
    lessons = LESSONS.replace("a + 1", "a")
    write(tmp_path, {"mkdocs.yml": CONFIG, "lessons.py": lessons, "docs/index.md": PAGE})
    result = python(tmp_path, "-c", script)
    assert result.returncode == 0, result.stdout
    assert 'id="after-last"' in (tmp_path / "site/index.html").read_text(encoding="utf-8")

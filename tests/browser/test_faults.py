"""The tests of every page would notice: each detector fires on a page that is made to be bad."""

import pytest

from tests.browser import faults
from tests.browser.reader import PHONE, Reader, served
from tests.scratch import write

pytestmark = pytest.mark.browser

BAD_PAGE = """<!doctype html><meta charset="utf-8"><title>Bad</title>
<a href="#here" id="here">fine</a> <a href="#nowhere">anchor</a> <a href="gone/">page</a>
<a href="/index.html">above the sub-path</a>
<p style="width: 500px; color: #eee">$x^2$ <code>$HOME/$USER</code> <math><mi>x</mi></math></p>
<p style="width: 5px; overflow: hidden"><math><mn>12345</mn></math></p>
<img alt="" src="absent.png"> <img alt="" src="{other}picture.png">
<script>throw new Error("broken script")</script>"""


def test_each_fault_is_found(browser, tmp_path):
    with served(tmp_path) as address, served(tmp_path) as other:
        write(tmp_path, {"index.html": BAD_PAGE.format(other=other)})
        reader = Reader(browser, address, viewport=PHONE)
        page = reader.open("")
        assert faults.raw_markup(page) == ["$x^2$"]
        assert len(faults.missing_glyphs(page)) == 2
        assert faults.cut_off(page) == ["12345"]
        assert faults.sideways_scroll(page) > 100
        assert any(found.startswith("color-contrast") for found in faults.inaccessible(page))
        assert set(reader.outside) == {f"{other}picture.png"}
        assert f"{address}absent.png" in reader.errors
        assert any("broken script" in error for error in reader.errors)
        reader.close()

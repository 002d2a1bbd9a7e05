"""What must hold on every page, in both languages."""

import pytest

from tests.browser import faults
from tests.browser.reader import DESKTOP, PAGES, PHONE, Reader

pytestmark = pytest.mark.browser
# With `--dist loadgroup`, one worker takes all the tests of a page.
_VISITS = [
    pytest.param(path, id=path or "home", marks=pytest.mark.xdist_group(f"page {path}"))
    for path in PAGES
]


@pytest.fixture(scope="module", params=_VISITS)
def reader(request, browser, address):
    """One visit serves all the tests of a page."""
    found = Reader(browser, address)
    faults.unfold(found.open(request.param))
    yield found
    found.close()


def test_no_page_is_left_out(site):
    built = {path.relative_to(site).as_posix() for path in site.rglob("index.html")}
    assert built == {f"{path}index.html" for path in PAGES}


def test_no_markup_is_left_raw(reader):
    assert faults.raw_markup(reader.page) == []


def test_the_math_font_has_every_glyph(reader):
    assert faults.missing_glyphs(reader.page) == []


def test_accessible_in_the_dark_on_a_desktop(reader):
    assert faults.inaccessible(faults.show(reader.page, DESKTOP, "dark")) == []


def test_accessible_in_the_light_on_a_phone(reader):
    assert faults.inaccessible(faults.show(reader.page, PHONE)) == []


def test_a_phone_does_not_scroll_sideways(reader):
    assert faults.sideways_scroll(faults.show(reader.page, PHONE)) == 0


def test_a_phone_cuts_off_no_formula(reader):
    page = faults.show(reader.page, PHONE)
    assert faults.cut_off(page) == []
    assert page.locator(".step .scrolls").count() == 0


def test_no_error_and_no_other_host(reader):
    reader.page.wait_for_load_state("networkidle")
    assert reader.errors + reader.outside == []

"""A static host answers every wrong address with the root's 404.html."""

import pytest

pytestmark = pytest.mark.browser


@pytest.mark.parametrize(
    ("path", "language", "heading"),
    [
        ("gone/", "en", "Not found"),
        ("zhuang/", "en", "Not found"),
        ("zh/atlas/gone/?q=1#part", "zh", "找不到"),
    ],
)
def test_it_speaks_the_language_of_the_address(browser, address, site, path, language, heading):
    page = browser.new_page()
    page.route("**/gone/**", lambda route: route.fulfill(status=404, path=site / "404.html"))
    page.route("**/zhuang/", lambda route: route.fulfill(status=404, path=site / "404.html"))
    page.goto(address + path, wait_until="commit")
    page.locator(f"html[lang={language}] h1", has_text=heading).wait_for()
    assert page.evaluate("location.href") == address + path
    page.close()

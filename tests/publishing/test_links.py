import pytest

from derivation.publishing.links import dead_links
from tests.scratch import SITE_URL, write

ALIVE = ["#here", "../", "../#%E9%A1%B6", "/squared-loss/a/", SITE_URL, "../a.png?v=1"]
ELSEWHERE = ["https://example.org/other/", "https://example.com/squared-loss/b/", "mailto:a@b"]
DEAD = ["#nowhere", "gone/", "../#here", "/index.html", "../../", SITE_URL + "gone/"]


@pytest.mark.parametrize("link", ALIVE + ELSEWHERE + DEAD)
def test_a_link_is_dead_if_it_leads_nowhere_in_the_site(link, tmp_path):
    pages = {"index.html": '<p id="顶">', "a/index.html": f'<a id="here" href="{link}">'}
    write(tmp_path, pages | {"a.png": ""})
    found = dead_links({path: ("a.md", html) for path, html in pages.items()}, tmp_path, SITE_URL)
    assert list(found) == ([f"a.md: the link to {link} is dead"] if link in DEAD else [])

"""The repository's address, which the site takes from REPO_URL."""

import shutil

import pytest
from bs4 import BeautifulSoup

from tests.scratch import ROOT, build, write

CONFIG = f"""
INHERIT: {(ROOT / "mkdocs.yml").as_posix()}
plugins: []
nav: [index.md]
"""
PAGE = '# Install\n\n--8<-- "snippets/clone.md"\n\n!!! note\n    --8<-- "snippets/clone.zh.md"\n'


def build_with(address, folder):
    """The site's own settings, hooks and theme, around one page."""
    for name in "hooks", "theme", "snippets", "assets":
        shutil.copytree(ROOT / "docs" / name, folder / "docs" / name)
    return build(write(folder, {"mkdocs.yml": CONFIG, "docs/index.md": PAGE}), REPO_URL=address)


def page_with(address, folder):
    result = build_with(address, folder)
    assert result.returncode == 0, result.stdout
    return BeautifulSoup((folder / "site/index.html").read_bytes(), "html.parser")


@pytest.mark.parametrize(
    ("address", "commands"),
    [
        ("https://example.org/ada/loss", "git clone https://example.org/ada/loss\ncd loss"),
        ("https://example.org/a/b/c.git/ ", "git clone https://example.org/a/b/c.git\ncd c"),
        ("https://example.org/r&d", "git clone 'https://example.org/r&d'\ncd 'r&d'"),
    ],
)
def test_a_known_address_is_linked_and_can_be_cloned(tmp_path, address, commands):
    page = page_with(address, tmp_path)
    assert [code.text.strip() for code in page.select("article pre")] == [commands, commands]
    assert page.select_one("header a.md-source")["href"] == address.strip()
    assert not page.select("[data-md-component=source]")  # the theme would call the host's API


def test_without_an_address_the_page_says_so(tmp_path):
    page = page_with("", tmp_path)
    assert "without the repository's address" in page.article.text
    assert "没有提供仓库地址" in page.select_one(".admonition").text
    assert not page.select("article pre, .md-source") and "{%" not in page.article.text


@pytest.mark.parametrize("address", ["https://example.org", "https://ada:hidden@example.org/a/b"])
def test_an_address_that_readers_cannot_use_stops_the_build(tmp_path, address):
    result = build_with(address, tmp_path)
    assert result.returncode and "REPO_URL must be" in result.stdout
    assert "hidden" not in result.stdout

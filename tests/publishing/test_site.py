"""The real site, as built."""

import json
import re
from functools import cache

from bs4 import BeautifulSoup
from fontTools.ttLib import TTFont


@cache
def soup(path):
    return BeautifulSoup(path.read_bytes(), "html.parser")


def english_pages(site):
    return [path for path in site.rglob("index.html") if "zh" not in path.relative_to(site).parts]


def test_both_languages_have_the_same_formulas_and_addresses(site):
    def skeleton(path):
        article = soup(path).article
        headings = [] if "notebooks" in path.parts else article.select("h2")
        return [tag["id"] for tag in headings + article.select(".step")], [
            re.sub(r"& \\text.*|\\text\{\w+\}", "", a.text)  # reasons, sources, and "random"
            for a in article.select(".formula annotation")
        ]

    assert len(english_pages(site)) > 20
    for path in english_pages(site):
        assert skeleton(path) == skeleton(site / "zh" / path.relative_to(site)), path


def test_every_line_has_a_number_a_kind_a_reason_and_its_latex(site):
    for language in "", "zh":
        page = soup(site / language / "derivation/index.html")
        for number, step in enumerate(page.select(".step"), 1):
            kind = step.select_one(".step-kind").text
            assert step.select_one(".step-margin a").text == f"({number})"
            assert kind and len(step.select_one(".step-reason").text) > len(kind) + 5
        assert number > 20 and all(math.annotation for math in page.select("math"))
        assert "log of a product" in "".join(source.text for source in page.select(".chain-source"))


def test_a_wrong_line_is_marked_in_words_and_has_its_counterexample(site):
    wrong = soup(site / "mistakes/index.html").select(".step.wrong")
    assert len(wrong) == 8
    assert all("✗ wrong" in step.text and "Counterexample" in step.text for step in wrong)


def test_no_page_asks_for_another_host_or_for_a_sitemap_beside_it(site):
    for path in site.rglob("*.html"):
        html = path.read_text(encoding="utf-8")
        assert not re.search(
            r'<(script|img|link)(?! rel="canonical")[^>]*(src|href)="(https?:)?//', html
        ), path
        assert '<link rel="alternate"' not in html and "data-deferred" not in html, path
        assert "mkdocs-jupyter-mathjax" not in html, path


def test_the_page_for_a_wrong_address_is_in_the_default_language(site):
    page = soup(site / "404.html")
    assert page.html["lang"] == "en"
    assert page.select_one("a[hreflang=zh]")["href"] == "/squared-loss/zh/"


def test_each_other_language_has_its_own_page_for_a_wrong_address(site):
    page = soup(site / "zh/404.html")
    assert page.html["lang"] == "zh" and page.h1.text == "404：找不到这个页面"
    assert page.select_one("a[hreflang=en]")["href"] == "/squared-loss/"


def test_the_font_is_a_small_math_font_with_its_notice(site):
    path = site / "assets/derivation/math.woff2"
    font = TTFont(path)
    assert "MATH" in font and path.stat().st_size < 40_000
    assert set(map(ord, "𝜃𝜎𝜀𝜕𝑦∑∏√")) <= font.getBestCmap().keys()
    assert "Open Font License" in path.with_name("math-font-notice.txt").read_text(encoding="utf-8")


def test_the_search_index_has_chinese_words_and_no_latex(site):
    index = json.loads((site / "search/search_index.json").read_bytes())
    prose = " ".join(
        doc["title"] + " " + doc["text"]
        for doc in index["docs"]
        if "reference/" not in doc["location"]
    )
    assert {"似然", "likelihood"} <= set(re.split(index["config"]["separator"], prose))
    assert not re.search(r"\\[a-z]+|\^\{", prose)

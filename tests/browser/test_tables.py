"""The atlas and the glossary on a phone."""

import pytest

from tests.browser.reader import LANGUAGES, PHONE

pytestmark = pytest.mark.browser


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("path", ["atlas/", "glossary/"])
def test_every_cell_of_a_row_is_on_screen_at_once(visit, language, path):
    page = visit(language + path, viewport=PHONE)
    edges = page.eval_on_selector_all(
        "article td", "all => all.map(cell => cell.getBoundingClientRect().right)"
    )
    assert len(edges) > 50 and max(edges) <= PHONE["width"]


def test_the_atlas_names_each_loss_beside_its_use(visit):
    rows = visit("atlas/", viewport=PHONE).locator("article tbody tr")
    uses = {
        "Absolute error": "outliers",
        "Pinball loss": "intervals, unequal costs",
        "Binary cross-entropy": "two classes",
        "Ridge": "collinear features",
        "Lasso": "few relevant features",
    }
    for loss, use in uses.items():
        name, beside = rows.filter(has_text=loss).locator("td").all()[:2]
        assert beside.text_content() == use
        assert name.bounding_box()["y"] == beside.bounding_box()["y"]

"""What the figures draw, against formulas written out here, and how they are published."""

import itertools
import re
from textwrap import dedent

import numpy as np
import pytest
from bs4 import BeautifulSoup
from scipy import optimize, special, stats

from derivation.figures import Curve, Note, Polyline, Spot, Text, t
from derivation.figures.plotting import number, reading, settled, trace
from derivation.figures.script import moves, readouts
from derivation.publishing.markup.entries import by_key, read_entries
from derivation.publishing.rendering.figures import figure_html
from derivation.publishing.rendering.page import Page, PublishError
from tests.figures.catalogue import ADDRESSES, NAMES, figures
from tests.lazy import Topic, on_topics
from tests.scratch import ROOT, python

pytestmark = on_topics
likelihood, outliers, resampling = (
    Topic(f"figures.{name}") for name in ("likelihood", "outliers", "resampling")
)
PAIRS = "bernoulli categorical huber laplace lasso pinball ridge student weighted".split()
WITH_SLIDERS = "fit outlier score tradeoff".split()
norm = stats.norm


def words(name, language="en"):
    suffix = ".md" if language == "en" else f".{language}.md"
    first, body = (ROOT / f"docs/snippets/figure-{name}{suffix}").read_text("utf-8").split("\n", 1)
    assert first == f"::: figure {ADDRESSES[name]}"
    return by_key(read_entries(body, []))


def published(name, language="en"):
    page = Page(language)
    return page.finish(figure_html(getattr(figures, name), words(name, language), page))


def values(figure, **moved):
    state = settled(figure, moved)
    return [number(note.value, state) for note in readouts(figure)]


def half_square(r):
    return r**2 / 2


def class_probability(k):
    return lambda z: special.softmax([z, 1, -1])[k]


# Each figure's curves from left to right, in the order in which they are drawn.
CURVES = {
    "normal": [norm.pdf],
    "laplace": [stats.laplace.pdf, norm.pdf, abs, half_square],
    "huber": [
        lambda r: np.exp(-special.huber(1, r)) / 2.9243101,
        norm.pdf,
        lambda r: special.huber(1, r),
        half_square,
    ],
    "student": [
        *(stats.t(1).pdf, stats.t(4).pdf, norm.pdf),
        *(lambda r: np.log1p(r**2), lambda r: 2.5 * np.log1p(r**2 / 4), half_square),
    ],
    "pinball": [
        *(stats.laplace_asymmetric(2, scale=1.25).pdf, stats.laplace.pdf, norm.pdf),
        *(lambda r: max(1.6 * r, -0.4 * r), abs, half_square),
    ],
    "bernoulli": [
        *(special.expit, lambda z: special.expit(-z)),
        *(lambda z: np.logaddexp(0, -z), lambda z: np.logaddexp(0, z)),
    ],
    "categorical": [
        *map(class_probability, range(3)),
        *(lambda z, k=k: -np.log(class_probability(k)(z)) for k in range(3)),
    ],
    "poisson": [lambda z: np.exp(z) - z, lambda z: np.exp(z) - 4 * z],
    "gamma": [
        *(stats.gamma(4, scale=1 / 4).pdf, stats.gamma(4, scale=3 / 4).pdf),
        *(lambda m: 4 * (np.log(m) + 1 / m), lambda m: 4 * (np.log(m) + 3 / m)),
    ],
    "weighted": [
        *(norm(0, s).pdf for s in (0.5, 1, 2)),
        *(lambda r, s=s: half_square(r / s) for s in (0.5, 1, 2)),
    ],
    "correlated": [lambda e: e**2 / 1.8, lambda e: e**2 / 0.2, lambda e: e**2],
    "predicted": [
        *(norm(0, s).pdf for s in (0.5, 1, 2)),
        *(lambda s: np.log(s) + half_square(1 / s), lambda s: half_square(1 / s)),
    ],
    "ridge": [norm(0, 0.5).pdf, norm.pdf, lambda w: 2 * w**2, half_square],
    "lasso": [
        *(stats.laplace(0, 0.5).pdf, stats.laplace.pdf, norm.pdf),
        *(lambda w: 2 * abs(w), abs, half_square),
    ],
}


@pytest.mark.parametrize("name", CURVES)
def test_still_curves_are_the_textbook_ones(name):
    marks = [mark for panel in getattr(figures, name).panels for mark in panel.marks]
    graphs = [mark for mark in marks if isinstance(mark, Curve) and mark.point[0] == t]
    for graph, expected in zip(graphs, CURVES[name], strict=True):
        points = np.linspace(*graph.span, 11)
        drawn = [number(graph.point[1], {"t": x}) for x in points]
        assert drawn == pytest.approx([expected(x) for x in points], abs=1e-7)


def share_an_axis(figure):
    return (
        figure.layout == "pair" and not figure.sliders and figure.panels[0].x == figure.panels[1].x
    )


def test_no_figure_is_left_out_of_its_kind():
    assert [name for name in NAMES if share_an_axis(getattr(figures, name))] == PAIRS
    assert [name for name in NAMES if getattr(figures, name).sliders] == WITH_SLIDERS


@pytest.mark.parametrize("name", PAIRS)
def test_each_loss_is_minus_the_log_of_the_density_beside_it_but_for_a_constant(name):
    densities, losses = (panel.marks for panel in getattr(figures, name).panels)
    for density, loss in zip(densities, losses, strict=True):
        states = [{"t": x} for x in np.linspace(*loss.span, 11)]
        constants = [number(loss.point[1], s) + np.log(number(density.point[1], s)) for s in states]
        assert np.ptp(constants) < 1e-9


def test_heavier_tails_charge_less_for_a_large_residual():
    one, four, normal = (number(c.point[1], {"t": 4}) for c in figures.student.panels[1].marks)
    assert one < four < normal


@pytest.mark.parametrize("name", WITH_SLIDERS)
def test_no_slider_takes_a_marker_or_a_line_out_of_its_plot(name):
    figure = getattr(figures, name)
    names = [slider.symbol.name for slider in figure.sliders]
    for setting in itertools.product(*(np.linspace(*s.range, 5) for s in figure.sliders)):
        state = settled(figure, dict(zip(names, setting, strict=True)))
        for panel in figure.panels:
            # A bell has no end, so its tails may leave.
            marks = [m for m in panel.marks if isinstance(m, Spot | Polyline) and moves(m, figure)]
            places = np.array([point for mark in marks for point in trace(mark, panel, state)])
            assert abs(places - 50).max() <= 50 + 1e-9, setting


def test_the_architecture_shows_every_folder():
    spots = [m for m in figures.architecture.panels[0].marks if isinstance(m, Spot)]
    shown = {spot.text.code for spot in spots if spot.text.code}
    patterns = ("*/__init__.py", "checking/*ing/__init__.py")
    assert shown == {p.parent.name for each in patterns for p in (ROOT / "derivation").glob(each)}


def test_poisson_dots_are_its_probabilities():
    dots = [float(m.point[1]) for m in figures.poisson.panels[0].marks if isinstance(m, Spot)]
    assert dots == pytest.approx([stats.poisson.pmf(k, mean) for mean in (1, 4) for k in range(11)])


def test_contours_keep_one_density():
    contours = figures.correlated.panels[0].marks
    for contour, (rho, level) in zip(contours, [(0, 2), (0.8, 0.5), (0.8, 2)], strict=True):
        log_density = stats.multivariate_normal(cov=[[1, rho], [rho, 1]]).logpdf
        points = [[number(value, {"t": angle}) for value in contour.point] for angle in range(6)]
        assert log_density([0, 0]) - log_density(points) == pytest.approx([level] * 6)


@pytest.mark.parametrize(("theta", "sigma"), [(0.2, 0.5), (0.55, 0.8), (0.8, 1.3)])
def test_fit_shows_the_likelihood_its_log_and_the_loss(theta, sigma):
    x, y = np.array(likelihood.FIT_DATA).T
    log_l, best = norm.logpdf(y, theta * x, sigma).sum(), x @ y / (x @ x)
    expected = [np.exp(log_l), best, log_l, best, half_square(y - theta * x).sum(), best]
    assert values(figures.fit, theta=theta, sigma=sigma) == pytest.approx(expected, 1e-6, 0)


def test_no_sigma_lifts_a_peak_out_of_its_panel():
    for sigma in np.linspace(*figures.fit.sliders[1].range, 17):
        state = settled(figures.fit, {"theta": 0.5, "sigma": sigma})
        for panel in figures.fit.panels[1:]:
            assert 0 < trace(panel.marks[-1], panel, state)[0][1] < 90


@pytest.mark.parametrize("height", [-4, 2, 5.5, 12])
def test_outlier_lines_are_the_three_fits(height):
    x, y = np.array([*outliers.INLIERS, (outliers.OUTLIER_X, height)]).T
    through_two = (np.polyfit(x[[a, b]], y[[a, b]], 1) for a in range(8) for b in range(a))
    absolute = min(through_two, key=lambda line: abs(y - np.polyval(line, x)).sum())
    huber = optimize.least_squares(lambda line: y - np.polyval(line, x), [0, 0], loss="huber").x
    expected = [np.polyfit(x, y, 1)[0], absolute[0], huber[0]]
    assert values(figures.outlier, height=height) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("z", [-6, 0.3, 6])
def test_score_shows_both_losses_and_their_gradients(z):
    p = special.expit(z)
    expected = [half_square(1 - p), -np.log(p), -p * (1 - p) ** 2, p - 1, p]
    assert values(figures.score, z=z) == pytest.approx(expected)


def ridge_slopes(uniform, penalty):
    """For each row of numbers between −1 and 1, scaled to noise of variance 1."""
    x = np.array(resampling.INPUTS)
    return (x + np.sqrt(3) * uniform) @ x / (x @ x + penalty)


@pytest.mark.parametrize("penalty", [0, 1, 6])
def test_tradeoff_shows_the_terms_that_a_simulation_finds(penalty):
    uniform = np.random.default_rng(0).uniform(-1, 1, (400_000, len(resampling.INPUTS) + 1))
    fits, label = ridge_slopes(uniform[:, 1:], penalty), 1 + np.sqrt(3) * uniform[:, 0]
    expected = [(fits.mean() - 1) ** 2, fits.var(), label.var(), np.mean((label - fits) ** 2)]
    assert values(figures.tradeoff, **{"lambda": penalty}) == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("penalty", [0, 2.5])
def test_tradeoff_draws_the_ridge_fit_of_each_training_set(penalty):
    state = settled(figures.tradeoff, {"lambda": penalty})
    uniform = np.array(
        [
            [state[f"u{s}_{k}"] for k in range(len(resampling.INPUTS))]
            for s in range(resampling.SETS)
        ]
    )
    marks = figures.tradeoff.panels[1].marks
    ends = [m.points[1] for style in ("first", "faint") for m in marks if m.style == style]
    slopes = [number(y, state) / x for x, y in ends]
    assert slopes == pytest.approx(ridge_slopes(uniform, penalty))
    # The still picture must not mislead: its fits lie about the expected one.
    (expected,) = (
        number(m.points[1][1], state) / m.points[1][0] for m in marks if m.style == "second"
    )
    assert np.mean(slopes) == pytest.approx(expected, abs=0.1)
    dots = [number(mark.point[1], state) for mark in marks if isinstance(mark, Spot)]
    assert dots == pytest.approx(resampling.INPUTS + np.sqrt(3) * uniform[0])


@pytest.mark.parametrize("extreme", [-1, 1])
def test_no_draw_takes_a_fit_or_a_sample_out_of_its_plot(extreme):
    figure = figures.tradeoff
    state = settled(figure, dict.fromkeys(figure.draws, extreme) | {"lambda": 0})
    panel = figure.panels[1]
    places = np.array([point for mark in panel.marks for point in trace(mark, panel, state)])
    assert abs(places - 50).max() <= 50 + 1e-9


@pytest.mark.parametrize(
    ("value", "scientific", "text"),
    [(-1.5, False, "−1.500"), (-1e-5, False, "0.000"), (9.97e-13, True, "1.0×10⁻¹²")],
)
def test_readings(value, scientific, text):
    assert reading(Note(Text(), value=t, scientific=scientific), {"t": value}) == text


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("name", NAMES)
def test_each_figure_is_published_in_each_language(name, language):
    html = published(name, language)
    soup = BeautifulSoup(html, "html.parser")
    assert not re.search(r"\0|\\\(|\bnan\b|\binf\b", html)
    for text in (soup.select_one("[role=img]")["aria-label"], soup.figcaption.text):
        assert bool(re.search("[一-鿿]", text)) == (language == "zh")
    assert bool(soup.script) == (name in ("fit", "outlier", "score", "tradeoff"))
    assert bool(soup.button) == (name == "tradeoff")
    assert len(html.encode()) < 25_000


def test_search_sees_only_the_caption():
    html = figure_html(figures.laplace, words("laplace"), Page())
    assert BeautifulSoup(html, "html.parser").text == words("laplace")["caption"]


@pytest.mark.parametrize("key", ["caption", "description", "hint", "slope"])
def test_a_missing_word_is_refused(key):
    with pytest.raises(PublishError, match=rf'no words for "{key}" \(zh\)'):
        figure_html(figures.fit, words("fit") | {key: ""}, Page("zh"))


def test_an_unknown_word_is_refused():
    with pytest.raises(PublishError, match='no label "slop"'):
        figure_html(figures.fit, words("fit") | {"slop": "Slope"}, Page())


def test_only_a_figure_is_drawn():
    with pytest.raises(PublishError, match="a str is not a figure"):
        figure_html("fit", {}, Page())


def test_words_are_text_and_not_markup():
    page, tricky = Page(), '"<i>'
    html = figure_html(figures.laplace, dict.fromkeys(words("laplace"), tricky), page)
    soup = BeautifulSoup(page.finish(html), "html.parser")
    assert soup.i is None and soup.select_one("[role=img]")["aria-label"] == tricky


def test_another_process_draws_the_same(tmp_path):
    code = f"""
        from pathlib import Path
        from tests.figures.test_figures import NAMES, published
        Path({str(tmp_path)!r}, "all").write_text("".join(map(published, NAMES)), "utf-8")
    """
    result = python(ROOT, "-c", dedent(code), PYTHONHASHSEED="12345")
    assert result.returncode == 0, result.stdout
    assert (tmp_path / "all").read_text("utf-8") == "".join(map(published, NAMES))

"""An interactive figure on a page, beside its definition."""

import pytest

from tests.figures.catalogue import figures

PATHS = {
    "fit": "",
    "outlier": "atlas/robust/",
    "score": "classification/",
    "tradeoff": "bias-variance/",
}
# A point in the first panel, and the value that dragging to it gives the first slider.
DRAGS = {
    "fit": ((9, 3.6), 0.4),
    "outlier": ((8.7, 10), 10),
    "score": ((2, 3), 2),
    "tradeoff": ((4, 1.2), 4),
}
FIGURE = "figure.drawing:has(input)"
_CENTRE = """element => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
}"""


class Shown:
    """Its methods work in either browser. Its properties are Playwright's locators."""

    def __init__(self, page, name):
        self.page, self.figure = page, getattr(figures, name)

    @property
    def element(self):
        return self.page.locator(FIGURE)

    @property
    def slider(self):
        return self.element.locator("input").first

    @property
    def plot(self):
        return self.element.locator(".plot").first

    def _each(self, selector, function):
        found = f"document.querySelectorAll('{FIGURE} {selector}')"
        return self.page.evaluate(f"[...{found}].map({function})")

    def sliders(self):
        return dict(self._each("input", "input => [input.name, input.valueAsNumber]"))

    def readouts(self):
        return self._each(".readout", "readout => readout.textContent")

    def handle(self):
        self._each(".panel:first-child .plot", "plot => plot.scrollIntoView({block: `center`})")
        return self._each(".panel:first-child .handle", _CENTRE)[-1]

    def pixel(self, point):
        from derivation.figures.plotting import place

        x, y = place(point, self.figure.panels[0], {})
        box = self._each(".plot", "plot => plot.getBoundingClientRect().toJSON()")[0]
        return box["x"] + box["width"] * x / 100, box["y"] + box["height"] * y / 100

    def assert_slider_at(self, value):
        first = self.figure.sliders[0]
        assert self.sliders()[first.symbol.name] == pytest.approx(value, abs=1.01 * first.step)

    def assert_agrees_with_python(self, **drawn_anew):
        from derivation.figures import Spot
        from derivation.figures.plotting import reading, settled, trace
        from derivation.figures.script import readouts

        sliders = self.sliders()
        state = settled(self.figure, sliders | drawn_anew)
        assert self.readouts() == [reading(note, state) for note in readouts(self.figure)]
        labels = self._each("label b", "label => label.textContent")
        assert [float(text.replace("−", "-")) for text in labels] == [*sliders.values()]
        drawn = self._each(
            ".plot :is(polyline, .spot:not(.tick))",
            """mark => mark.points
                ? [...mark.points].flatMap(({x, y}) => [x, y])
                : ["--x", "--y"].map(name => +mark.style.getPropertyValue(name))""",
        )
        computed = [
            coordinate
            for panel in self.figure.panels
            for mark in sorted(panel.marks, key=lambda mark: isinstance(mark, Spot))
            for point in trace(mark, panel, state)
            for coordinate in point
        ]
        assert [value for mark in drawn for value in mark] == pytest.approx(computed, abs=0.06)

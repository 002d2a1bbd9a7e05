"""Three fits, and an outlier that the reader can drag."""

from sympy import Add, Symbol

from derivation.figures import (
    Axis,
    Figure,
    Mark,
    Minimiser,
    Note,
    Panel,
    Slider,
    Spot,
    Text,
    pointer_y,
    segment,
)
from derivation.notation import sigma

from .. import robust, squared_loss
from .formulas import loss_of

# The x are uneven, since on an even grid several lines can tie for the least absolute loss.
INLIERS = [(0.6, 2.5), (1.7, 2.3), (2.5, 3.3), (3.8, 3.2), (4.7, 4.3), (6.1, 4.2), (7.0, 5.1)]
OUTLIER_X = 8.7
HUBER_DELTA = 1


def _outlier() -> Figure:
    height = Symbol("height", real=True)
    data = [*INLIERS, (OUTLIER_X, height)]
    marks: list[Mark] = [segment((OUTLIER_X, -4), (OUTLIER_X, 12), "guide")]
    widths = {robust.delta: HUBER_DELTA, robust.b: 1, sigma: 1}
    legend, minimisers = [], []
    for word, family, style in (
        ("squared", squared_loss.normal, "first"),
        ("absolute", robust.laplace, "second"),
        ("huber", robust.huber, "third"),
    ):
        slope, intercept = (Symbol(f"{word}_{part}", real=True) for part in ("slope", "intercept"))
        losses = (loss_of(family, y, intercept + slope * x, widths) for x, y in data)
        minimisers.append(Minimiser(Add(*losses), {slope: (-2, 2), intercept: (-6, 10)}))
        marks.append(segment((0, intercept), (10, intercept + 10 * slope), style))
        legend.append(Note(Text(word), style, slope))
    marks += [*(Spot(point, "dot") for point in INLIERS), Spot(data[-1], "handle")]
    panel = Panel(
        Axis(0, 10, (0, 5, 10), Text(latex="x")),
        Axis(-4, 12, (-4, 0, 4, 8, 12), Text(latex="y")),
        marks,
        aspect=1.5,
        drag={height: pointer_y},
    )
    slider = Slider(height, Text("outlier", "y"), (-4, 12), 0.1, -2)
    return Figure([panel], legend=legend, sliders=[slider], minimisers=minimisers)


outlier = _outlier()

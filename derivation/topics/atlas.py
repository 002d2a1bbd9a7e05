"""What a fit estimates: the prediction whose loss is least on average."""

from derivation import Chain, E, Random, Var, argmin, as_written
from derivation.notation import half, label, prediction

from . import squared_loss

with as_written():
    risk = E(squared_loss.normal.written_loss)
    mean = (
        Chain(risk, given=Random(label))
        .equals(half * Var(label) + half * (prediction - E(label)) ** 2, "expand about the mean")
        .then(
            Chain(argmin(risk, prediction), given=Random(label)).optimum_at(
                E(label), "the best prediction"
            )
        )
    )

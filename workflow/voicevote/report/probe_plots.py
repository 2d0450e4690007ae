"""Figures of what the encoder's layers hold."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.axes import Axes

from voicevote.evaluation import ALL_LAYERS
from voicevote.report import canvas
from voicevote.report.canvas import Gallery, Picture

TESTED = {"speaker": "each speaker's other recordings", "label": "other speakers"}


def draw(probes: pd.DataFrame, save: Gallery) -> Iterator[Picture]:
    measured = probes.dropna(subset="information")
    for target, rows in measured[measured.layer != ALL_LAYERS].groupby("target", sort=False):
        axes = _lines(rows, "layer", "information", f"The {target} in each layer")
        axes.set(xlabel="Layer", ylabel="Information (% of the entropy)")
        caption = f"What a linear model reads of the {target}, tested on {TESTED[target]}."
        yield save(f"layers-{target}", axes, caption)
    for target, rows in measured[measured.layer == ALL_LAYERS].groupby("target", sort=False):
        axes = _lines(rows, "removed", "uar", f"The {target} under decimation")
        axes.set(xlabel="Speaker components removed", ylabel="UAR (%)")
        axes.axhline(100 * rows.chance.iloc[0], color=canvas.INK, linestyle=":", linewidth=0.8)
        caption = (
            f"How well all layers together still predict the {target}, without the components "
            "that tell most of the speaker. The dotted line is chance."
        )
        yield save(f"decimation-{target}", axes, caption)


def _lines(rows: pd.DataFrame, across: str, value: str, title: str) -> Axes:
    axes = canvas.new(2.5 + 0.06 * rows.converter.nunique(), title, ylim=(-3, 103))
    for converter, own in rows.groupby("converter", sort=False):
        look = canvas.look(converter)
        axes.plot(own[across].astype(str), 100 * own[value], label=converter, **look)
    axes.set_xticks(axes.get_xticks()[:: 1 + rows[across].nunique() // 14])
    axes.grid(axis="y")
    canvas.legend(axes, 3)
    return axes

"""Figures of the ensembles: the paper's Figure 3, its bound, and speaker distortion."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator

from voicevote.evaluation import BASELINE, words
from voicevote.report import canvas

MOST_POINTS = 2000


def targets(rows: pd.DataFrame, baseline: pd.Series) -> Axes:
    """Lines are means over the subsets, and bands their range."""
    converters = rows.groupby("converter", sort=False)
    label = f"{words.metric(rows.metric.iloc[0])} (%)"
    axes = canvas.new(2.6 + 0.17 * len(converters), xlabel="Number of voices", ylabel=label)
    for (converter, method), own in rows.groupby(["converter", "method"], sort=False):
        scores = 100 * own.groupby("voices").value.agg(["mean", "min", "max"])
        look = canvas.look(converter)
        if method == "hard_vote":
            look |= {"linestyle": "--", "markerfacecolor": "white", "linewidth": 0.9}
        name = _name(own, f" {words.method(method).split()[0]}")
        axes.plot(scores["mean"], label=name, **look)
        band = {"color": look["color"], "alpha": 0.1, "linewidth": 0}
        axes.fill_between(scores.index, scores["min"], scores["max"], **band)
    for value in baseline:
        axes.axhline(100 * value, color=canvas.COLOURS[BASELINE], linestyle=":", label=BASELINE)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.grid(axis="y")
    canvas.legend(axes)
    return axes


def bounds(rows: pd.DataFrame) -> Axes:
    places = np.arange(len(rows))
    axes = canvas.new(1.1 + 0.24 * len(rows), xlabel="Error (%)", ylim=(len(rows) - 0.5, -0.5))
    colours = [canvas.COLOURS[converter] for converter in rows.converter]
    axes.barh(places, 100 * rows.vote_error, 0.6, color=colours, alpha=0.85)
    marks: dict[str, Any] = {"linestyle": "", "color": canvas.INK, "markerfacecolor": "white"}
    axes.plot(
        100 * rows.single_error, places, "|", markersize=12, label="mean single voice", **marks
    )
    axes.plot(100 * rows.bound, places, "<", markersize=5, label="the paper's bound", **marks)
    axes.set_yticks(places, words.systems(rows.assign(oracle=False)), fontsize=7.5)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")
    canvas.legend(axes)
    return axes


def distortion(rows: pd.DataFrame) -> Axes:
    """`rows` are one converter's, with distances and divergences above 0."""
    axes = canvas.new(
        2.7,
        _name(rows),
        xlabel="Distance between the voices' mean features",
        ylabel="Mean KL divergence (nats)",
        xscale="log",
        yscale="log",
    )
    shown = rows.sample(min(len(rows), MOST_POINTS), random_state=0)
    colour = canvas.COLOURS[rows.converter.iloc[0]]
    axes.scatter(shown.distance, shown.kl, 7, colour, alpha=0.55, linewidths=0)
    first, second = rows.kappa1.iloc[0], rows.kappa2.iloc[0]
    if np.isfinite(second):
        ends = np.array([rows.distance.min(), rows.distance.max()])
        label = f"lower bound: κ₁ = {first:.3g}, κ₂ = {second:.2f}"
        axes.plot(ends, first * ends**second, color=canvas.INK, linewidth=0.9, label=label)
        canvas.legend(axes)
    for axis, values in ((axes.xaxis, rows.distance), (axes.yaxis, rows.kl)):
        decades = np.log10(values.max() / values.min())
        steps = (1,) if decades > 2 else (1, 2, 5) if decades > 0.9 else (1, 1.5, 2, 3, 5, 7)
        axis.set_major_locator(LogLocator(subs=steps) if decades > 0.35 else MaxNLocator(5))
        axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:.3g}"))
    axes.minorticks_off()
    axes.grid()
    return axes


def _name(rows: pd.DataFrame, detail: str = "") -> str:
    return words.system(rows.converter.iloc[0] + detail, "", 1, rows.enrolled.iloc[0])

"""The study's figures."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from voicevote.lsgmm import DIMENSIONS, MODELS
from voicevote.report import canvas

GREY, ORANGE, GREEN, _, BLUE, RED = canvas.PALETTE[:6]
COLOURS = dict(zip(MODELS, (ORANGE, BLUE), strict=True))
DOTS: dict[str, Any] = {"s": 5, "alpha": 0.6, "linewidths": 0}
SHOWN = 400  # points of the counter-example


def clouds(points: Mapping[str, tuple[pd.DataFrame, str]], title: str) -> Axes:
    """Each cloud has a name and a colour."""
    axes = _plane(title)
    for name, (rows, colour) in points.items():
        axes.scatter(rows.x, rows.y, color=colour, label=name, **DOTS)
    canvas.legend(axes, markerscale=2.5)
    return axes


def arrows(scores: pd.DataFrame, lines: pd.DataFrame, title: str) -> Axes:
    axes = _plane(title)
    axes.quiver(scores.x, scores.y, scores.u, scores.v, color=GREY, angles="xy", pivot="middle")
    for line, style in zip(lines.itertuples(), ["-", (0, (4, 3))], strict=False):
        look: dict[str, Any] = {
            "color": COLOURS.get(line.model, GREEN),
            "linestyle": style,
            "linewidth": 1.8,
        }
        axes.axline((0, 0), (line.x, line.y), label=line.model or "both models", **look)
    canvas.legend(axes)
    return axes


def contents(
    source: pd.Series, outputs: Mapping[str, pd.Series], title: str, label: str = "Converted"
) -> Axes:
    axes = canvas.new(3, title, xlabel="Source's content", ylabel=f"{label} content")
    for (name, values), colour in zip(outputs.items(), COLOURS.values(), strict=True):
        named = f"{name}, r = {np.corrcoef(source, values)[0, 1]:.2f}"
        axes.scatter(source[:SHOWN], values[:SHOWN], color=colour, label=named, **DOTS)
    canvas.legend(axes, markerscale=2.5)
    return axes


def errors(rows: pd.DataFrame, model: str) -> Axes:
    axes = canvas.new(3, model.capitalize(), xlabel="Width of U", ylabel="Subspace error")
    for number, (schedule, own) in enumerate(rows.groupby("schedule", sort=False)):
        # The curves coincide, so each has smaller marks than the one below it.
        look: dict[str, Any] = {
            "color": canvas.PALETTE[number + 1],
            "markersize": 10 - 2 * number,
            "linewidth": 0.8,
        }
        axes.plot(own.d_u, own.error, "o-", markerfacecolor="none", label=schedule, **look)
    widths = np.arange(1, 2 * DIMENSIONS + 1)
    floor = rows.groupby("d_u").floor.first()
    axes.fill_between(widths, -0.03, floor, color=canvas.FAINT, linewidth=0, label="out of reach")
    axes.axhline(1, color=canvas.INK, linestyle=":", label="random U")
    axes.set(xticks=widths, ylim=(-0.03, None))
    canvas.legend(axes, 4, handlelength=1.4)
    return axes


def flow(rows: pd.DataFrame) -> Axes:
    axes = canvas.new(3, "Gradient flow", xlabel="Step", ylabel="Subspace error", yscale="log")
    for (weight, own), colour in zip(rows.groupby("regulariser"), (RED, BLUE), strict=True):
        runs = own.pivot(index="step", columns=["schedule", "dataset"], values="error")
        axes.plot(runs, color=colour, linewidth=0.4, alpha=0.4)
        axes.plot(runs.median(axis=1), color=colour, linewidth=1.8, label=f"λ = {weight:g}")
    axes.yaxis.set_major_formatter("{x:g}")
    axes.minorticks_off()
    axes.grid(axis="y")
    canvas.legend(axes)
    return axes


def votes(rows: pd.DataFrame) -> Axes:
    axes = canvas.new(3, "Adapt and vote", xlabel="Number of targets", ylabel="Test error (%)")
    lines = {"none": (GREY, "no conversion"), "perfect": (GREEN, "perfect conversion")}
    for row in rows[rows.converter.isin(lines)].itertuples():
        colour, name = lines[row.converter]
        axes.axhline(100 * row.error, color=colour, linestyle=":", label=name)
    methods = rows[~rows.converter.isin(lines)].groupby("method")
    for (method, own), colour, marker in zip(methods, (ORANGE, BLUE), "so", strict=True):
        name = method.replace("_", " ")
        axes.plot(own.targets, 100 * own.error, color=colour, marker=marker, label=name)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set_ylim(bottom=0)
    axes.grid(axis="y")
    canvas.legend(axes)
    return axes


def _plane(title: str) -> Axes:
    return canvas.new(
        3, title, xlabel="Content", ylabel="Speaker", xlim=(-1.15, 1.15), ylim=(-1.7, 1.7)
    )

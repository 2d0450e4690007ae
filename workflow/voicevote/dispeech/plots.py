"""The panels of the paper's four figures."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from voicevote.dispeech import FACTORS
from voicevote.report import canvas

COLOURS = canvas.PALETTE[4], *canvas.PALETTE[1:4], canvas.PALETTE[5]
MOST_NUMBERED = 12  # latents whose cells have room for text


def bars(values: pd.DataFrame, title: str, label: str = "Score") -> Axes:
    """A group for each row, and in it a bar for each column."""
    axes, width = canvas.new(2.4, title, ylabel=label), 0.8 / values.shape[1]
    for number, (name, own) in enumerate(values.items()):
        places = np.arange(len(own)) - 0.4 + (number + 0.5) * width
        drawn = axes.bar(places, own, width, color=COLOURS[number], label=name)
        axes.bar_label(drawn, fmt="{:.2f}", fontsize=5 if width < 0.3 else 7, padding=1)
    axes.set_xticks(range(len(values)), values.index)
    axes.margins(y=0.08)
    if values.shape[1] > 1:
        canvas.legend(axes, values.shape[1])
    return axes


def structure(tables: Mapping[str, pd.DataFrame], kind: str, title: str) -> Axes:
    """`kind` is dci or midci."""
    matrix = tables["matrix"].pivot(index="factor", columns="latent", values=kind)
    matrix, factors = matrix.loc[list(FACTORS)], tables["factors"]
    figure = canvas.figure(2.9, title)
    panels: Any = figure.subplot_mosaic(
        "d..;mci", width_ratios=[5, 1, 1], height_ratios=[1, 3], gridspec_kw={"wspace": 0.06}
    )
    axes: Axes = panels["m"]
    axes.imshow(matrix, "Blues", aspect="auto", vmin=0, vmax=1)
    if matrix.shape[1] <= MOST_NUMBERED:
        for (row, column), value in np.ndenumerate(matrix):
            ink = "white" if value > 0.55 else canvas.INK
            axes.text(column, row, f"{100 * value:.0f}", color=ink, ha="center", va="center")
    rows, columns = (np.arange(size) for size in matrix.shape)
    axes.set(xlabel="Latent", yticks=rows, yticklabels=matrix.index)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    weights = matrix / (matrix.to_numpy().sum() or 1)
    panels["d"].bar(
        columns - 0.1, tables["latents"][f"{kind}_disentanglement"], 0.6, color=COLOURS[0]
    )
    panels["d"].bar(columns + 0.3, weights.sum(), 0.15, color=canvas.INK)
    panels["d"].set(xlim=axes.get_xlim(), xticks=[], ylim=(0, 1), ylabel="D")
    panels["c"].barh(rows - 0.1, factors[f"{kind}_completeness"], 0.6, color=COLOURS[1])
    panels["c"].barh(rows + 0.3, weights.sum(axis=1), 0.15, color=canvas.INK)
    panels["i"].barh(rows, factors[f"{kind}_informativeness"], 0.6, color=COLOURS[2])
    for name in "ci":
        panels[name].set(ylim=axes.get_ylim(), yticks=[], xlim=(0, 1), xticks=[0, 1])
        panels[name].set_xlabel(name.upper())
    return axes


def traversals(images: NDArray[np.floating], values: list[float], kl: pd.Series) -> Axes:
    """`images` are latents x values x bands x time."""
    axes = canvas.new(0.7 + 0.27 * len(images), "Traversals", xlabel="The latent's value")
    tiles = np.pad(images, [(0, 0), (0, 0), (2, 2), (2, 2)], constant_values=np.nan)
    extent = -0.5, len(values) - 0.5, len(images) - 0.5, -0.5
    axes.imshow(np.vstack([np.hstack(row) for row in tiles]), "magma", extent=extent, aspect="auto")
    axes.set_xticks(range(0, len(values), 2), [f"{value:g}" for value in values[::2]])
    axes.set_yticks(range(len(images)), [f"{n} ({own:.2f})" for n, own in enumerate(kl)])
    axes.set(ylabel="Latent (KL in nats)", frame_on=False)
    axes.tick_params(length=0)
    return axes


def decimation(rows: pd.DataFrame, title: str) -> Axes:
    axes = canvas.new(2.5, title, xlabel="Latents removed", ylabel="Test R²")
    for (factor, own), colour, marker in zip(
        rows.groupby("factor", sort=False), COLOURS, "os^Dv", strict=True
    ):
        axes.plot(own.removed, own.r2, color=colour, marker=marker, label=factor)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.grid(axis="y")
    canvas.legend(axes, len(FACTORS))
    return axes


def rankings(rows: pd.DataFrame, title: str) -> Axes:
    """A column for each step of one factor's decimation, with the most important latent on top."""
    rows = rows.sort_values("importance", kind="stable")
    rows = rows.assign(place=rows.groupby("removed").cumcount())
    grid = rows.pivot(index="place", columns="removed", values="importance")
    axes = canvas.new(2.9, title, xlabel="Latents removed", yticks=[])
    image = axes.imshow(grid, "Blues", origin="lower", aspect="auto", vmin=0, vmax=1)
    size = min(8, 140 / len(grid))
    for row in rows.itertuples():
        ink = "white" if row.importance > 0.55 else canvas.INK
        axes.text(
            row.removed, row.place, row.latent, color=ink, size=size, ha="center", va="center"
        )
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.spines.left.set_visible(False)
    axes.figure.colorbar(image, label="Importance", aspect=30)
    return axes

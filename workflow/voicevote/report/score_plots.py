"""Figures of how well the systems score, overall and for whom. Rows have a `name` to show."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from voicevote.evaluation import BASELINE, words
from voicevote.evaluation.summary import DIFFERENCE, ESTIMATE
from voicevote.report import canvas

MOST_NAMED = 30  # speakers
ROW = 0.145  # inches


def scores(rows: pd.DataFrame) -> Axes:
    axes = _forest(rows, ESTIMATE, f"{words.metric(rows.metric.iloc[0])} (%)")
    for value in rows.value[rows.converter == BASELINE]:
        axes.axvline(100 * value, color=canvas.COLOURS[BASELINE], linewidth=0.7, linestyle="--")
    return axes


def differences(rows: pd.DataFrame) -> Axes:
    label = f"Gain in {words.metric(rows.metric.iloc[0])} (points)"
    axes = _forest(rows.assign(delta=rows.delta.fillna(0)), DIFFERENCE, label)
    axes.axvline(0, color=canvas.COLOURS[BASELINE], linewidth=0.7, linestyle="--")
    return axes


def _forest(rows: pd.DataFrame, columns: list[str], label: str) -> Axes:
    """A converter's methods stand under its name, and an oracle is hollow."""
    ticks: dict[float, str] = {}
    headings, places = [], {}
    for converter, own in rows.groupby("converter", sort=False):
        top = max(ticks, default=0) + 1.4
        headings.append(len(ticks))
        ticks[top] = words.system(converter, "", 1, own.enrolled.iloc[0])
        places[converter] = top + np.arange(len(own)) + (len(own) > 1)
        if len(own) > 1:
            names = own.method.map(words.method) + np.where(own.oracle, " (oracle)", "")
            ticks |= dict(zip(places[converter], names, strict=True))
    axes = canvas.new(0.6 + ROW * max(ticks), ylim=(max(ticks) + 0.7, 0.7))
    for converter, own in rows.groupby("converter"):
        _ranges(axes, own, columns, places[converter], converter)
    _rows(axes, list(ticks), list(ticks.values()), label)
    labels = axes.get_yticklabels()
    for heading in headings:
        labels[heading].set_fontweight("bold")
    return axes


def groups(rows: pd.DataFrame, column: str) -> Axes:
    """Each group's score under a few systems."""
    codes, names = pd.factorize(rows.group)
    systems = rows.groupby("name", sort=False)
    height = 1.0 + 0.16 * len(systems) + len(names) * max(0.33, 0.14 * len(systems))
    axes = canvas.new(height, f"By {canvas.short(column)}", ylim=(len(names) - 0.5, -0.5))
    for index, (name, places) in enumerate(systems.indices.items()):
        own, offset = rows.iloc[places], (index - (len(systems) - 1) / 2) * 0.7 / len(systems)
        _ranges(axes, own, ESTIMATE, codes[places] + offset, own.converter.iloc[0], name)
    sizes = rows.groupby("group").speakers.first()
    ticks = [f"{canvas.short(name)}\n{words.count(sizes[name], 'speaker')}" for name in names]
    _rows(axes, np.arange(len(names)), ticks, f"{words.metric(rows.metric.iloc[0])} (%)")
    canvas.legend(axes, columns=1)
    return axes


def speakers(rows: pd.DataFrame, column: str, label: str) -> Axes:
    """In the order of the first system's scores; if there are many, each system in its own."""
    table = 100 * rows.pivot(index="speaker", columns="name", values=column)
    converters = rows.groupby("name", sort=False).converter.first()
    table = table.sort_values(list(converters.index))
    places, legend = np.arange(len(table)), 0.16 * len(converters)
    if len(table) <= MOST_NAMED:
        axes = canvas.new(0.7 + legend + 0.14 * len(table), ylim=(len(table) - 0.3, -0.7))
        axes.hlines(places, table.min(axis=1), table.max(axis=1), canvas.FAINT, zorder=1)
        for index, (name, converter) in enumerate(converters.items()):
            apart = places + 0.2 * ((len(converters) - 1) / 2 - index)  # so that none hides another
            look = canvas.look(converter)
            axes.plot(table[name], apart, linestyle="", markersize=3.5, label=name, **look)
        _rows(axes, places, [canvas.short(name) for name in table.index], label)
        axes.set_ylabel("Speaker")
    else:
        axes = canvas.new(2.4 + legend, xlabel="Speakers, from worst to best", ylabel=label)
        for name, converter in converters.items():
            colour = canvas.COLOURS[converter]
            axes.stairs(
                np.sort(table[name]), baseline=None, label=name, color=colour, linewidth=1.2
            )
        axes.grid(axis="y")
    canvas.legend(axes, columns=1)
    return axes


def _ranges(
    axes: Axes,
    rows: pd.DataFrame,
    columns: list[str],
    places: ArrayLike,
    converter: str,
    label: str = "",
) -> None:
    value, low, high = 100 * rows[columns].to_numpy(float).T
    colour, marker = canvas.look(converter).values()
    axes.hlines(places, low, high, colour)
    faces = np.where(rows.oracle, "white", colour)
    axes.scatter(value, places, 16, faces, marker=marker, edgecolors=colour, zorder=3, label=label)


def _rows(axes: Axes, places: ArrayLike, names: Sequence[str], label: str) -> None:
    axes.set_yticks(places, names, fontsize=7.5)
    axes.set_xlabel(label)
    axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    axes.grid(axis="x")

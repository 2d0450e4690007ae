"""Figures of the systems' single predictions: what they confuse, and how sure they are."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes

from voicevote.evaluation import curves
from voicevote.evaluation.trial import System, Trial
from voicevote.report import canvas

MOST_NUMBERED = 12  # classes
MOST_NAMED = 30


def confusion(trial: Trial, system: System, title: str) -> Axes:
    order = trial.labels.shown
    counts = curves.confusion(trial.truth, system.predicted[0], len(order))[np.ix_(order, order)]
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    axes = canvas.new(min(3.5, 1.7 + 0.25 * len(order)), title, xlabel="Predicted", ylabel="True")
    edges = np.arange(len(order) + 1) - 0.5
    mesh = axes.pcolormesh(edges, edges, 100 * shares, cmap="Blues", vmin=0, vmax=100)
    mesh.set_rasterized(len(order) > MOST_NAMED)  # as shapes, 200 labels would take 15 MB
    axes.set(ylim=(edges[-1], edges[0]), aspect="equal", frame_on=False)
    names = [canvas.short(trial.labels.names[k]) for k in order][
        : MOST_NAMED * (len(order) <= MOST_NAMED)
    ]
    slanted = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"}
    size = min(7.5, 130 / len(order))
    crowded = len(names) * max(map(len, names), default=0) > 20
    axes.set_xticks(range(len(names)), names, fontsize=size, **(slanted if crowded else {}))  # type: ignore[arg-type]
    axes.set_yticks(range(len(names)), names, fontsize=size)
    axes.tick_params(length=0)
    if len(order) > MOST_NUMBERED:
        axes.figure.colorbar(mesh, label="% of the row", shrink=0.7)
        return axes
    for row, column in zip(*counts.nonzero(), strict=True):
        colour = "white" if shares[row, column] > 0.55 else canvas.INK
        text = str(counts[row, column])
        axes.text(
            column, row, text, color=colour, ha="center", va="center", size=7, in_layout=False
        )
    return axes


def calibration(trial: Trial, systems: Mapping[str, System]) -> Axes:
    axes = _square(
        len(systems), "Confidence in the predicted label (%)", "Predictions that are right (%)"
    )
    for name, system in systems.items():
        bins = curves.reliability(trial.truth, system.predicted[0], system.probabilities[0])
        label = f"{name}, ECE {100 * curves.calibration_error(bins):.1f}"
        look = canvas.look(system.converter)
        axes.plot(100 * bins.confidence, 100 * bins.right, label=label, clip_on=False, **look)
    canvas.legend(axes, columns=1)
    return axes


def roc(trial: Trial, systems: Mapping[str, System], positive: int) -> Axes:
    sensitivity = f"Sensitivity for {canvas.short(trial.labels.names[positive])} (%)"
    axes = _square(len(systems), "100 \N{MINUS SIGN} specificity (%)", sensitivity)
    for name, system in systems.items():
        false, true = curves.roc(trial.truth == positive, system.probabilities[0, :, positive])
        label, colour = (
            f"{name}, AUC {np.trapezoid(true, false):.3f}",
            canvas.COLOURS[system.converter],
        )
        axes.plot(100 * false, 100 * true, label=label, color=colour, clip_on=False)
    canvas.legend(axes, columns=1)
    return axes


def _square(lines: int, across: str, up: str) -> Axes:
    axes = canvas.new(3.1 + 0.17 * lines, xlabel=across, ylabel=up, xlim=(0, 100), ylim=(0, 100))
    axes.plot([0, 100], [0, 100], color="#999999", linewidth=0.7, linestyle="--")
    axes.grid()
    return axes

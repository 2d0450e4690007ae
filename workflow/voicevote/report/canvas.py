"""The figures' common look, and their two forms: SVG for the page and PDF for a paper.

A figure is about as wide as a journal's column, which is also the width of a phone.
"""

import base64
import io
import warnings
from itertools import cycle
from pathlib import Path
from typing import Any, NamedTuple

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from voicevote import atomic
from voicevote.converters import CONVERTERS
from voicevote.evaluation import SELECTORS
from voicevote.report import fonts

WIDTH = 3.6  # inches
INK, FAINT = "#222222", "#d8d8d8"
# After Okabe and Ito's palette, which suits readers who are colour-blind.
PALETTE = ["#555555", "#e69f00", "#009e73", "#cc79a7", "#0072b2", "#d55e00", "#56b4e9", "#7b5ea7"]
PALETTE += ["#882255", "#332288", "#117733"]  # and Tol's
SYSTEMS = [*CONVERTERS, *SELECTORS]
COLOURS = dict(zip(SYSTEMS, cycle(PALETTE)))
MARKERS = dict(zip(SYSTEMS, cycle("os^DvPX*<>h")))
LONGEST = 22  # characters of a user's text on an axis
STYLE: Any = {
    "font.size": 8,
    "font.family": fonts.FAMILIES,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.linewidth": 0.6,
    "grid.color": "#e8e8e8",
    "grid.linewidth": 0.6,
    "legend.frameon": False,
    "legend.fontsize": 7.5,
    "lines.linewidth": 1.2,
    "lines.markersize": 4,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "text.parse_math": False,  # a label may hold dollar signs
    "text.hinting": "no_hinting",  # or text is measured narrower than it is drawn
    "figure.dpi": 288,
    "svg.fonttype": "none",  # the browser has fonts for more scripts
    "svg.hashsalt": "",
    "pdf.fonttype": 42,  # publishers refuse type 3
}


class Picture(NamedTuple):
    name: str
    source: str  # a data URI
    caption: str


class Gallery:
    """Saves each figure in a folder, and returns it for the page."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)
        fonts.install()
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(STYLE)

    def __call__(self, name: str, axes: Axes, caption: str) -> Picture:
        figure: Any = axes.figure
        svg = io.BytesIO()
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")
            figure.get_layout_engine().execute(figure)
            figure.set_layout_engine(None)  # or it is laid out again for each format
            figure.savefig(svg, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Type"]))
            with atomic.whole(self.folder / f"{name}.pdf") as draft:
                figure.savefig(draft, format="pdf", metadata={"CreationDate": None})
        return Picture(name, data_uri("image/svg+xml", svg.getvalue()), caption)


def figure(height: float, title: str = "") -> Figure:
    made = Figure((WIDTH, height), layout="constrained")
    if title:
        made.suptitle(title, fontsize=8.5, fontweight="bold")
    return made


def new(height: float, title: str = "", **settings: Any) -> Axes:
    axes: Axes = figure(height, title).add_subplot(**settings)
    return axes


def legend(axes: Axes, columns: int = 2, **settings: Any) -> None:
    """Below the plot, where it covers nothing."""
    figure: Any = axes.figure
    figure.legend(loc="outside lower center", ncols=columns, columnspacing=1.2, **settings)


def look(converter: str) -> dict[str, Any]:
    return {"color": COLOURS[converter], "marker": MARKERS[converter]}


def short(text: str) -> str:
    """Its two ends, since long names often differ only in the last few characters."""
    text, half = " ".join(text.split()), LONGEST // 2
    return text if len(text) <= LONGEST else f"{text[:half]}…{text[1 - half :]}"


def data_uri(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"

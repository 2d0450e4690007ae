"""A small copy of matplotlib's font. Each PDF embeds it ten times faster than the whole one."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from fontTools import subset
from fontTools.ttLib import TTFont
from matplotlib import font_manager

WHOLE, SMALL = "DejaVu Sans", "DejaVu Sans Latin"
FAMILIES = [SMALL, WHOLE, "sans-serif"]  # a letter that one lacks is taken from the next
LETTERS = [*range(0x20, 0x100), *map(ord, "κ₁₂…\N{MINUS SIGN}")]


@cache
def install() -> TemporaryDirectory[str]:
    """The cache holds the folder, and so keeps it until the process ends."""
    folder = TemporaryDirectory()
    for weight in (400, 700):
        wanted = font_manager.FontProperties(family=WHOLE, weight=weight)
        path = str(Path(folder.name, f"{weight}.ttf"))
        with TTFont(font_manager.findfont(wanted)) as font:
            options = subset.Options(glyph_names=True, name_IDs=["*"], legacy_kern=True)
            options.drop_tables += ["GDEF", "GPOS", "GSUB", "MATH", "FFTM"]
            cutter = subset.Subsetter(options)
            cutter.populate(unicodes=LETTERS)
            cutter.subset(font)
            font.save(path)
        entry = font_manager.FontEntry(path, name=SMALL, weight=weight, size="scalable")
        font_manager.fontManager.ttflist.append(entry)
    return folder

"""Printed tables as Markdown and as LaTeX, in which users' text stays text."""

import re
from collections.abc import Sequence

from voicevote.publication.layouts import Printed

# Every document class defines \tablename, so the file is a document of its own only outside one.
OPENING = r"""% Compile this file alone, or \input it after \usepackage{booktabs,graphicx}.
\ifdefined\tablename\else
\documentclass{article}\usepackage{booktabs,graphicx,geometry}
\def\VoicevoteEnd{\end{document}}\begin{document}
\fi
"""
CLOSING = "\\csname VoicevoteEnd\\endcsname\n"
TEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    **{mark: f"{{{mark}}}" for mark in "[*"},  # which a row's \\ would take for its own
    **{mark: "\\" + mark for mark in "#$%&_{}"},
}


def markdown(tables: Sequence[Printed]) -> str:
    blocks = []
    for table in tables:
        caption, cells, keys, notes = table
        rows = [list(map(_markdown, cells)), ["---"] * keys + ["---:"] * (cells.shape[1] - keys)]
        for heading, row in table.rows():
            first, *rest = map(_markdown, row)
            rows.append([f"**{first}**" if heading else first, *rest])
        lines = "\n".join(f"| {' | '.join(row)} |" for row in rows)
        blocks += [f"**{_markdown(caption)}**", lines, _markdown(" ".join(notes))]
    return "\n\n".join(blocks) + "\n"


def latex(tables: Sequence[Printed]) -> str:
    return OPENING + "".join(map(_float, tables)) + CLOSING


def _float(table: Printed) -> str:
    caption, cells, keys, notes = table
    header = " & ".join(map(_tex, cells)) + r" \\"
    rows = [
        rf"\addlinespace\multicolumn{{{len(row)}}}{{l}}{{\bfseries {_tex(row[0])}}} \\"
        if heading
        else " & ".join(map(_tex, row)) + r" \\"
        for heading, row in table.rows()
    ]
    lines = [
        r"\begin{table}[htbp]\centering\small",
        rf"\caption{{{_tex(caption)}}}\smallskip",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{{'l' * keys}{'r' * (cells.shape[1] - keys)}}}",
        *(r"\toprule", header, r"\midrule", *rows, r"\bottomrule"),
        r"\end{tabular}}",
        rf"\par\smallskip{{\footnotesize\raggedright {_tex(' '.join(notes))}\par}}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _markdown(text: str) -> str:
    """A bracket is left alone unless it could end a link's text."""
    return re.sub(r"[\\`*_|<>&~$]|\](?=[(\[:])", r"\\\g<0>", " ".join(text.split()))


def _tex(text: str) -> str:
    """pdfLaTeX stops at letters that its fonts lack, so those are given by their code."""
    escaped = " ".join(text.split()).translate(str.maketrans(TEX))
    return re.sub(r"[^ -~À-ÏÑ-ÖØ-Ýß-ïñ-öø-ýÿ]", lambda mark: f"U+{ord(mark[0]):04X}", escaped)

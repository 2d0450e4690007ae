import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest

from support import predicted
from voicevote.evaluation.summary import summarise
from voicevote.evaluation.trial import Trial
from voicevote.labels import Labels
from voicevote.publication import FORMATS, TABLES, files, layouts, markup

AWKWARD = r"=[*a_b & 5% $#{x}~^\input{y} <i>|é中ð"


def experiment(name, folds, quotes=""):
    right = np.random.default_rng(0).random((3, 48)) ** 0.5
    voices = np.stack([right, 1 - right], axis=2)
    voices[:, 1::2] = voices[:, 1::2, ::-1]
    rows = pd.concat(
        predicted("ab" * 24, own, np.repeat(np.arange(12), 4).astype(str), converter)
        for converter, own in (("none", voices[:1]), ("diffvc", voices))
    )
    chosen = rows.query("converter == 'diffvc' and method == 'pooled'")
    rows = pd.concat([chosen.assign(converter="auto", method="selected"), rows])
    rows["fold"] = np.array(folds)[rows.speaker.astype(int) % len(folds)]
    summary, by_fold = summarise(Trial.of(rows, Labels(["a", "b"], 1, [0, 2]), 0))
    summary["headline"] = summary.metric == "accuracy"
    return layouts.Experiment(
        name, summary, by_fold, "accuracy", quotes, Labels("ab"), [f"Mind {name}."]
    )


@pytest.fixture(scope="module")
def experiments():
    many = [str(number) for number in range(1, 13)]
    return [experiment("first_1", many, "iemocap"), experiment("second", [AWKWARD, "x"])]


@pytest.fixture(scope="module")
def written(experiments, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")
    paths = [folder / f"{table}.{ending}" for table in TABLES for ending in FORMATS]
    files.write(paths, layouts.tables(experiments))
    return folder


def test_the_tables_hold_the_summarys_numbers(experiments, written):
    summary = experiments[0].summary.set_index(["converter", "method", "metric"]).sort_index()
    vote = summary.loc["diffvc", "soft_vote"]
    overview, folds, scores = (
        pd.read_csv(written / f"{name}.csv").query(
            "experiment == 'first_1' and converter == 'diffvc'"
        )
        for name in TABLES
    )
    ours = overview.set_index("source").loc["measured", ["soft_vote", "soft_vote_low"]]
    assert list(ours) == pytest.approx(list(vote.loc["accuracy", ["value", "ci_low"]]))
    folds = folds.set_index("method").loc["soft_vote"]
    assert folds[[f"fold_{n}" for n in range(1, 13)]].mean() == pytest.approx(folds.mean_of_folds)
    assert folds.all_folds == pytest.approx(vote.value["accuracy"])
    scores = scores.set_index("method").loc["soft_vote"]
    assert scores[vote.index].to_dict() == pytest.approx(vote.value.to_dict())


def test_quoted_figures_are_marked_and_stand_only_beside_their_corpus(written):
    quoted = pd.read_parquet(written / "overview.parquet").query("source == 'quoted'")
    assert quoted[["experiment", "converter", "soft_vote"]].to_numpy().tolist() == [
        *(["first_1", "none", 0.715], ["first_1", "diffvc", 0.972])
    ]
    text = (written / "overview.md").read_text()
    assert "| **first\\_1: Accuracy** |" in text
    assert "| diffvc (quoted) | 87.0 | 94.3 | 96.5 | 97.2 |  |" in text
    assert "does not have the paper's split or labels" in text
    assert "second: Mind second." in text
    assert "have not been reproduced" in text
    assert "Single best (oracle)" in text


def test_users_text_stays_text_in_markdown():
    cells = pd.DataFrame({"a|b": ["<i>*x*\n[y](z) [1.0, 2.0]"]})
    lines = markup.markdown([layouts.Printed("c", cells, 1, [])]).splitlines()
    assert lines[2:5] == [r"| a\|b |", "| --- |", r"| \<i\>\*x\* [y\](z) [1.0, 2.0] |"]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
@pytest.mark.parametrize("name", [*TABLES, "paper"])
def test_the_latex_compiles_alone_and_inside_a_paper(written, name):
    inputs = "".join(rf"\input{{{table}}}" for table in TABLES)
    preamble = r"\documentclass[twocolumn]{article}\usepackage{booktabs,graphicx}"
    (written / "paper.tex").write_text(
        rf"{preamble}\begin{{document}}{inputs}\typeout{{LAST}}\end{{document}}"
    )
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", name]
    done = subprocess.run(command, cwd=written, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout
    assert "Overfull" not in done.stdout
    assert ("LAST" in done.stdout) == (name == "paper")
    assert (written / f"{name}.pdf").stat().st_size

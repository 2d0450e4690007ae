"""Runs on real corpora, where VOICEVOTE_CORPORA names a folder with emodb4/ and minsk-als/."""

import os
from pathlib import Path

import pandas as pd
import pytest

from support import Run

CORPORA = os.environ.get("VOICEVOTE_CORPORA", "")
pytestmark = pytest.mark.skipif(not CORPORA, reason="VOICEVOTE_CORPORA is not set")


def run(folder, format, name, converters):
    settings = {
        "corpus": {"format": format, "path": str(Path(CORPORA, name).resolve())},
        "features": {"model": "openai/whisper-tiny"},
        "converters": converters,
    }
    output = Run(folder, settings, "--", "scores").output
    summary = pd.read_csv(folder / "results" / name / "tables/summary.csv")
    return summary[summary.metric == "uar"], output


def test_four_emotions_of_emodb_are_told_apart(tmp_path):
    uar, output = run(tmp_path, "emodb", "emodb4", ["none", "subspace"])
    assert "339 test recordings, 10 speakers, 10 folds" in output
    assert uar.value.min() > 0.9


def test_enrolled_converters_are_skipped_on_the_minsk_vowels(tmp_path):
    uar, output = run(tmp_path, "minsk-als", "minsk-als", ["none", "world", "subspace"])
    assert "128 test recordings, 64 speakers" in output
    assert set(uar.converter) == {"auto", "none"}
    assert "Skipped world" in output
    assert "Skipped subspace" in output

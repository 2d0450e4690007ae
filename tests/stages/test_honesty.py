"""Test speakers reach nothing that is learnt, and labels reach nothing but the classifiers."""

import numpy as np
import pandas as pd
import pytest

from support import listing, run_stages, vowel, write_manifest, write_wave
from voicevote.classifiers import CLASSIFIERS
from voicevote.converters import CONVERTERS
from voicevote.corpora import demo

LIGHT = [name for name, entry in CONVERTERS.items() if not entry.neural]


@pytest.fixture
def run(small_whisper, tmp_path):
    def run(corpus, rows, **settings):
        defaults = {
            "features": {"model": str(small_whisper)},
            "converters": LIGHT,
            "targets": 2,
        }
        return run_stages(tmp_path / "run", **write_manifest(corpus, rows), **defaults | settings)

    return run


def of_speaker(predictions, speaker):
    rows = predictions[(predictions.speaker == speaker) & ~predictions.oracle]
    return rows.drop(columns="label").reset_index(drop=True)


@pytest.mark.parametrize("kind", CLASSIFIERS)
@pytest.mark.parametrize("parts", [{}, {0: "train", 1: "test", 2: "val"}], ids=["folds", "fixed"])
def test_no_test_speaker_reaches_targets_scaling_calibration_or_tuning(run, corpus, kind, parts):
    """s01 and s04 are tested together. Whatever is done to them, s04's predictions stay put.

    s01 gets other audio, an extreme pitch and the most recordings, and both get other labels. Any
    use of them in choosing voices or systems, or in scaling, calibrating or fitting, would show.
    """
    converters = LIGHT if kind == "ridge" else ["subspace", "world"]
    settings = {"classifier": {"kind": kind, "rounds": 5}, "converters": converters}

    def rows():
        return [{**row, "fold": parts.get(row["fold"], row["fold"])} for row in listing(corpus)]

    before, _ = run(corpus, rows(), **settings)
    for index, file in enumerate(
        [*corpus.glob("*/s01/*"), *(corpus / f"tense/s01/{n}.wav" for n in range(3))]
    ):
        write_wave(file, vowel(450 + index, seconds=0.5))
    styles = list(demo.STYLES)
    altered = [
        {**row, "label": styles[styles.index(row["label"]) - 1]}
        if row["speaker"] in ("s01", "s04")
        else row
        for row in rows()
    ]
    after, _ = run(corpus, altered, **settings)

    assert set(after.converter) - {"auto"} == {"auto-enrolled", *converters}
    pd.testing.assert_frame_equal(
        of_speaker(after, "s04"), of_speaker(before, "s04"), check_exact=True
    )
    if not parts:  # where s01 is trained on, the same changes do show
        assert not of_speaker(after, "s02").equals(of_speaker(before, "s02"))
        assert "s01" in set(of_speaker(after, "s02").target)


def test_only_enrolled_systems_use_a_test_speakers_other_recordings(run, corpus):
    before, _ = run(corpus, listing(corpus))
    write_wave(corpus / "weary/s04/take2.flac", vowel(400))
    after, _ = run(corpus, listing(corpus))
    for converter in ["auto", *LIGHT]:
        old, new = (
            of_speaker(table, "s04").query(
                f"converter == '{converter}' and utterance == 'tense/s04/take1.flac'"
            )
            for table in (before, after)
        )
        moved = np.abs(old.filter(regex="^p_") - new.filter(regex="^p_")).to_numpy().max() > 1e-5
        assert moved == new.enrolled.all() == (converter in ("world", "subspace", "warp-subspace"))


def test_labels_and_file_names_do_not_reach_conversion_or_features(run, corpus, tmp_path):
    def stored():
        return {
            part
            for part in tmp_path.glob("run/store/*/*")
            if not part.parent.name.startswith("ridge")
        }

    rows = listing(corpus)
    run(corpus, rows)
    before = stored()
    for index, row in enumerate(rows):
        (corpus / row["file"]).rename(corpus / f"{99 - index}.flac")
        row.update(file=f"{99 - index}.flac", label="xy"[index % 2])
    run(corpus, rows)
    assert stored() == before


def test_labels_that_mean_nothing_leave_every_system_but_the_oracle_at_chance(run, tmp_path):
    corpus = tmp_path / "large"
    demo.synthesise(corpus, speakers=30, takes=2, seed=1)
    table = pd.DataFrame(listing(corpus))
    rng = np.random.default_rng(0)

    def uar(labels):
        _, summary = run(corpus, table.assign(label=labels).to_dict("records"))
        return (
            summary[(summary.metric == "uar") & ~summary.oracle]
            .set_index(["converter", "method"])
            .value
        )

    assert uar(table.label).min() > 0.4  # the features do carry the real labels
    shuffled = pd.concat(
        [uar(table.groupby("speaker").label.transform(rng.permutation)) for _ in range(3)], axis=1
    )
    assert len(shuffled) == 4 * len(LIGHT) + 2
    assert (shuffled.mean(axis=1) - 0.25).abs().max() < 0.05

    speakers = table.speaker.unique()
    draws = [dict(zip(speakers, rng.permutation(["x", "y"] * 15), strict=True)) for _ in range(6)]
    by_speaker = pd.concat([uar(table.speaker.map(draw)) for draw in draws], axis=1)
    assert set(by_speaker.index.get_level_values(0)) == {"auto", "none", "pitch", "warp"}
    assert (by_speaker.mean(axis=1) - 0.5).abs().max() < 0.1

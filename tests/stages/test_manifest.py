import shutil

import numpy as np
import pandas as pd
import pytest
import soundfile

from support import listing, write_manifest, write_wave
from voicevote import audio, config, parquet, speech
from voicevote.errors import InputError
from voicevote.stages import manifest


@pytest.fixture
def run(corpus, tmp_path):
    def run(rows=None):
        settings = config.resolve(write_manifest(corpus, rows or listing(corpus)))
        manifest.run(tmp_path / "out", tmp_path / "store", settings["corpus"], settings["split"], 0)
        return pd.read_parquet(tmp_path / "out"), parquet.about(tmp_path / "out")["notes"]

    return run


def test_a_clean_corpus_is_listed_with_its_own_columns(run, corpus):
    table, notes = run([{**row, "sex": "f", "seconds": "?"} for row in listing(corpus)])
    assert (len(table), notes) == (48, [])
    assert set(zip(table.seconds, table.sex, table.listed_seconds, strict=True)) == {
        (1.2, "f", "?")
    }


def test_the_same_audio_under_two_speakers_is_an_error_in_any_container(run, corpus):
    samples, _ = soundfile.read(corpus / "tense/s01/take1.flac", dtype="int16")
    write_wave(corpus / "tense/s02/copy.wav", samples)
    with pytest.raises(
        InputError, match=r"s01/take1\.flac, tense/s02/copy\.wav are the same audio"
    ):
        run()


def test_a_copy_within_a_speaker_silence_and_a_lone_class_are_reported(run, corpus):
    shutil.copy(corpus / "tense/s01/take1.flac", corpus / "tense/s01/copy.flac")
    write_wave(corpus / "mute/s01/a.wav", np.zeros(100))
    table, (copy, silence, absent, lone) = run()
    assert len(table) == 50
    assert "tense/s01/copy.flac, tense/s01/take1.flac are the same audio" in copy
    assert "silence, kept: mute/s01/a.wav" in silence
    assert "No training speaker has 'mute' in fold 1" in absent
    assert "One training speaker has 'mute' in fold 0, 2" in lone


def test_all_unreadable_files_are_listed_at_once(run, corpus):
    (corpus / "tense/s01/empty.wav").touch()
    (corpus / "weary/s01/phone.m4a").write_bytes(b"\0\0\0\x18ftypM4A " * 10)
    with pytest.raises(InputError, match=r"(?s)empty\.wav.*phone\.m4a"):
        run()


def segments(corpus):
    """A row for each half of each file."""
    return [
        {**row, "start": start, "end": end}
        for row in listing(corpus)
        for start, end in [(0, 0.5), (0.5, "")]
    ]


def test_segments_are_read_back_and_each_file_is_hashed_once(run, corpus, monkeypatch):
    hashed, digest = [], manifest.file_digest
    monkeypatch.setattr(manifest, "file_digest", lambda file: hashed.append(file) or digest(file))
    table, _ = run(segments(corpus))
    assert (len(table), len(hashed), set(table.seconds)) == (96, 48, {0.5, 0.7})
    halves = [read() for _, read in speech.readers(table.content[:2], speech.sources(table))]
    whole, _ = soundfile.read(table.file[0], dtype="float32")
    np.testing.assert_array_equal(np.concatenate(halves), whole)

    monkeypatch.delattr(audio, "examine")
    assert run(segments(corpus))[0].content.equals(table.content)


def test_a_segment_past_the_end_is_named_with_its_line(run, corpus):
    rows = segments(corpus)
    rows[1]["end"] = 1200
    with pytest.raises(InputError, match=r"line 3: .*take1\.flac lasts 1\.20 s"):
        run(rows)


def test_segments_cannot_overlap_across_folds_even_in_a_copy_of_their_file(run, corpus):
    shutil.copy(corpus / "tense/s01/take1.flac", corpus / "copy.flac")
    copy = {"file": "copy.flac", "speaker": "s02", "label": "tense", "fold": 2, "start": 0.9}
    with pytest.raises(InputError, match=r"overlap from 0\.9 s .* 's01' and 's02'"):
        run([*segments(corpus), copy])


def test_problems_of_the_listing_the_split_and_the_audio_come_at_once(run, corpus):
    rows = listing(corpus)
    rows[0]["label"], rows[1]["label"], rows[2]["fold"] = "", "Tense", 7
    (corpus / rows[3]["file"]).write_bytes(b"")
    shutil.copy(corpus / rows[4]["file"], corpus / rows[6]["file"])
    rows += [{**rows[-1], "file": f"gone/{number}.wav"} for number in range(200)]
    with pytest.raises(InputError) as refusal:
        run(rows)
    for problem in [
        "line 2: no label",
        "'Tense' (line 3)",
        "speaker 's02' is in folds '7' (line 4)",
        f"line 5: {corpus / rows[3]['file']} is empty",
        "the same audio under different speakers",
        "line 50: there is no file",
    ]:
        assert problem in str(refusal.value)
    assert len(str(refusal.value).splitlines()) == 52


def test_files_that_a_folder_corpus_does_not_use_are_counted(corpus, tmp_path):
    for name in ("._take1.flac", ".DS_Store", ".hidden.wav", "take3.MOV", "take4.mov"):
        (corpus / "tense/s01" / name).touch()
    settings = config.resolve({"corpus": {"format": "folders", "path": str(corpus)}})
    manifest.run(tmp_path / "out", tmp_path / "store", settings["corpus"], {}, 0)
    assert parquet.about(tmp_path / "out")["notes"] == [
        "Recordings left out: 1 whose name starts with a dot; "
        "2 with the ending '.mov', which is not one of audio."
    ]


def test_a_fold_is_one_fold_however_it_is_spelt(run, corpus):
    rows = listing(corpus)
    table, _ = run([{**row, "fold": float(row["fold"])} for row in rows[:1]] + rows[1:])
    assert table.fold.nunique() == 3

"""For each converter and voice: did the speaker change, did the words stay, did outputs fail?"""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from voicevote import parquet, provenance, speech, spreadsheet
from voicevote.check import identity, sample, verdict, words
from voicevote.check.listener import Listener
from voicevote.check.sample import Span
from voicevote.store import Row, Shelf

COLUMNS = [
    *("converter", "voice", "speaker", "outputs", "silent", "not_finite"),
    *("excerpts", "source_before", "source_after", "target_before", "target_after"),
    *("words", "words_kept"),
]


def run(
    manifest: Path,
    voices: Sequence[Path],
    conversions: Sequence[Path],
    listener: Path,
    audio_store: Path,
    store: Path,
    check: Path,
    check_csv: Path,
    excerpts: int,
    transcripts: int,
    device: str,
    precision: str,
    seed: int,
) -> None:
    table = sample.shuffled(pd.read_parquet(manifest), seed)
    described = provenance.read_json(listener)
    ear = Listener(described, speech.sources(table), store, device, precision)
    targets = [pd.read_parquet(path).groupby("voice").speaker.first() for path in voices]

    heard = sample.excerpts(table, excerpts)
    speakers = {*heard.speaker, *(speaker for some in targets for speaker in some)}
    lessons = sample.lessons(table, heard, speakers)
    probe = identity.train(ear.embed([(span,) for span in lessons]), list(lessons.values()))
    originals = [(span,) for span in _spans(heard.assign(key=heard.content))]
    heard = heard.assign(before=[probe(row) for row in ear.embed(originals)], text="", language="")

    notes = []
    if transcripts and not described["transcribes"]:
        notes.append(
            f"Words were not checked, for {described['model']} lacks a tokenizer or its languages. "
            "Set check.model to a Whisper that can transcribe."
        )
    elif transcripts:
        for index, row in zip(heard.index, ear.transcribe(originals[:transcripts]), strict=False):
            if row["sure"]:
                heard.loc[index, ["text", "language"]] = row["text"], row["language"]
        if (heard.text == "").all():
            notes.append("Words were not checked, for Whisper was sure of none in the originals.")

    rows = [
        row
        for path, named in zip(conversions, targets, strict=True)
        for row in _voices(path, named, heard, ear, probe, audio_store)
    ]
    result = pd.DataFrame(rows, columns=COLUMNS)
    result["verdict"] = verdict.verdicts(result)
    parquet.write(check, result, model=described["model"], notes=notes)
    spreadsheet.write(check_csv, result, text=["voice", "speaker"])


def _voices(
    conversions: Path,
    targets: pd.Series,
    heard: pd.DataFrame,
    ear: Listener,
    probe: Callable[[Row], str],
    audio_store: Path,
) -> list[Row]:
    about, index = parquet.about(conversions), pd.read_parquet(conversions)
    shelf = Shelf(audio_store / about["shelf"])
    index = index[index.key.notna() & index.converted]
    levels = {row["key"]: row["level"] for row in shelf.read(index.key, ["level"])}
    columns = ["utterance", "speaker", "share", "before", "text", "language"]
    pairs = index.merge(heard[columns], on="utterance")
    pairs["after"] = [probe(row) for row in ear.embed([(s,) for s in _spans(pairs)], shelf)]
    said = pairs[pairs.text != ""]
    again = ear.transcribe(list(zip(_spans(said), said.language, strict=True)), shelf)
    said = said.assign(
        words=[len(words.words(text)) for text in said.text],
        errors=[
            words.errors(text, row["text"]) for text, row in zip(said.text, again, strict=True)
        ],
    )

    rows = []
    for voice, outputs in index.groupby("voice", sort=False):
        target, level = targets[voice], outputs.key.map(levels)
        others = pairs[(pairs.voice == voice) & (pairs.speaker != target)]
        count, wrong = said.loc[said.voice == voice, ["words", "errors"]].sum()
        row = {
            "converter": about["converter"],
            "voice": voice,
            "speaker": target,
            "outputs": len(outputs),
            "silent": (level < verdict.SILENCE).sum(),
            "not_finite": level.isna().sum(),
            "excerpts": len(others),
            "words": int(count),
            "words_kept": 1 - wrong / count if count else np.nan,
        }
        for time in ("before", "after"):
            row[f"source_{time}"] = (others[time] == others.speaker).mean()
            row[f"target_{time}"] = (others[time] == target).mean() if target else np.nan
        rows.append(row)
    return rows


def _spans(excerpts: pd.DataFrame) -> list[Span]:
    return [Span(key, 0.0, share) for key, share in zip(excerpts.key, excerpts.share, strict=True)]

"""Measure the speaker's and the label's information in each layer, under each converter."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from voicevote import converters, fits, parquet, provenance, spreadsheet
from voicevote.converters.base import ORIGINAL
from voicevote.evaluation import ALL_LAYERS
from voicevote.evaluation.probes import REMOVALS, Probe, Reading
from voicevote.features import load

MOST_SPEAKERS, MOST_RECORDINGS, MOST_VOICES = 100, 1500, 3
KEYS = ["converter", "layer", "target", "removed"]


def run(
    manifest: Path,
    encoder: Path,
    voices: Sequence[Path],
    features: Sequence[Path],
    store: Path,
    probes: Path,
    sheet: Path,
    names: Sequence[str],
    seed: int,
) -> None:
    """`voices` and `features` are those of the converters in `names`.

    Only the first fold's training speakers are used, in that fold's voices.
    """
    table, described = pd.read_parquet(manifest), provenance.read_json(encoder)
    chosen = [pd.read_parquet(path) for path in voices]
    fold = pd.concat(chosen).fold.iloc[0]
    sample = _sample(table[fits.parts(table, fold)[0]], seed)
    ends = np.cumsum(described["widths"])[:-1]

    def readings(converter: str, own: pd.DataFrame, index: Path) -> Iterator[tuple[object, ...]]:
        adapter = converters.find(converter)
        for vectors in load(
            index, store, _voices(own[own.fold == fold]), sample.utterance
        ).values():
            rows, vectors = sample[taken := ~np.isnan(vectors[:, 0])], vectors[taken]
            speakers, probe = rows.speaker.to_numpy(str), Probe(rows.speaker, rows.label, seed)
            vectors = adapter.adapt(vectors, speakers, adapter.learn(vectors, speakers))
            for layer, part in zip(described["layers"], np.hsplit(vectors, ends), strict=True):
                if part.size:
                    yield from ((converter, str(layer), *found) for found in probe.read(part))
            yield from ((converter, ALL_LAYERS, *found) for found in probe.read(vectors, REMOVALS))

    rows = [row for own in zip(names, chosen, features, strict=True) for row in readings(*own)]
    found = pd.DataFrame(rows, columns=["converter", "layer", *Reading._fields])
    means = found.groupby(KEYS, sort=False, as_index=False).mean()
    parquet.write(probes, means, recordings=len(sample), speakers=sample.speaker.nunique())
    spreadsheet.write(sheet, means)


def _sample(training: pd.DataFrame, seed: int) -> pd.DataFrame:
    shuffled = training.sample(frac=1, random_state=seed)
    speakers = shuffled.speaker.unique()[:MOST_SPEAKERS]
    own = shuffled[shuffled.speaker.isin(speakers)].groupby("speaker")
    return own.head(MOST_RECORDINGS // len(speakers)).sort_index()


def _voices(listed: pd.DataFrame) -> list[str]:
    """A few from end to end, and the original only if there is no other."""
    names = [name for name in listed.voice if name != ORIGINAL.name] or list(listed.voice)
    places = np.linspace(0, len(names) - 1, min(len(names), MOST_VOICES)).round()
    return [names[int(place)] for place in places]

"""Combine the classifiers' probabilities into every system's predictions."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from voicevote import parquet
from voicevote.errors import InputError
from voicevote.evaluation import voting


def run(
    manifest: Path, probabilities: Sequence[Path], predictions: Path, metric: str, synthetic: bool
) -> None:
    table = pd.read_parquet(manifest)
    notes = [note for path in [*probabilities, manifest] for note in parquet.about(path)["notes"]]
    frames = [frame for path in probabilities for frame in _systems(table, path, metric)]
    if not frames:
        raise InputError("\n".join(["No converter is left; add none to converters.", *notes]))
    result = pd.concat(frames).assign(synthetic=synthetic).astype({"target": "str"})
    parquet.write(predictions, result, labels=sorted(set(table.label)), notes=notes)


def _systems(table: pd.DataFrame, path: Path, metric: str) -> Iterator[pd.DataFrame]:
    about = parquet.about(path)
    labels = np.array(about["labels"])
    for fold, rows in pd.read_parquet(path).groupby("fold", sort=False):
        tested = table[table.fold == fold]
        # There is one block of the fold's recordings per classifier, the pooled one last.
        blocks = np.stack(rows.probabilities.tolist()).reshape(-1, len(tested), len(labels))
        voices = rows.voice[~rows.pooled].unique()
        truth = np.searchsorted(labels, tested.label.to_numpy(str))
        for answer in voting.answers(blocks[: len(voices)], blocks[-1], truth, metric):
            system = tested[["utterance", "file", "speaker", "fold"]].assign(
                converter=about["converter"],
                method=answer.method,
                target=None if answer.voice is None else voices[answer.voice],
                label=tested.label,
                predicted=labels[answer.predicted],
            )
            shares = pd.DataFrame(answer.probabilities, tested.index, labels).add_prefix("p_")
            oracle = answer.method == voting.ORACLE
            yield system.join(shares).assign(enrolled=about["enrolled"], oracle=oracle)

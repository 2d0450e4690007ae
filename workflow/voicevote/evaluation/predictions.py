"""A fold's probabilities as rows of predictions, for its recordings or for its people."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from voicevote.evaluation import voting
from voicevote.evaluation.metrics import Array


def personal(tested: pd.DataFrame) -> bool:
    """Whether the label belongs to the person, as a diagnosis does."""
    return bool(tested.groupby("speaker").label.nunique().max() == 1)


def of_people(recordings: pd.DataFrame, blocks: Array) -> tuple[pd.DataFrame, Array]:
    """Each person as one case, with each classifier's mean probabilities over their recordings."""
    people = recordings.drop_duplicates("speaker")
    codes, _ = pd.factorize(recordings.speaker)
    sums = np.zeros((len(blocks), len(people), blocks.shape[2]))
    np.add.at(sums.swapaxes(0, 1), codes, blocks.swapaxes(0, 1))
    cases = people.assign(utterance=people.speaker).drop(columns="file")
    return cases, sums / np.bincount(codes)[:, None]


def rows(
    cases: pd.DataFrame,
    blocks: Array,
    voices: Sequence[str],
    labels: Sequence[str],
    metric: str,
    converter: str,
    enrolled: bool,
) -> Iterator[pd.DataFrame]:
    """`blocks` is classifiers x cases x classes: one for each voice, and the pooled one last."""
    names = np.array(labels)
    truth = np.searchsorted(names, cases.label.to_numpy(str))
    known = cases.filter(["utterance", "file", "speaker", "fold"]).to_dict("series")
    for answer in voting.answers(blocks[: len(voices)], blocks[-1], truth, metric):
        yield pd.DataFrame(
            {
                **known,
                "converter": converter,
                "method": answer.method,
                "target": None if answer.voice is None else voices[answer.voice],
                "label": cases.label,
                "predicted": names[answer.predicted],
                **{f"p_{name}": answer.probabilities[:, k] for k, name in enumerate(labels)},
                "enrolled": enrolled,
                "oracle": answer.method == voting.ORACLE,
            }
        )

"""Adapt and vote where the truth is known, with the classifier and the votes of real experiments.

The label is the side of a plane on which the content lies, and the plane halves both clusters. So
it can be read without error, but only from the finer detail that conversion blurs.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from voicevote.classifiers import model
from voicevote.classifiers.base import Array
from voicevote.evaluation import BASELINE, predictions
from voicevote.lsgmm import mixtures
from voicevote.lsgmm.training import Recipe, Trainer

SPEAKERS, TAKES = 20, 20  # to train on, and as many to test on
LABELS = ["a", "b"]
CLASSIFIER = {"kind": "ridge", "c": [4, 16, 64]}


def run(recipe: Recipe) -> pd.DataFrame:
    """Predictions as an experiment's, with a fold for each dataset."""
    trainer = Trainer(recipe._replace(schedules=recipe.schedules[:1]))
    (_, sampler), truth, random = trainer.converters(), trainer.truth, trainer.random
    strangers = mixtures.clusters(truth.speaker.basis, mixtures.SPEAKER_RANGE, random)
    voices = torch.cat([own.draw(SPEAKERS, random) for own in (truth.speaker, strangers)], dim=-1)
    speakers = torch.arange(2 * SPEAKERS).repeat_interleave(TAKES)
    content = truth.content.draw(len(speakers), random)
    original = truth.join(content, voices[..., speakers])

    across = torch.linalg.svd(truth.content.offset).U[..., -1:]
    labels = (across.mT @ (content - truth.content.centre) > 0)[:, 0].long().numpy()
    targets = voices[..., : recipe.targets].repeat_interleave(len(speakers), dim=-1)
    systems = {
        BASELINE: original,
        "diffusion": sampler.convert(original.tile(recipe.targets), targets)[0],
        "perfect": truth.join(content, voices[..., :1]),
    }
    return pd.concat(
        rows
        for converter, speech in systems.items()
        for dataset, own in enumerate(speech)
        for rows in _predict(converter, str(dataset), own, labels[dataset], speakers, recipe.seed)
    ).assign(synthetic=True)


def _predict(
    converter: str, fold: str, speech: Tensor, labels: np.ndarray, speakers: Tensor, seed: int
) -> Iterator[pd.DataFrame]:
    features = speech.T.reshape(-1, len(labels), len(speech)).numpy()
    names, test = speakers.numpy().astype(str), (speakers >= SPEAKERS).numpy()

    def classify(voices: Array) -> Array:
        lesson = model.Speech(
            voices[:, ~test], labels[~test], names[~test], np.full(len(voices), "")
        )
        fitted = model.fit(lesson, None, CLASSIFIER, seed)
        return fitted.model.predict(voices[:, test], len(LABELS))

    blocks = np.array([*(classify(voice[None]) for voice in features), classify(features)])
    cases = pd.DataFrame({"speaker": names, "label": np.take(LABELS, labels), "fold": fold})[test]
    cases = cases.assign(
        utterance=fold + "/" + cases.index.astype(str), speaker=fold + "/" + cases.speaker
    )
    voices = [str(number) for number in range(len(features))]
    return predictions.rows(cases, blocks, voices, LABELS, "accuracy", converter, enrolled=False)

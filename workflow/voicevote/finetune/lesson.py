"""What one fit trains, validates and is tested on."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from voicevote import fits
from voicevote.finetune.training import Example
from voicevote.finetune.validation import held_out


@dataclass(frozen=True)
class Lesson:
    classes: list[str]  # that it trains on, in the order of the head's outputs
    validators: list[str]  # the validation speakers
    training: list[Example]
    validation: list[Example]
    test: list[list[str]]  # each recording's keys
    places: list[int]  # of the validation recordings in the manifest

    @classmethod
    def of(
        cls,
        table: pd.DataFrame,
        fit: fits.Fit,
        keys: Mapping[str, Sequence[str]],
        targets: Collection[str],
        seed: int,
    ) -> Lesson:
        """`keys` are each voice's, and `targets` are the speakers of all the fold's voices."""
        speech = np.array([keys[voice] for voice in fit.voices]).T  # recordings x voices
        present = speech != ""
        table = table.assign(taken=present.any(axis=1))
        training, validation, test = fits.parts(table, fit.fold)
        if not validation.any():
            speakers = held_out(table[training], fit, targets, seed)
            validation = training & table.speaker.isin(speakers).to_numpy()
        training = training & ~validation & table.taken.to_numpy()
        # A voice is never validated on its own speaker, whose speech it barely changes.
        own = table.speaker.to_numpy(str)[:, None] == np.array(fit.targets)
        present &= ~(own & validation[:, None])

        classes = sorted(set(table.label[training]))
        labels = pd.Index(classes).get_indexer(table.label).tolist()
        examples = [
            Example(row[heard].tolist(), label)
            for row, heard, label in zip(speech, present, labels, strict=True)
        ]
        return cls(
            classes,
            sorted(set(table.speaker[validation])),
            [examples[row] for row in np.flatnonzero(training)],
            [examples[row] for row in np.flatnonzero(validation)],
            [examples[row].keys for row in np.flatnonzero(test)],
            np.flatnonzero(validation).tolist(),
        )

    @property
    def keys(self) -> set[str]:
        labelled = [example.keys for example in [*self.training, *self.validation]]
        return {key for keys in [*labelled, *self.test] for key in keys}

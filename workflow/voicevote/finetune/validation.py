"""Choose the training speakers to hold out, where the split has no validation part."""

from collections.abc import Collection

import pandas as pd

from voicevote.digests import digest
from voicevote.errors import InputError
from voicevote.fits import Fit

SHARE = 0.15  # of each class


def held_out(training: pd.DataFrame, fit: Fit, targets: Collection[str], seed: int) -> list[str]:
    """Speakers who bring a missing class, or bring the classes nearer to their share.

    `training` has each recording's `speaker`, `label` and whether the fit's voices have `taken` it.
    The fold's `targets` are a last resort, so that its fits hold out the same speakers if they can.
    """
    shares = pd.crosstab(training.speaker, training.label, normalize="columns")
    taken = training[training.taken]
    teaches = pd.crosstab(taken.speaker, taken.label) > 0
    candidates = sorted(
        (speaker for speaker in teaches.index if [speaker] != fit.targets),
        key=lambda speaker: (speaker in targets, digest(seed, speaker)),
    )

    def classes_without(speakers: list[str]) -> int:
        return int(teaches.drop(speakers).any().sum())

    chosen: list[str] = []
    for speaker in candidates:
        held, own = shares.loc[chosen].sum(), shares.loc[speaker]
        missing = ((held == 0) & (own > 0)).any()
        nearer = ((held + own - SHARE) ** 2).sum() < ((held - SHARE) ** 2).sum()
        wanted = missing or (nearer and speaker not in targets)
        if wanted and classes_without([*chosen, speaker]) == classes_without([]):
            chosen.append(speaker)
    # Failing that, every candidate has a class that nobody else has.
    chosen = chosen or sorted(candidates, key=lambda speaker: -classes_without([speaker]))[:1]
    if not chosen or classes_without(chosen) < 2:
        raise InputError(
            f"Fold {fit.fold!r} has too few training speakers for finetune to validate on one and "
            "train on two classes. Add speakers, use more folds, or give a split with a val part."
        )
    return sorted(chosen)

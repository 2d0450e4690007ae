"""When removing the speaker would remove the label too."""

import numpy as np
import pandas as pd

from voicevote import splits

LIMIT = 0.5


def speaker_share(table: pd.DataFrame) -> float:
    """I(label; speaker) / H(label): 1 for a diagnosis, 0 if everyone acts every label alike."""
    label, speaker = _entropy(table[["label"]]), _entropy(table[["speaker"]])
    return (label + speaker - _entropy(table[["label", "speaker"]])) / label


def objection(manifest: pd.DataFrame) -> str | None:
    """Why enrolled converters must not run, judged on each fold's training speakers."""
    share = max(
        speaker_share(manifest[~manifest.fold.isin(splits.untrained(fold))])
        for fold in splits.tested(manifest.fold)
    )
    if round(share, 9) <= LIMIT:
        return None
    return (
        f"the speaker explains {share:.0%} of the training labels' entropy (the limit is "
        f"{LIMIT:.0%}), so removing a speaker's average voice would erase the label."
    )


def _entropy(columns: pd.DataFrame) -> float:
    shares = columns.value_counts(normalize=True).to_numpy()
    return float(-shares @ np.log(shares))

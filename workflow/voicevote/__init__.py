"""Speech classifiers for unheard speakers: convert to several voices, classify each, vote."""

from os import PathLike

lazy from voicevote.model.predictor import Predictor


def load(
    folder: str | PathLike[str],
    device: str = "auto",
    checkpoints: str | PathLike[str] | None = None,
) -> Predictor:
    """The model that `snakemake model` wrote to this folder.

    `checkpoints` is the folder of a neural converter's weights, if they have moved since.
    """
    return Predictor(folder, device, checkpoints)

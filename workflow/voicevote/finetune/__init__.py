"""The classifier `finetune`: wav2vec 2.0, HuBERT or WavLM, trained together with its head."""

from voicevote.errors import InputError

TRAINABLE = ("wav2vec2", "hubert", "wavlm")


def check_family(model: str, family: str) -> None:
    if family not in TRAINABLE:
        raise InputError(
            f"The classifier finetune trains a wav2vec 2.0, HuBERT or WavLM model, and {model} is "
            f"a {family} model. Set features.model to facebook/wav2vec2-base, for example."
        )

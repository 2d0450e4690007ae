"""The baseline for features: transformers on one file at a time, in float32.

It has a GPU if there is one, and otherwise all cores.
"""

import time
from collections.abc import Sequence

import soundfile
import soxr
import torch
import transformers

from voicevote import audio
from voicevote.encoders import hub
from voicevote.encoders.base import WINDOW
from voicevote.networks import hardware


@torch.inference_mode()
def seconds(model: str, files: Sequence[str]) -> float:
    """For each file, less loading and a first file. Whisper's windows are padded to 30 s."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    folder = hub.locate(model)
    extractor = transformers.AutoFeatureExtractor.from_pretrained(folder)
    network = transformers.AutoModel.from_pretrained(folder, dtype=torch.float32)
    device, _ = hardware.choose("auto", "float32")
    encoder = (network.encoder if network.config.is_encoder_decoder else network).to(device)

    def features(file: str) -> list[torch.Tensor]:
        samples, rate = soundfile.read(file, dtype="float32", always_2d=True)
        found = []
        for window in audio.windows(soxr.resample(samples.mean(axis=1), rate, audio.RATE), WINDOW):
            inputs = extractor(window, sampling_rate=audio.RATE, return_tensors="pt")
            states = encoder(inputs[network.main_input_name].to(device), output_hidden_states=True)
            found.append(torch.cat([state[0].mean(dim=0) for state in states.hidden_states]).cpu())
        return found

    features(files[0])
    start = time.perf_counter()
    for file in files:
        features(file)
    return (time.perf_counter() - start) / len(files)

"""Whisper's transcripts, and how much of one survives in another."""

import re
import unicodedata
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from rapidfuzz.distance import Levenshtein
from transformers.modeling_outputs import BaseModelOutput

from voicevote.audio import RATE, Wave
from voicevote.encoders.base import WINDOW, Options
from voicevote.encoders.whisper import Whisper
from voicevote.networks.layers import accelerate
from voicevote.store import Row

SURE = -1.0  # the mean log probability below which Whisper's own decoder gives a transcript up
TOKENS_PER_SECOND = 15  # beyond which Whisper is repeating itself
# In scripts without spaces (Thai to Burmese, kana, Han), each character counts as a word.
SPACELESS = "\u0e00-\u109f\u3040-\u30ff\u3400-\u9fff"
WORD = re.compile(rf"[{SPACELESS}]|[^\s{SPACELESS}]+")


class Transcriber:
    def __init__(self, folder: Path, layers: int, device: torch.device, dtype: torch.dtype) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self.device = device
        self.tokenizer: Any = transformers.AutoTokenizer.from_pretrained(folder)
        self.model = transformers.AutoModelForSpeechSeq2Seq.from_pretrained(
            folder, dtype=torch.float32, weights_only=True
        )
        del self.model.model.encoder.layers  # ours is faster
        self.encoder = Whisper(folder, Options([layers], True, dtype, device))
        self.model.to(device).requires_grad_(False)
        accelerate(self.model.model.decoder, lambda _: dtype)

    @torch.inference_mode()
    def __call__(self, wave: Wave, language: str = "") -> Row:
        """For at most 30 s. The language is detected unless it is given."""
        padded = np.pad(wave[:WINDOW], (0, max(0, WINDOW - len(wave))))
        ((frames, _),) = self.encoder.frames(torch.tensor(padded, device=self.device))
        heard = {"encoder_outputs": BaseModelOutput(last_hidden_state=frames[None])}
        prompt = {}
        if self.model.generation_config.is_multilingual:
            language = language or self.tokenizer.decode(self.model.detect_language(**heard)[0])
            prompt = {"language": language, "task": "transcribe"}
        most = min(10 + TOKENS_PER_SECOND * len(wave) // RATE, 440)
        output = self.model.generate(
            **heard, **prompt, max_new_tokens=most, return_dict_in_generate=True, output_scores=True
        )
        chances = torch.cat(output.scores).log_softmax(dim=1).amax(dim=1)
        text = self.tokenizer.decode(output.sequences[0], skip_special_tokens=True).strip()
        sure = bool(words(text)) and len(chances) < most and float(chances.mean()) > SURE
        return {"text": text, "language": language, "sure": sure}


def words(text: str) -> list[str]:
    """Less punctuation and symbols. A regular expression's own words would end at a vowel sign."""
    plain = unicodedata.normalize("NFKC", text).casefold()
    return WORD.findall("".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in plain))


def errors(before: str, after: str) -> int:
    """Words changed, added or lost, but no more than there were: a runaway weighs as one loss."""
    return min(Levenshtein.distance(words(before), words(after)), len(words(before)))

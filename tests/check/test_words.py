import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from support import vowel
from voicevote.check import words
from voicevote.encoders import hub, weights


@pytest.mark.parametrize(
    ("before", "after", "errors"),
    [
        ("Kids are talking by the door.", "kids are talking, by the door", 0),
        ("Kids are talking by the door.", "Kids walking by the the door.", 3),
        ("Die Straße ist groß", "DIE STRASSE IST GROSS", 0),
        ("今天天气很好", "今天天气不好", 1),
        ("Two words", "no " * 100, 2),
        ("Two words", "", 2),
    ],
)
def test_errors_are_words_changed_added_or_lost(before, after, errors):
    assert words.errors(before, after) == errors


def test_a_word_keeps_its_vowel_signs_and_accents():
    assert words.words("नमस्ते दुनिया।") == ["नमस्ते", "दुनिया"]
    assert words.errors("caf\u00e9 noir", "cafe\u0301 noir") == 0


@given(st.text(), st.text())
def test_the_share_of_words_kept_is_between_none_and_all(before, after):
    assert words.errors(before, before) == 0 <= words.errors(before, after)
    assert words.errors(before, after) <= len(words.words(before))


def test_a_transcript_is_the_one_that_transformers_makes_alone():
    folder = hub.locate("openai/whisper-tiny", extra=weights.TEXT)
    wave = np.concatenate([vowel(formants=(f1, 1200, 2600), seconds=0.3) for f1 in (700, 300)])
    ours = words.Transcriber(folder, 4, torch.device("cpu"), torch.float32)
    model = type(ours.model).from_pretrained(folder)
    extractor = words.transformers.WhisperFeatureExtractor()
    features = extractor(wave, sampling_rate=16_000, return_tensors="pt").input_features
    tokens = model.generate(features, language="en", task="transcribe", max_new_tokens=19)
    expected = ours.tokenizer.decode(tokens[0], skip_special_tokens=True).strip()
    assert expected
    assert ours(wave, "<|en|>")["text"] == expected

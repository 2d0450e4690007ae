import numpy as np
import pytest

from support import formant_of
from voicevote.converters import vocoder
from voicevote.corpora import demo


def utter(scale=1.0, pitch=120, style="neutral"):
    rng = np.random.default_rng(0)
    return demo.utter(demo.Speaker(scale, pitch), demo.STYLES[style], rng).astype(np.float32)


def test_a_speaker_is_a_pitch_and_a_vocal_tract():
    assert np.median(vocoder.pitch(utter(pitch=200))) == pytest.approx(200, rel=0.05)
    ratio = formant_of(utter(scale=1.2), 100, 7000) / formant_of(utter(), 100, 7000)
    assert ratio == pytest.approx(1.2, abs=0.1)


def test_lively_speech_is_higher_and_more_melodic_than_weary_speech():
    lively, weary = (np.log(vocoder.pitch(utter(style=style))) for style in ("lively", "weary"))
    assert lively.mean() > weary.mean() + 0.2
    assert lively.std() > 2 * weary.std()


def test_a_larger_corpus_holds_the_smaller_one(corpus, tmp_path):
    demo.synthesise(tmp_path / "small", speakers=2, takes=1, seed=0)
    files = list((tmp_path / "small").glob("*/*/*"))
    assert len(files) == 2 * len(demo.STYLES)
    for file in files:
        assert file.read_bytes() == (corpus / file.relative_to(tmp_path / "small")).read_bytes()

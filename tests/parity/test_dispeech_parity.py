"""Our vowels and spectrograms against the diSpeech generator's."""

import numpy as np

from voicevote.dispeech import FACTORS, corpus, vowels


def test_each_vowel(vector, stand_ins):
    files = sorted(stand_ins.vectors.glob("dispeech/vowel_*.npz"))
    assert files
    for file in files:
        v = vector(f"dispeech/{file.stem}")
        assert v.array("factor_names").tolist() == list(FACTORS)
        number = np.ravel_multi_index(v.array("factor_indices"), [15] * 5)
        factors = corpus.factors(np.array([number]), 15)[list(FACTORS)].to_numpy()[0]
        v.check(0, factor_values=factors.copy())
        draws = np.random.RandomState(v.array("noise_seed")).normal(size=vowels.SAMPLES)
        v.check(
            1,
            waveform=vowels.synthesise(factors, draws),
            head_no_noise=vowels.synthesise(factors, 0 * draws)[:2000],
        )
        v.check(2e-3, log_mel=vowels.log_mel(v.array("waveform")))

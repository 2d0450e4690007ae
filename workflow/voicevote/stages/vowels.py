"""Synthesise one shard of diSpeech."""

from pathlib import Path

import numpy as np
import pyarrow as pa

from voicevote import parquet
from voicevote.audio import RATE
from voicevote.dispeech import FACTORS, SIDE, corpus
from voicevote.dispeech.vowels import SAMPLES, log_mel, synthesise
from voicevote.shards import Shard


def fill(shard: Shard, part: Path, values: int, vowels: int, audio: bool, seed: int) -> None:
    """A vowel's noise depends on the seed and its factors, and not on the grid or the shard."""
    numbers = np.array_split(corpus.chosen(values, vowels, seed), shard.of)[shard.number]
    rows = corpus.factors(numbers, values)
    images = np.empty((len(rows), SIDE, SIDE), np.float16)
    waves = np.empty((len(rows) * audio, RATE), np.int16)
    for place, factors in enumerate(rows[list(FACTORS)].to_numpy().tolist()):
        draws = np.random.default_rng([seed, *factors]).standard_normal(SAMPLES)
        wave = synthesise(factors, draws)
        images[place], waves[place : place + 1] = log_mel(wave), wave
    table = pa.Table.from_pandas(rows).append_column("log_mel", corpus.column(images))
    if audio:
        table = table.append_column("waveform", corpus.column(waves))
    # numpy compares half-precision numbers slowly.
    ends = np.array([(own.min(), own.max()) for own in map(np.float32, images)], float)
    parquet.write(part, table, vowels=len(rows), minimum=ends.min(), maximum=ends.max())

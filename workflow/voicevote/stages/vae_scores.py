"""Encode a sample of diSpeech with one VAE, and measure how well it keeps the factors apart."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd
import torch
from safetensors.torch import load_file

from voicevote import parquet, provenance
from voicevote.dispeech import corpus, scores, vae

BATCH = 100
TRAVERSED = [round(0.4 * step, 1) for step in range(-5, 6)]


@torch.inference_mode()
def run(
    shards: Sequence[Path],
    scale: Path,
    weights: Path,
    codes: Path,
    traversals: Path,
    tables: Sequence[Path],
    latents: int,
    scored: int,
    seed: int,
) -> None:
    model = vae.Vae(latents)
    model.load_state_dict(load_file(weights))
    places = corpus.sample(provenance.read_json(scale)["vowels"], scored, seed)
    factors, images = corpus.read(shards, scale, places)
    posteriors, loss = [], 0.0
    for batch in map(torch.Tensor.float, torch.from_numpy(images).split(BATCH)):
        posteriors.append(model.encode(batch))
        loss += vae.reconstruction(model.decode(posteriors[-1][0]), batch).item() * len(batch)
    mean, log_variance = map(torch.cat, zip(*posteriors, strict=True))
    means, divergences = pd.DataFrame(mean.numpy()), vae.divergence(mean, log_variance).numpy()
    parquet.write(codes, factors.join(means.add_prefix("z")))

    start = mean[(mean - mean.mean(dim=0)).norm(dim=1).argmin()]
    moved = torch.eye(latents, dtype=torch.bool)[:, None]
    decoded = model.decode(torch.tensor(TRAVERSED)[:, None].where(moved, start).flatten(0, 1))
    rows = pd.MultiIndex.from_product([range(latents), TRAVERSED], names=["latent", "value"])
    pictures = list(decoded.sigmoid().flatten(1).half().numpy())
    parquet.write(traversals, rows.to_frame(index=False).assign(image=pictures))

    own = {"reconstruction": loss / len(images)}
    found = scores.tables(means, factors, pd.Series(divergences, dtype=float), own)
    for path in tables:
        parquet.write(path, found[path.stem])

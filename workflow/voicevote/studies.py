"""The jobs of the two synthetic studies, which need no corpus.

This runs at every start of Snakemake, and imports nothing heavy.
"""

import math
from collections.abc import Mapping
from itertools import product
from typing import Any

from voicevote import dispeech, lsgmm
from voicevote.descriptions import Jobs
from voicevote.workload import Needs

VOWELS_A_SHARD = 8_000  # with their audio, 1 GB while they are written


class Vaes(Jobs):
    def __init__(self, section: Mapping[str, Any], seed: int, results: str) -> None:
        settings = {**section, "seed": seed}
        super().__init__(settings, "disentanglement", results)
        self.vowels = min(settings["vowels"], settings["values"] ** len(dispeech.FACTORS))
        self.shards = [f"{n:03}" for n in range(math.ceil(self.vowels / VOWELS_A_SHARD))]
        self.models = list(product(settings["models"], settings["latents"]))

        grid = {**self._pick("values", "audio", "seed"), "vowels": self.vowels}
        scale = self._job("scale", {}, [self._job("vowels", grid | {"shards": len(self.shards)})])
        scores = []
        for model, latents in self.models:
            label = f"{model}-{latents}"
            recipe = {"model": model, "latents": latents, "strength": settings["strength"][model]}
            recipe |= self._pick("steps", "rate", "batch", "seed")
            vae = self._job("vae", {"recipe": recipe, **self._pick("device")}, [scale], label=label)
            scoring = {"latents": latents, **self._pick("scored", "seed")}
            scores.append(self._job("vae_scores", scoring, [vae], label=label))
        self._page("vae_report", {"settings": settings}, scores)

    def needs(self, stage: str) -> Needs:
        if stage == "vae":
            seconds = self.config["steps"] * self.config["batch"] * 4e-3
            return Needs(3000 + self.vowels / 120, seconds, self.config["device"] != "cpu")
        if stage == "vae_scores":
            rows = min(self.vowels, self.config["scored"])
            fits = max(self.config["latents"]) ** 2
            return Needs(2500 + rows / 50, self.vowels / 2000 + rows * (0.01 + fits * 2e-5))
        return Needs(2000, VOWELS_A_SHARD * 3e-3)


class Mixtures(Jobs):
    def __init__(self, section: Mapping[str, Any], seed: int, results: str) -> None:
        settings = {**section, "seed": seed}
        super().__init__(settings, "lsgmm", results)
        recipe = {key: value for key, value in settings.items() if key != "profile"}
        parts = [
            self._job("mixture", {"module": module, "recipe": recipe}, (), [module], label=part)
            for part in lsgmm.PARTS
            for module in [f"{lsgmm.__name__}.{part}"]
        ]
        self._page("mixture_report", {"settings": settings}, parts)

    def needs(self, stage: str) -> Needs:
        """Of the longest part."""
        own = self.config
        samples = len(own["schedules"]) * own["datasets"] * own["batch"]
        passes = 4 if own["rematch"] else 1
        return Needs(2500 + samples * passes / 50, own["steps"] * passes * (0.01 + samples * 2e-5))

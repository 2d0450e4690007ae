"""Run one part of the study of diffusion on mixtures."""

from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

from voicevote import parquet
from voicevote.lsgmm.training import Recipe


def run(table: Path, module: str, recipe: Mapping[str, Any]) -> None:
    parquet.write(table, import_module(module).run(Recipe(**recipe)), recipe=recipe)

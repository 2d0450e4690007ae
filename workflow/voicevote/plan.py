"""What each job is told, worked out before any job starts.

Snakemake reruns a job when its `params` change, but notices only plain values, and neither imported
modules nor the files that a manifest lists. So a job's one parameter is a JSON string: the function
to call, just the settings that it uses, and digests of its code and of any files it finds itself.

This runs at every start of Snakemake, and imports nothing heavy.
"""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from voicevote import corpora, splits
from voicevote.classifiers import CLASSIFIERS
from voicevote.config import resolve
from voicevote.converters import CONVERTERS
from voicevote.corpora import seal
from voicevote.digests import code_digest, digest, stamp
from voicevote.encoders import FAMILIES, weights
from voicevote.errors import refuse


class Plan:
    def __init__(self, config: Mapping[str, Any], results: str) -> None:
        self.config = resolve(config)
        self.name: str = self.config["name"]
        self.converters: list[str] = self.config["converters"]
        self._model_folder = weights.local(self.config["features"]["model"])

        corpus = self.config["corpus"]
        self.synthetic: bool = corpus["format"] == "demo"
        # The folder that the workflow fills when the user has no copy of the corpus.
        self.made: list[str] = []
        if "path" in corpus:
            self._corpus_path = Path(corpus["path"]).expanduser()
            self._corpus_state = self._check_corpus()
        else:
            self._corpus_path = Path(
                results, "_corpora", f"{corpus['format']}-{digest(self._source())[:8]}"
            )
            self._corpus_state = seal.edits(self._corpus_path)
            self.made = [str(self._corpus_path)]

    def corpus(self) -> str:
        return _job("corpus", self._source(), function="synthesise" if self.synthetic else "unpack")

    def manifest(self) -> str:
        corpus = {**self.config["corpus"], "path": str(self._corpus_path.absolute())}
        settings = {"corpus": corpus, **self._pick("split", "seed")}
        return _job("manifest", settings, [corpora.FORMATS[corpus["format"]]], self._corpus_state)

    def encoder(self) -> str:
        settings = {key: self.config["features"][key] for key in ("model", "layers", "padded")}
        files = weights.model_files(self._model_folder) if self._model_folder else []
        return _job("encoder", settings, data=stamp(files))

    def convert(self, converter: str) -> str:
        entry = CONVERTERS[converter]
        settings = {
            "converter": converter,
            **(self._pick("targets", "seed") if entry.targeted else {}),
        }
        return _job("convert", settings, [entry.module])

    def features(self) -> str:
        settings = {key: self.config["features"][key] for key in ("device", "precision")}
        return _job("features", settings, [module for module, _ in FAMILIES.values()])

    def train(self, converter: str) -> str:
        modules = [CONVERTERS[converter].module, CLASSIFIERS[self.config["classifier"]["kind"]][0]]
        return _job("train", {"converter": converter, **self._pick("classifier", "seed")}, modules)

    def vote(self) -> str:
        # The list of inputs is compared as a set, so their order is passed as data.
        return _job(
            "vote",
            {"synthetic": self.synthetic, **self._pick("metric")},
            data=digest(self.converters),
        )

    def tables(self) -> str:
        system = f"{self.config['features']['model']}, {self.config['classifier']['kind']}"
        return _job("tables", {"system": system, **self._pick("name", "metric", "seed")})

    def _pick(self, *keys: str) -> dict[str, Any]:
        return {key: self.config[key] for key in keys}

    def _source(self) -> dict[str, Any]:
        corpus = self.config["corpus"]
        if self.synthetic:
            return {"speakers": corpus["speakers"], "takes": corpus["takes"], **self._pick("seed")}
        return corpora.archive(corpus)

    def _check_corpus(self) -> str:
        """Refuse what shows without opening the audio, and digest the listing and its files."""
        recordings = corpora.read(self._corpus_path, self.config["corpus"])
        splits.assign(recordings, self.config["split"], self.config["seed"])
        if isinstance(targets := self.config["targets"], list):
            unknown = set(targets) - {recording.speaker for recording in recordings}
            refuse(
                "The config", [f"targets: the corpus has no speaker {s!r}" for s in sorted(unknown)]
            )
        listing = [(r.utterance, str(r.file), r.speaker, r.label, r.columns) for r in recordings]
        return digest(listing, stamp(recording.file for recording in recordings))


def _job(
    stage: str,
    settings: Mapping[str, Any],
    plugins: Iterable[str] = (),
    data: str = "",
    function: str = "run",
) -> str:
    module = f"voicevote.stages.{stage}"
    job = {
        "call": [module, function],
        "settings": settings,
        "code": code_digest(module, *plugins),
        "data": data,
    }
    return json.dumps(job, sort_keys=True)

"""What each job is told, worked out before any job starts.

A job is described by a JSON file: the function to call, just the settings that it uses, and digests
of its code, of any files it finds itself and of the jobs before it. The file is named after its own
digest and is an input of the job, so any change gives the job a new input. Snakemake's `params`
would not do: it forgets them when results are moved, and takes them as met when a job is killed.

This runs at every start of Snakemake, and imports nothing heavy.
"""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from voicevote import checkpoints, corpora, splits
from voicevote.classifiers import CLASSIFIERS
from voicevote.config import resolve
from voicevote.converters import CONVERTERS
from voicevote.corpora import seal
from voicevote.digests import code_digest, digest, stamp
from voicevote.encoders import FAMILIES, weights


class Plan:
    """Each job's attribute or method gives the path of its description."""

    def __init__(self, config: Mapping[str, Any], results: str) -> None:
        self.config = resolve(config)
        self.name: str = self.config["name"]
        self.converters: list[str] = self.config["converters"]
        audible = [name for name in self.converters if CONVERTERS[name].audible]
        self.checked = audible if self.config["check"]["excerpts"] else []
        self.descriptions: dict[str, str] = {}  # by digest
        self._paths: dict[str, None] = {}
        self._results = results
        # The job that makes the corpus, and its folder, if the user has no copy.
        self.corpus: str | None = None
        self.corpus_folder: list[str] = []

        self.manifest = self._manifest()
        self.encoder = self._encoder()
        self.checkpoints = self._checkpoints()
        checks = []
        if self.checked:
            self.listener = self._listener()
            self.check = self._check()
            checks.append(self.check)
        trained = [self.train(converter) for converter in self.converters]
        synthetic = self.config["corpus"]["format"] == "demo"
        self.vote = self._job("vote", {"synthetic": synthetic, **self._pick("metric")}, trained)
        system = f"{self.config['features']['model']}, {self.config['classifier']['kind']}"
        settings = {"system": system, **self._pick("name", "metric", "seed")}
        self.tables = self._job("tables", settings, [self.vote, *checks])

    def convert(self, converter: str) -> str:
        entry = CONVERTERS[converter]
        settings: dict[str, Any] = {
            "converter": converter,
            **(self._pick("targets", "seed") if entry.targeted else {}),
        }
        after = [self.manifest]
        if entry.neural:
            settings["neural"] = {"settings": self.config[converter], **self.config["conversion"]}
            after.append(self.checkpoints)
        return self._job("convert", settings, after, [entry.module], converter)

    def gpus(self, converter: str) -> int:
        """How many a converter's job asks for."""
        return int(CONVERTERS[converter].neural and self.config["conversion"]["device"] != "cpu")

    def features(self, converter: str) -> str:
        settings = {key: self.config["features"][key] for key in ("device", "precision")}
        modules = [module for module, _ in FAMILIES.values()]
        after = [self.convert(converter), self.encoder]
        return self._job("features", settings, after, modules, converter)

    def train(self, converter: str) -> str:
        settings = {"converter": converter, **self._pick("classifier", "seed")}
        module, _ = CLASSIFIERS[self.config["classifier"]["kind"]]
        return self._job("train", settings, [self.features(converter)], [module], converter)

    def all(self) -> list[str]:
        return list(self._paths)

    def _manifest(self) -> str:
        corpus = self.config["corpus"]
        if "path" in corpus:
            path = Path(corpus["path"]).expanduser()
            state = self._check_corpus(path)
        else:
            path = self._make_corpus()
            state = seal.edits(path)
        settings = {
            "corpus": {**corpus, "path": str(path.absolute())},
            **self._pick("split", "seed"),
        }
        after = [self.corpus] if self.corpus else []
        return self._job(
            "manifest", settings, after, [corpora.FORMATS[corpus["format"]]], data=state
        )

    def _check_corpus(self, path: Path) -> str:
        """Refuse what shows without opening the audio, and digest the listing and its files."""
        recordings = corpora.read(path, self.config["corpus"])
        splits.assign(recordings, self.config["split"], self.config["seed"])
        splits.check_targets(self.config["targets"], (r.speaker for r in recordings))
        listing = [(r.utterance, str(r.file), r.speaker, r.label, r.columns) for r in recordings]
        return digest(listing, stamp(recording.file for recording in recordings))

    def _make_corpus(self) -> Path:
        """Plan the job that makes the corpus, in a folder that experiments share."""
        corpus = self.config["corpus"]
        if corpus["format"] == "demo":
            stage = "synthesise"
            settings = {
                "speakers": corpus["speakers"],
                "takes": corpus["takes"],
                **self._pick("seed"),
            }
        else:
            stage, settings = "unpack", corpora.archive(corpus)
        name = f"{corpus['format']}-{digest(settings)[:8]}"
        self.corpus = self._job(stage, settings, label=name, home="_corpora")
        self.corpus_folder = [f"{self._results}/_corpora/{name}"]
        return Path(self.corpus_folder[0])

    def _encoder(self) -> str:
        settings = {key: self.config["features"][key] for key in ("model", "layers", "padded")}
        return self._job(
            "encoder", settings, data=_model_state(settings["model"], "features.model")
        )

    def _checkpoints(self) -> str:
        source = self.config["checkpoints"]
        source = {**source, "folder": str(Path(source["folder"]).expanduser().absolute())}
        sections = {name: self.config[name] for name in self.converters if CONVERTERS[name].neural}
        files = [
            file
            for name, section in sections.items()
            for file in checkpoints.needed(name, section, source).values()
        ]
        planned = checkpoints.edits(files, Path(self._results, self.name, "checkpoints.json"))
        settings = {"source": source, "settings": sections, "planned": planned}
        modules = [CONVERTERS[name].module for name in sections]
        return self._job("checkpoints", settings, plugins=modules)

    def _listener(self) -> str:
        check = self.config["check"]
        settings = {"model": check.get("model"), "transcribes": check["transcripts"] > 0}
        model = check.get("model", self.config["features"]["model"])
        data = _model_state(model, "check.model", weights.TEXT)
        return self._job("listener", settings, [self.encoder], data=data)

    def _check(self) -> str:
        settings = {
            **{key: self.config["check"][key] for key in ("excerpts", "transcripts")},
            **{key: self.config["features"][key] for key in ("device", "precision")},
            **self._pick("seed"),
        }
        return self._job("check", settings, [self.listener, *map(self.convert, self.checked)])

    def _pick(self, *keys: str) -> dict[str, Any]:
        return {key: self.config[key] for key in keys}

    def _job(
        self,
        stage: str,
        settings: Mapping[str, Any],
        after: Iterable[str] = (),
        plugins: Iterable[str] = (),
        label: str = "",
        data: str = "",
        home: str = "",
    ) -> str:
        module = f"voicevote.stages.{stage}"
        job = {
            "stage": module,
            "settings": settings,
            "code": code_digest(module, *plugins),
            "data": data,
            "after": [Path(earlier).stem for earlier in after],
        }
        key = digest(job)[:16]
        self.descriptions[key] = json.dumps(job, sort_keys=True)
        name = f"{stage}-{label}" if label else stage
        path = f"{self._results}/{home or self.name}/jobs/{name}/{key}.json"
        self._paths[path] = None
        return path


def _model_state(model: str, setting: str, extra: Iterable[str] = ()) -> str:
    if not (folder := weights.local(model, setting)):
        return ""
    return stamp([*weights.model_files(folder), *filter(Path.exists, map(folder.joinpath, extra))])

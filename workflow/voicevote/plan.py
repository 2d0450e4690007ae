"""What each of an experiment's jobs is told, worked out before any job starts.

This runs at every start of Snakemake, and imports nothing heavy.
"""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from voicevote import checkpoints, columns, corpora, labels, listing, splits
from voicevote.classifiers import CLASSIFIERS
from voicevote.config import resolve
from voicevote.converters import CONVERTERS
from voicevote.corpora import seal
from voicevote.corpora.base import Recording
from voicevote.descriptions import Jobs
from voicevote.digests import digest, stamp
from voicevote.encoders import FAMILIES, weights
from voicevote.errors import InputError


class Plan(Jobs):
    """One experiment."""

    def __init__(self, config: Mapping[str, Any], results: str) -> None:
        self.config = resolve(config)
        super().__init__(self.config["name"], results)
        self.converters: list[str] = self.config["converters"]
        self.audible = [name for name in self.converters if CONVERTERS[name].audible]
        self.checked = self.audible if self.config["check"]["excerpts"] else []
        self.embedded = self.audible if self.config["report"]["audio"] else []
        self.finetuned = self.config["classifier"]["kind"] == "finetune"
        self.corpora: dict[str, str] = {}  # the job that makes the corpus, by its folder, if any
        self.listing: listing.Listing | None = None  # if the corpus is on disk
        if self.finetuned and "subspace" in self.converters:
            raise InputError(
                "The converter subspace works on frozen features, which the classifier finetune "
                "does not use. Leave one of them out."
            )

        manifest = self._manifest()
        self._encoder()
        self._checkpoints()
        trained = [self._train(converter) for converter in self.converters]
        synthetic = self.config["corpus"]["format"] == "demo"
        vote = self._job("vote", {"synthetic": synthetic, **self._pick("metric")}, trained)
        features = [self.jobs[f"features-{converter}"] for converter in self.audible]
        checks = [self._check()] if self.checked else []
        ridge, _ = CLASSIFIERS["ridge"]  # for the confounds
        tables = self._job("tables", self._scoring(), [manifest, vote, *features, *checks], [ridge])
        self._page(
            "report",
            {"config": self.config, "code": dict(self.code)},
            [tables, self.jobs["checkpoints"]],
        )

    def gpus(self, converter: str) -> int:
        """How many a converter's job asks for."""
        return int(CONVERTERS[converter].neural and self.config["conversion"]["device"] != "cpu")

    def _convert(self, converter: str) -> str:
        entry = CONVERTERS[converter]
        settings: dict[str, Any] = {
            "converter": converter,
            **(self._pick("targets", "seed") if entry.targeted else {}),
        }
        after = [self.jobs["manifest"]]
        if entry.neural:
            settings["neural"] = {"settings": self.config[converter], **self.config["conversion"]}
            after.append(self.jobs["checkpoints"])
        return self._job("convert", settings, after, [entry.module], converter)

    def _train(self, converter: str) -> str:
        speech = [self._convert(converter), self.jobs["encoder"]]
        modules = [module for module, _ in FAMILIES.values()]
        # Fine-tuning needs features only to tell how far apart a converter's voices are.
        if converter in self.audible or not self.finetuned:
            features = self._job("features", self._hardware(), speech, modules, converter)
        if self.finetuned:
            settings = {
                "converter": converter,
                **self._pick("finetune", "seed"),
                **self._hardware(),
            }
            return self._job("finetune", settings, speech, label=converter)
        settings = {"converter": converter, **self._pick("classifier", "seed")}
        module, _ = CLASSIFIERS[self.config["classifier"]["kind"]]
        return self._job("train", settings, [features], [module], converter)

    def _scoring(self) -> dict[str, Any]:
        quoted = self.config["report"]["paper"] and "test_corpus" not in self.config
        return {
            "system": f"{self.config['features']['model']}, {self.config['classifier']['kind']}",
            "baselines": self.config.get("confounds"),
            "by": self.config["report"].get("by"),
            "quotes": self.config["corpus"]["format"] if quoted else "",
            **self._pick("name", "metric", "labels", "seed"),
        }

    def _manifest(self) -> str:
        settings = {
            **self._pick("corpus", "split", "seed"),
            "test_corpus": self.config.get("test_corpus"),
        }
        if "path" in settings["corpus"]:
            state = self._check_corpus(listing.read(**settings))
        else:
            folder = self._make_corpus()
            state = seal.edits(folder)
            if settings["test_corpus"]:
                state += _state(corpora.load(settings["test_corpus"])[0])
            settings["corpus"] = {**settings["corpus"], "path": str(folder)}
        sections = {key: settings[key] for key in ("corpus", "test_corpus") if settings[key]}
        settings |= {
            key: {**section, "path": str(Path(section["path"]).expanduser().absolute())}
            for key, section in sections.items()
        }
        formats = [corpora.FORMATS[section["format"]] for section in sections.values()]
        return self._job("manifest", settings, self.corpora.values(), formats, data=state)

    def _check_corpus(self, listed: listing.Listing) -> str:
        """Refuse what shows without opening the audio, and digest the listing and its files."""
        self.listing, recordings = listed, listed.recordings
        splits.check_targets(self.config["targets"], listed.folds)
        labels.interpret((recording.label for recording in recordings), self.config["labels"])
        columns.check(
            self.config.get("confounds"), self.config["report"].get("by"), recordings[0].columns
        )
        return digest(_state(recordings), listed.folds, listed.notes)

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
        self.corpora[name] = self._job(stage, settings, label=name, home="_corpora")
        return Path(self._results, "_corpora", name)

    def _encoder(self) -> str:
        settings = {key: self.config["features"][key] for key in ("model", "layers", "padded")}
        data = _model_state(settings["model"], "features.model")
        return self._job("encoder", settings | {"finetuned": self.finetuned}, data=data)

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
        return self._job("listener", settings, [self.jobs["encoder"]], data=data)

    def _check(self) -> str:
        settings = {
            **{key: self.config["check"][key] for key in ("excerpts", "transcripts")},
            **self._hardware(),
            **self._pick("seed"),
        }
        converted = [self.jobs[f"convert-{converter}"] for converter in self.checked]
        return self._job("check", settings, [self._listener(), *converted])

    def _hardware(self) -> dict[str, str]:
        return {key: self.config["features"][key] for key in ("device", "precision")}

    def _pick(self, *keys: str) -> dict[str, Any]:
        return {key: self.config[key] for key in keys}


def _state(recordings: Sequence[Recording]) -> str:
    rows = [(r.utterance, str(r.file), r.spans, r.speaker, r.label, r.columns) for r in recordings]
    return digest(rows, stamp(dict.fromkeys(recording.file for recording in recordings)))


def _model_state(model: str, setting: str, extra: Iterable[str] = ()) -> str:
    if not (folder := weights.local(model, setting)):
        return ""
    return stamp([*weights.model_files(folder), *filter(Path.exists, map(folder.joinpath, extra))])

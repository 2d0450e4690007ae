"""What each of an experiment's jobs is told, worked out before any job starts.

This runs at every start of Snakemake, and imports nothing heavy.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from voicevote import columns, corpora, labels, listing, splits
from voicevote.classifiers import CLASSIFIERS
from voicevote.config import resolve
from voicevote.converters import CONVERTERS
from voicevote.corpora import seal
from voicevote.corpora.base import Recording
from voicevote.digests import digest, stamp
from voicevote.encoders import weights
from voicevote.errors import InputError
from voicevote.evaluation import SELECTORS
from voicevote.pipeline import Pipeline, model_state
from voicevote.workload import Size


class Plan(Pipeline):
    """One experiment."""

    probed = True

    def __init__(self, config: Mapping[str, Any], results: str) -> None:
        resolved = resolve(config)
        super().__init__(resolved, resolved["name"], results)
        self.audible = [name for name in self.converters if CONVERTERS[name].audible]
        self.checked = self.audible if self.config["check"]["excerpts"] else []
        self.embedded = self.audible if self.config["report"]["audio"] else []
        self.corpora: dict[str, str] = {}  # the job that makes the corpus, by its folder, if any
        self.listing: listing.Listing | None = None  # if the corpus is on disk
        self._check_converters()

        manifest = self._manifest()
        trained = self._systems(self._size())
        synthetic = self.config["corpus"]["format"] == "demo"
        vote = self._job("vote", {"synthetic": synthetic, **self._pick("metric")}, trained)
        features = [self.jobs[f"features-{converter}"] for converter in self.converters]
        checks = [self._check()] if self.checked else []
        ridge, _ = CLASSIFIERS["ridge"]  # for the confounds
        tables = self._job("tables", self._scoring(), [manifest, vote, *features, *checks], [ridge])
        probes = self._job(
            "probes",
            {"names": self.converters, **self._pick("seed")},
            features,
            [CONVERTERS[name].module for name in self.converters],
        )
        self._page(
            "report",
            {"config": self.config, "code": dict(self.code)},
            [tables, probes, self.jobs["checkpoints"]],
        )

    def _check_converters(self) -> None:
        for name in self.converters:
            if self.finetuned and CONVERTERS[name].speech:
                raise InputError(
                    f"The converter {name} works on frozen features, which the classifier "
                    "finetune does not use. Leave one of them out."
                )
        if (wanted := self.config["model"]["converter"]) not in [*SELECTORS, *self.converters]:
            raise InputError(
                f"model.converter is {wanted!r}; "
                f"choose from {', '.join([*SELECTORS, *self.converters])}."
            )

    def _size(self) -> Size:
        corpus = self.config["corpus"]
        if self.listing:
            return Size.of(self.listing)
        folds = self.config["split"].get("folds", splits.DEFAULT_FOLDS)
        if corpus["format"] == "demo":
            recordings = 4 * corpus["speakers"] * corpus["takes"]  # four styles of 1.2 s
            return Size(recordings, 1.2 * recordings, folds=folds)
        return Size(folds=folds)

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

    def _listener(self) -> str:
        check = self.config["check"]
        settings = {"model": check.get("model"), "transcribes": check["transcripts"] > 0}
        model = check.get("model", self.config["features"]["model"])
        data = model_state(model, "check.model", weights.TEXT)
        return self._job("listener", settings, [self.jobs["encoder"]], data=data)

    def _check(self) -> str:
        settings = {
            **{key: self.config["check"][key] for key in ("excerpts", "transcripts")},
            **self._hardware(),
            **self._pick("seed"),
        }
        converted = [self.jobs[f"convert-{converter}"] for converter in self.checked]
        return self._job("check", settings, [self._listener(), *converted])


def _state(recordings: Sequence[Recording]) -> str:
    rows = [(r.utterance, str(r.file), r.spans, r.speaker, r.label, r.columns) for r in recordings]
    return digest(rows, stamp(dict.fromkeys(recording.file for recording in recordings)))

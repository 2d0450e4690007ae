"""The jobs from a manifest to each converter's classifiers.

This runs at every start of Snakemake, and imports nothing heavy.
"""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from voicevote import checkpoints, converters
from voicevote.classifiers import CLASSIFIERS
from voicevote.converters import CONVERTERS
from voicevote.descriptions import Jobs
from voicevote.digests import digest, stamp
from voicevote.encoders import FAMILIES, weights
from voicevote.workload import Size, Workload

ORIGINAL = "original"


class Pipeline(Jobs):
    probed = False  # whether its frozen features are studied, even if it fine-tunes

    def __init__(self, config: Mapping[str, Any], name: str, results: str) -> None:
        super().__init__(config, name, results)
        self.converters: list[str] = config["converters"]
        self.finetuned = config["classifier"]["kind"] == "finetune"

    def shared(self, stage: str, converter: str) -> list[str]:
        """Names for the rows that the job makes. Jobs that share one may make the same rows."""
        speech = converters.speech(converter)
        settings = {k: v for k, v in self.conversion(converter).items() if k != "targets"}
        kinds = [digest(speech, settings)] if CONVERTERS[speech].audible else [ORIGINAL]
        if speech == "warp":
            kinds = [ORIGINAL if f == 1 else f"x{f}" for f in settings["options"]["factors"]]
        if stage == "convert":
            return [digest(self.config["corpus"], kind) for kind in kinds if kind != ORIGINAL]
        return [digest(self.config["corpus"], kind, self.config["features"]) for kind in kinds]

    def _systems(self, size: Size) -> list[str]:
        """Plan all that follows the manifest, and return the jobs that train."""
        self.workload = Workload(self.config, size, Path(self._results, self.name, "encoder.json"))
        self._encoder()
        self._checkpoints()
        return [self._train(converter) for converter in self.converters]

    def conversion(self, converter: str) -> dict[str, Any]:
        """The settings that decide the converter's audio."""
        entry = CONVERTERS[speech := converters.speech(converter)]
        settings = self._pick("targets", "seed") if entry.targeted else {}
        if entry.neural:
            settings["neural"] = {"settings": self.config[converter], **self.config["conversion"]}
        elif speech in self.config:
            settings["options"] = self.config[speech]
        return settings

    def _convert(self, converter: str) -> str:
        entry = CONVERTERS[converters.speech(converter)]
        settings = {"converter": converter, **self.conversion(converter)}
        after = [self.jobs["manifest"], *[self.jobs["checkpoints"]] * entry.neural]
        if shards := self.workload.shards("measure", converter):
            own = _on_cpu({key: settings[key] for key in settings.keys() & {"converter", "neural"}})
            name = f"measure-{converter}-shards"
            after += [
                self._job("measure", own | {"shards": shards}, after, [entry.module], name=name)
            ]
        return self._stage("convert", converter, settings, after, [entry.module])

    def _stage(
        self,
        stage: str,
        converter: str,
        settings: dict[str, Any],
        after: list[str],
        plugins: Iterable[str] = (),
    ) -> str:
        """A converter's job. If shards do its work, it only lists their rows, and needs no GPU."""
        if shards := self.workload.shards(stage, converter):
            name = f"{stage}-{converter}-shards"
            after = [self._job(stage, settings | {"shards": shards}, after, plugins, name=name)]
            settings = _on_cpu(settings)
        return self._job(stage, settings, after, plugins, converter)

    def _train(self, converter: str) -> str:
        speech = [self._convert(converter), self.jobs["encoder"]]
        modules = [module for module, _ in FAMILIES.values()]
        if self.probed or not self.finetuned:
            features = self._stage("features", converter, self._hardware(), speech, modules)
        if self.finetuned:
            settings = {
                "converter": converter,
                **self._pick("finetune", "seed"),
                **self._hardware(),
            }
            return self._stage("finetune", converter, settings, speech)
        settings = {"converter": converter, **self._pick("classifier", "seed")}
        module, _ = CLASSIFIERS[self.config["classifier"]["kind"]]
        plugins = [module, CONVERTERS[converter].module]
        return self._stage("train", converter, settings, [features], plugins)

    def _encoder(self) -> str:
        settings = {k: v for k, v in self.config["features"].items() if k not in self._hardware()}
        data = model_state(settings["model"], "features.model")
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

    def _hardware(self) -> dict[str, str]:
        return {key: self.config["features"][key] for key in ("device", "precision")}


def _on_cpu(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {
        key: "cpu" if key == "device" else _on_cpu(value) if key == "neural" else value
        for key, value in settings.items()
    }


def model_state(model: str, setting: str, extra: Iterable[str] = ()) -> str:
    if not (folder := weights.local(model, setting)):
        return ""
    return stamp([*weights.model_files(folder), *filter(Path.exists, map(folder.joinpath, extra))])

"""The jobs from a manifest to each converter's classifiers.

This runs at every start of Snakemake, and imports nothing heavy.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from voicevote import checkpoints, converters
from voicevote.classifiers import CLASSIFIERS
from voicevote.converters import CONVERTERS
from voicevote.descriptions import Jobs
from voicevote.digests import stamp
from voicevote.encoders import FAMILIES, weights


class Pipeline(Jobs):
    def __init__(self, config: dict[str, Any], name: str, results: str) -> None:
        super().__init__(name, results)
        self.config = config
        self.converters: list[str] = config["converters"]
        self.voiced = [n for n in self.converters if CONVERTERS[converters.speech(n)].audible]
        self.finetuned = config["classifier"]["kind"] == "finetune"

    def gpus(self, converter: str) -> int:
        """How many a converter's job asks for."""
        return int(CONVERTERS[converter].neural and self.config["conversion"]["device"] != "cpu")

    def _systems(self) -> list[str]:
        """Plan all that follows the manifest, and return the jobs that train."""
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
        return self._job("convert", settings, after, [entry.module], converter)

    def _train(self, converter: str) -> str:
        speech = [self._convert(converter), self.jobs["encoder"]]
        modules = [module for module, _ in FAMILIES.values()]
        # Fine-tuning needs features only to tell how far apart a converter's voices are.
        if converter in self.voiced or not self.finetuned:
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
        plugins = [module, CONVERTERS[converter].module]
        return self._job("train", settings, [features], plugins, converter)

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

    def _pick(self, *keys: str) -> dict[str, Any]:
        return {key: self.config[key] for key in keys}


def model_state(model: str, setting: str, extra: Iterable[str] = ()) -> str:
    if not (folder := weights.local(model, setting)):
        return ""
    return stamp([*weights.model_files(folder), *filter(Path.exists, map(folder.joinpath, extra))])

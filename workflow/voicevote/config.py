"""Check a config against the schema and fill in its defaults."""

import copy
import difflib
import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import yaml
from jsonschema import Draft202012Validator, ValidationError

from voicevote.errors import refuse
from voicevote.home import SCHEMA

WHOLE = ("split", "relabel")
STUDIES = ("disentanglement", "lsgmm")  # sections, targets and folders of results


def resolve(config: Mapping[str, Any]) -> dict[str, Any]:
    """The complete config, or an error that names every wrong key and value."""
    schema = _schema()
    resolved: dict[str, Any] = _complete(config, schema)
    if isinstance(resolved.get("name"), str):
        resolved["name"] = unicodedata.normalize("NFC", resolved["name"])
    errors = Draft202012Validator(schema).iter_errors(resolved)
    refuse("The config", sorted({line for error in errors for line in _explain(error)}))
    corpus = resolved["corpus"]
    stem = Path(corpus["path"]).resolve().stem if "path" in corpus else ""
    stem = unicodedata.normalize("NFC", stem)
    resolved.setdefault("name", re.sub(r"[^\w.-]+", "-", stem).strip("_.-") or corpus["format"])
    numbered = all(new is None or new.isdigit() for new in corpus["relabel"].values())
    if corpus["format"] == "als-tdi" and numbered:
        resolved["labels"].setdefault("order", "numeric")
    return resolved


def experiments(config: Mapping[str, Any]) -> tuple[str, list[dict[str, Any]]]:
    """The name of a config that has `experiments`, and each of them laid over its top level."""
    own = {"name": config.get("name", "overview"), "experiments": config["experiments"]}
    name = resolve({**own, "corpus": {"format": "demo"}})["name"]
    shared = {key: value for key, value in config.items() if key not in own}
    refuse(
        "The config",
        [
            f"experiments: {key} belongs at the top level"
            for entry in config["experiments"]
            for key in entry.keys() & {"experiments", "pathvars", *STUDIES}
        ],
    )
    merged = [_overlay(shared, entry) for entry in config["experiments"]]
    return name, [{key: v for key, v in entry.items() if v is not None} for entry in merged]


def studies(config: Mapping[str, Any]) -> dict[str, Any]:
    """A complete config with the synthetic studies' sections, which are no experiment's."""
    own = {key: config.get(key) for key in STUDIES} | {"seed": config.get("seed", 0)}
    return resolve({**own, "corpus": {"format": "demo"}})


def check_files(paths: Iterable[str | Path]) -> None:
    """YAML would keep the last of two equal keys, and drop the first one's settings unseen."""
    for path in paths:
        with suppress(yaml.YAMLError):  # JSON with tabs
            tree = yaml.compose(Path(path).read_bytes(), yaml.CSafeLoader)
            refuse(f"The config {path}", list(_repeated(tree)))


def _repeated(node: yaml.Node | None) -> Iterator[str]:
    if isinstance(node, yaml.SequenceNode):
        for item in node.value:
            yield from _repeated(item)
    elif isinstance(node, yaml.MappingNode):
        first: dict[str, yaml.Node] = {}
        for key, value in node.value:
            if (earlier := first.setdefault(key.value, key)) is not key and key.value != "<<":
                lines = " and ".join(str(own.start_mark.line + 1) for own in (earlier, key))
                yield f"{key.value} is set twice, in lines {lines}; keep one, or join them"
            yield from _repeated(value)


@cache
def _schema() -> dict[str, Any]:
    schema: dict[str, Any] = yaml.load(SCHEMA.read_bytes(), yaml.CSafeLoader)
    return schema


def _overlay(base: Any, entry: Any) -> Any:
    """Sections are merged, but for those in WHOLE and a corpus of another format."""
    if not (isinstance(base, Mapping) and isinstance(entry, Mapping)):
        return entry
    if "format" in base and entry.get("format", base["format"]) != base["format"]:
        return entry
    return {
        **base,
        **{k: v if k in WHOLE else _overlay(base.get(k), v) for k, v in entry.items()},
    }


def _complete(value: Any, schema: Mapping[str, Any]) -> Any:
    """Add defaults, and read the numbers and booleans that `--config` and `1e-3` leave as text."""
    types = schema.get("type", "")
    if "properties" in schema and isinstance(value, Mapping | None):
        known = schema["properties"]
        profile = "paper" if value and value.get("profile") == "paper" else "default"
        defaults = {
            key: copy.deepcopy(s.get(profile, s["default"]))
            for key, s in known.items()
            if "default" in s
        }
        merged = defaults | dict(value or {})
        return {key: _complete(item, known.get(key, {})) for key, item in merged.items()}
    if isinstance(value, Mapping):  # YAML reads the labels 0 and true as a number and a boolean
        return {
            str(key).lower() if isinstance(key, bool) else str(key): v for key, v in value.items()
        }
    if isinstance(value, list):
        return [_complete(item, schema.get("items", {})) for item in value]
    if isinstance(value, str) and "boolean" in types:
        return {"true": True, "false": False}.get(value.lower(), value)
    if isinstance(value, str | int | float) and not isinstance(value, bool):
        with suppress(ValueError, OverflowError):
            if "integer" in types and float(value).is_integer():
                return int(float(value))
            if "number" in types:
                return float(value) if math.isfinite(float(value)) else str(value)
    return value


def _explain(error: ValidationError) -> Iterator[str]:
    path = [str(key) for key in error.absolute_path if isinstance(key, str)]
    where = ".".join(path) or "top level"
    schema: Any = error.schema
    instance: Any = error.instance
    if error.validator == "additionalProperties":
        known = list(schema["properties"])
        for key in instance.keys() - known:
            yield f"{'.'.join([*path, str(key)])}: unknown setting; {_suggest(key, known)}"
    elif error.validator == "enum":
        yield f"{where}: {instance!r} is not known; {_suggest(instance, schema['enum'])}"
    elif "$comment" in schema:
        yield f"{where}: {schema['$comment']}"
    elif schema.get("type") == "string" and isinstance(instance, int | float):
        yield f"{where}: {instance!r} must be text; put it in quotes"
    else:
        yield f"{where}: {error.message}"


def _suggest(given: object, known: list[str]) -> str:
    close = difflib.get_close_matches(str(given).lower(), known, n=1)
    return f"did you mean {close[0]!r}?" if close else f"choose from {', '.join(known)}"

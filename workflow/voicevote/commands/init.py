"""`voicevote init`: read a corpus, and write a config that suits it."""

import json
import shlex
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from voicevote import corpora, splits
from voicevote.config import resolve
from voicevote.corpora.base import Recording
from voicevote.errors import InputError

FOLD_COLUMNS = ("fold", "split", "partition", "subset", "set")
MOST_SHOWN = 10  # labels
TEMPLATE = """\
# {facts}
# Run it with `{command}`, and add `model` for a model to use on new audio.
# Paths start from the folder that you run it in. Lines that are commented out are optional.
name: {name}  # results go to results/<name>/

corpus:
{corpus}
  # relabel: {{excited: happy, other: null}}  # merge labels, or leave one out

{split}

features:
  # A Whisper, wav2vec 2.0, HuBERT or WavLM model, by hub name or folder.
  # openai/whisper-small takes about four times as long, and may be no better.
  model: openai/whisper-base

# Each fold's training speakers choose among these; the result is the row `auto`.
# Also: pitch, and with their authors' checkpoints knnvc, triaan and diffvc.
# {enrolment}
converters: [none, warp]
# targets: 8  # voices, for all but warp and the subspace converters

# classifier:
#   kind: ridge  # or svm, mlp, xgboost, finetune

# metric: uar  # the headline; or accuracy, macro_f1, macro_precision
# seed: 0
"""


def run(
    corpus: Path,
    output: Path | None,
    layout: str | None,
    file_column: str,
    speaker_column: str,
    label_column: str,
    encoding: str,
) -> None:
    columns = {"file": file_column, "speaker": speaker_column, "label": label_column}
    section: dict[str, Any] = {"path": str(corpus)}
    if any(role != name for role, name in columns.items()):
        section["columns"] = columns
    if encoding != "utf-8":
        section["encoding"] = encoding
    section = {"format": layout or _layout(corpus, section), **section}
    config = resolve({"corpus": section})
    recordings, _ = corpora.load(config["corpus"])

    output = output or Path(f"{config['name']}.yaml")
    if output.exists():
        raise InputError(f"{output} exists. Delete it, or name another file with --output.")
    command, facts = f"voicevote run {shlex.quote(str(output))}", _facts(recordings)
    text = TEMPLATE.format(
        facts=facts,
        command=command,
        name=_yaml(config["name"]),
        corpus="\n".join(f"  {key}: {_yaml(value)}" for key, value in section.items()),
        split=_split(recordings),
        enrolment=_enrolment(recordings),
    )
    output.write_text(text, encoding="utf-8")
    print(f"{facts}\nWrote {output}. Next: {command}")


def _layout(corpus: Path, section: Mapping[str, Any]) -> str:
    """The one format that reads the folder. A named corpus may fit `folders` by chance."""
    if not corpus.is_dir():
        return "csv"
    named = [name for name in corpora.FORMATS if name not in ("demo", "csv", "folders")]
    fitting = []
    for name in named:
        with suppress(InputError):
            corpora.load(resolve({"corpus": {**section, "format": name}})["corpus"])
            fitting.append(name)
    if len(fitting) > 1:
        raise InputError(f"{corpus} reads as {' and as '.join(fitting)}. Choose with --format.")
    if not fitting:
        try:
            corpora.load(resolve({"corpus": {**section, "format": "folders"}})["corpus"])
        except InputError as error:
            raise InputError(
                f"{error}\nThat is if it is sorted into label/speaker/. If not, give a CSV with "
                f"the columns file, speaker and label, or one of --format {', '.join(named)}."
            ) from error
    return fitting[0] if fitting else "folders"


def _facts(recordings: Sequence[Recording]) -> str:
    counts = Counter(recording.label for recording in recordings).most_common()
    shown = ", ".join(f"{label!r} {count:,}" for label, count in counts[:MOST_SHOWN])
    return (
        f"{len(recordings):,} recordings of {len({r.speaker for r in recordings}):,} speakers, "
        f"in {len(counts):,} labels: {shown}{', ...' * (len(counts) > MOST_SHOWN)}."
    )


def _split(recordings: Sequence[Recording]) -> str:
    for column in FOLD_COLUMNS:
        with suppress(InputError):  # if there is none such, or it is no speaker-disjoint split
            splits.assign(recordings, {"column": column}, seed=0)
            return f"split:\n  column: {column}  # the corpus's own folds; or `folds: 5`"
    standard = len({recording.fold for recording in recordings}) > 1
    default = "the corpus's standard split" if standard else "up to 5 speaker-disjoint folds"
    return f"# Without this, {default}.\n# split:\n#   folds: 5  # or `column: fold` for your own"


def _enrolment(recordings: Sequence[Recording]) -> str:
    if len({(r.speaker, r.label) for r in recordings}) == len({r.speaker for r in recordings}):
        return "Each speaker has one label, which the enrolled converters would erase."
    return "If new speakers will come with several recordings: subspace, warp-subspace and world."


def _yaml(value: object) -> str:
    """JSON is YAML too, and keeps `007` and `no` as text."""
    return json.dumps(value, ensure_ascii=False)

"""model.json, which says what a model is and vouches for its other files."""

import json
import textwrap
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from voicevote.digests import digest, file_digest
from voicevote.errors import InputError, refuse
from voicevote.evaluation import words
from voicevote.model import CARD, FORMAT, README
from voicevote.provenance import versions

Card = Mapping[str, Any]


def write(folder: Path, described: Card) -> None:
    """Last of all, so that a folder with a card is whole."""
    files = sorted(file for file in folder.rglob("*") if file.is_file())
    card = {
        "format": FORMAT,
        **described,
        "versions": versions(),
        "sha256": {file.relative_to(folder).as_posix(): file_digest(file) for file in files},
    }
    (folder / README).write_text(_readme(card), encoding="utf-8")
    text = json.dumps({**card, "digest": digest(card)}, indent=2, ensure_ascii=False)
    (folder / CARD).write_text(text + "\n", encoding="utf-8")


def read(folder: Path) -> Card:
    try:
        card: dict[str, Any] = json.loads((folder / CARD).read_bytes())
        version = card["format"]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"{folder} is no model: it has no readable {CARD}. "
            "`snakemake model` writes one to results/<name>/model."
        ) from error
    if version != FORMAT:
        raise InputError(
            f"{folder} has format {version}, and this voicevote reads {FORMAT}. Upgrade voicevote."
        )
    if card.pop("digest", None) != digest(card):
        raise InputError(f"{folder / CARD} was edited or damaged. Copy the model again.")
    found = {file.relative_to(folder).as_posix(): file for file in folder.rglob("*")}
    refuse(
        f"The model {folder}",
        [
            f"{name} is {'damaged' if name in found else 'missing'}; copy the model again"
            for name, sha256 in card["sha256"].items()
            if name not in found or file_digest(found[name]) != sha256
        ],
    )
    return card


def _readme(card: Card) -> str:
    system, training = card["system"], card["training"]
    name = words.system(system["converter"], system["method"], len(card["voices"]), False)
    chosen = next(row for row in card["validation"] if row["chosen"])
    tuned = system["classifier"] == "finetune"
    shares = "labels are as common as in training" if tuned else "all labels are equally common"
    paragraphs = [
        f"{card['name']}: a voicevote model for the labels {', '.join(card['labels'])}.",
        f"It is {name} with {card['encoder']['model']} and {system['classifier']}, fitted on "
        f"{words.count(training['recordings'], 'recording')} of "
        f"{words.count(training['speakers'], 'speaker')}. Its probabilities assume that {shares}.",
    ]
    if chosen["uar"] is not None:
        paragraphs.append(
            f"Its UAR on held-out speakers was {words.number(chosen['uar'])} %. The same speakers "
            "chose and calibrated it, so quote the experiment's test score instead."
        )
    if system["enrolled"]:
        paragraphs.append(
            "It is enrolled: it needs speaker ids, and several recordings of each speaker that "
            "span the labels as the training speakers' did."
        )
    paragraphs += [*card["notes"], "Use it: voicevote predict THIS_FOLDER AUDIO --output out.csv"]
    return "\n".join(textwrap.fill(text, 100, break_on_hyphens=False) + "\n" for text in paragraphs)

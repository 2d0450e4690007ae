"""The published files that each neural converter needs, and where they are kept."""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from voicevote.digests import digest, stamp
from voicevote.errors import refuse

KNNVC = "https://github.com/bshall/knn-vc/releases/download/v0.1"
TRIAAN = "https://github.com/winddori2002/TriAAN-VC/releases/download/v1.0"
TRIAAN_CODE = (
    "https://raw.githubusercontent.com/winddori2002/TriAAN-VC/"
    "5ad15a9ce696e0954c3d87e86c416ed2343338f4"
)
DIFFVC_CODE = (
    "https://raw.githubusercontent.com/huawei-noah/Speech-Backbones/"
    "7782c7a223dd25df47b4538698ee9756774e2924/DiffVC"
)
# `confirm` answers the page on which Drive says that a file is too large to scan for viruses.
DRIVE = "https://drive.usercontent.google.com/download?export=download&confirm=t&id="

URLS = {
    "knnvc/wavlm-large/pytorch_model.bin": (
        "https://huggingface.co/microsoft/wavlm-large/resolve/main/pytorch_model.bin"
    ),
    "knnvc/prematch_g_02500000.pt": f"{KNNVC}/prematch_g_02500000.pt",
    "knnvc/g_02500000.pt": f"{KNNVC}/g_02500000.pt",
    "triaan/cpc.pt": f"{TRIAAN}/cpc.pt",
    "triaan/model-cpc-split.pth": f"{TRIAAN}/model-cpc-split.pth",
    "triaan/model-mel-split.pth": f"{TRIAAN}/model-mel-split.pth",
    "triaan/vocoder.pkl": f"{TRIAAN}/vocoder.pkl",
    "triaan/mel_stats.npy": f"{TRIAAN_CODE}/base_data/mel_stats.npy",
    "triaan/vctk_stats.npy": f"{TRIAAN_CODE}/vocoder/vctk_stats.npy",
    "diffvc/pretrained.pt": f"{DIFFVC_CODE}/checkpts/spk_encoder/pretrained.pt",
    "diffvc/vc_libritts_wodyn.pt": f"{DRIVE}18Xbme0CTVo58p2vOHoTQm8PBGW7oEjAy",
    "diffvc/vc_vctk_wodyn.pt": f"{DRIVE}12s9RPmwp9suleMkBCVetD8pub7wsDAy4",
    "diffvc/generator": f"{DRIVE}10khlrM645pTbQ4rc2aNEYPba8RFDBkW-",
}
SHA256 = {
    "triaan/mel_stats.npy": "231b41abcfbbb6be04a91efde8b116032a9e8140e3a7325571f43245fdb7668a",
    "triaan/vctk_stats.npy": "21260b1d6bfd63af648b2ef23487c068e9a702332a5a55d42ef98c085fe52cbd",
    "diffvc/pretrained.pt": "39373b86598fa3da9fcddee6142382efe09777e8d37dc9c0561f41f0070f134e",
}


class Checkpoint(NamedTuple):
    name: str
    path: Path
    url: str
    sha256: str | None  # if it is known


def needed(
    converter: str, settings: Mapping[str, Any], source: Mapping[str, Any]
) -> dict[str, Checkpoint]:
    """By role, given the converter's section of the config and the section `checkpoints`."""
    refuse(
        "The config",
        [
            f"checkpoints.sha256: {name!r} is not known; choose from {', '.join(URLS)}"
            for name in source["sha256"]
            if name not in URLS
        ],
    )
    folder, mirror = Path(source["folder"]), source.get("mirror")
    names = {role: f"{converter}/{file}" for role, file in _files(converter, settings).items()}
    return {
        role: Checkpoint(
            name,
            folder / name,
            f"{mirror.rstrip('/')}/{name}" if mirror else URLS[name],
            source["sha256"].get(name, SHA256.get(name, "")).lower() or None,
        )
        for role, name in names.items()
    }


def _files(converter: str, settings: Mapping[str, Any]) -> dict[str, str]:
    if converter == "knnvc":
        return {
            "encoder": "wavlm-large/pytorch_model.bin",
            "vocoder": f"{'prematch_' * settings['prematched']}g_02500000.pt",
        }
    if converter == "triaan":
        return {
            **({"encoder": "cpc.pt"} if settings["input"] == "cpc" else {}),
            "model": f"model-{settings['input']}-split.pth",
            "vocoder": "vocoder.pkl",
            "model_statistics": "mel_stats.npy",
            "vocoder_statistics": "vctk_stats.npy",
        }
    return {
        "speaker": "pretrained.pt",
        "model": f"vc_{settings['trained_on']}_wodyn.pt",
        "vocoder": "generator",
    }


def state(files: Iterable[Checkpoint]) -> str:
    present = {file.name: file.path for file in files if file.path.exists()}
    return digest(sorted(present), stamp(present[name] for name in sorted(present)))


def edits(files: Iterable[Checkpoint], record: Path) -> str:
    """A digest that moves when a file is replaced or deleted, but not when a job downloads it.

    The job's record holds the digest that it was planned with, and the state that it left.
    """
    now = state(files)
    with suppress(OSError, ValueError):
        last = json.loads(record.read_bytes())
        return str(last["planned"]) if last["found"] == now else digest(now, last["found"])
    return now

"""Checkpoints come from a loopback mirror here, never from their authors' servers."""

import hashlib
import json
import os
import shutil
from argparse import Namespace
from pathlib import Path

import numpy as np
import pytest
import torch

from voicevote import checkpoints
from voicevote.converters.triaan import TriaanVc
from voicevote.errors import InputError
from voicevote.stages import checkpoints as stage

VOCODER = "triaan/vocoder.pkl"


class Project:
    """TriAAN-VC's files, in the user's folder but not yet on the mirror."""

    def __init__(self, folder, stand_ins, mirror):
        self.folder, self.record = folder / "my checkpoints", folder / "checkpoints.json"
        self.served, self.vocoder = folder / "served", self.folder / VOCODER
        self.settings, files = stand_ins.files("triaan", input="mel")
        self.source = {**stand_ins.section(), "folder": str(self.folder), "mirror": mirror}
        for home in (self.folder, self.served):
            (home / "triaan").mkdir(parents=True)
        for role, file in files.items():
            (os.link if role == "model" else shutil.copy)(file, self.folder / "triaan" / file.name)

    def edits(self):
        files = checkpoints.needed("triaan", self.settings, self.source).values()
        return checkpoints.edits(files, self.record)

    def run(self):
        stage.run(self.record, self.source, {"triaan": self.settings}, self.edits())
        return json.loads(self.record.read_text())["converters"]["triaan"]

    def complaint(self):
        with pytest.raises(InputError) as caught:
            self.run()
        assert not self.record.exists()
        return str(caught.value)


@pytest.fixture
def project(tmp_path, stand_ins, server):
    return Project(tmp_path, stand_ins, server)


class Payload:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (str(self.path),)


def edited(change):
    def damage(file):
        saved = torch.load(file)
        change(saved["model"]["generator"])
        torch.save(saved, file)

    return damage


DAMAGE = {
    "is a web page": lambda file: file.write_text("\n<!DOCTYPE html><title>Virus scan</title>"),
    "is cut short,": lambda file: file.write_bytes(file.read_bytes()[:-1000]),
    "is no checkpoint": lambda file: file.write_bytes(b""),
    "holds code (posix.mkdir)": lambda file: torch.save(
        {"model": Payload(file.with_name("ran"))}, file
    ),
    "has no 'model'": lambda file: torch.save({"generator": {}}, file),
    "lacks first_conv.bias": edited(lambda state: state.pop("first_conv.bias")),
    "has an extra more": edited(lambda state: state.update(more=torch.ones(1))),
    "the shape [3], not [64]": edited(lambda s: s.update({"first_conv.bias": torch.ones(3)})),
    "is not finite": edited(lambda state: state["first_conv.bias"].fill_(np.nan)),
}


@pytest.mark.parametrize("fault", DAMAGE)
def test_a_wrong_file_is_named_with_its_url_and_place_and_left_alone(project, server, fault):
    shutil.copy(project.vocoder, project.served / VOCODER)
    DAMAGE[fault](project.vocoder)
    before, message = project.vocoder.read_bytes(), project.complaint()
    for part in (f"- {VOCODER}: ", fault, f"{server}/{VOCODER}", f"save it as {project.vocoder}"):
        assert part in message
    assert project.vocoder.read_bytes() == before
    assert not project.vocoder.with_name("ran").exists()


@pytest.mark.parametrize("make", [Path.mkdir, lambda path: path.symlink_to("unmounted")])
def test_a_folder_or_a_broken_link_is_named_and_left_alone(project, make):
    project.vocoder.rename(project.served / VOCODER)
    make(project.vocoder)
    assert f"- {VOCODER}: the file cannot be read" in project.complaint()
    assert not project.vocoder.is_file()


def test_a_training_scripts_arguments_do_no_harm(project):
    torch.save(torch.load(project.vocoder) | {"args": Namespace(rate=1)}, project.vocoder)
    assert "vocoder" in project.run()


def test_all_bad_downloads_are_listed_at_once_and_none_is_kept(project, server):
    project.vocoder.unlink()
    (project.folder / "triaan/mel_stats.npy").unlink()
    (project.served / VOCODER).write_text("<html>Quota exceeded</html>")
    message = project.complaint()
    assert f"{server}/{VOCODER} gave a file that is a web page" in message
    assert f"{server}/triaan/mel_stats.npy could not be downloaded: HTTP Error 404" in message
    left = {file.name for file in (project.folder / "triaan").iterdir()}
    assert left == {"model-mel-split.pth", "vctk_stats.npy"}


def test_a_file_is_fetched_once_and_its_checksum_recorded(project):
    served = project.vocoder.rename(project.served / VOCODER)
    planned = project.edits()
    assert project.run()["vocoder"]["sha256"] == hashlib.sha256(served.read_bytes()).hexdigest()
    assert project.edits() == planned  # the download itself is no change
    served.unlink()
    assert project.run()["vocoder"]["path"] == str(project.vocoder)
    project.vocoder.unlink()
    assert project.edits() != planned  # though the folder is again as it was when planned


def test_stand_ins_are_refused_where_the_published_checksum_is_known(project):
    project.source["sha256"] = {}
    assert f"not {checkpoints.SHA256['triaan/mel_stats.npy']}" in project.complaint()


def test_a_checksum_for_no_known_file_is_refused(project):
    project.source["sha256"]["vocoder.pkl"] = "0" * 64
    assert "'vocoder.pkl' is not known" in project.complaint()


@pytest.mark.parametrize("values", [np.ones((2, 40)), np.zeros((2, 80)), np.array([{}]), "text"])
def test_wrong_statistics_are_refused(project, values):
    del project.source["sha256"]["triaan/vctk_stats.npy"]
    np.save(project.folder / "triaan/vctk_stats.npy", values)
    assert "SHA-256" not in project.complaint()


def test_a_file_replaced_after_it_was_recorded_stops_the_conversion(project):
    files = project.run()
    edited(lambda state: state["first_conv.bias"].add_(1))(project.vocoder)
    with pytest.raises(InputError, match=r"vocoder\.pkl changed during the run"):
        TriaanVc.recorded(files, project.settings, "cpu", "float32", 0)

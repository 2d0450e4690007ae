import json
import os
import shutil
import subprocess
import sys

import pytest
import torch

from support import ROOT, run_stages
from voicevote.errors import InputError
from voicevote.stages import encoder


def test_layers_are_counted_from_either_end(small_whisper, tmp_path):
    encoder.run(tmp_path / "out", str(small_whisper), [-1, 0, 2], padded=False)
    assert json.loads((tmp_path / "out").read_text())["layers"] == [0, 2]
    for name, layers in {"half": [0, 1], "early": [0, 1], "all": [0, 1, 2]}.items():
        encoder.run(tmp_path / "out", str(small_whisper), name, padded=False)
        assert json.loads((tmp_path / "out").read_text())["layers"] == layers
    with pytest.raises(InputError, match="layer 0 has none"):
        encoder.run(tmp_path / "out", str(small_whisper), [0], False, ["units"])
    with pytest.raises(InputError, match="has layers 0 to 2"):
        encoder.run(tmp_path / "out", str(small_whisper), [3], padded=False)


@pytest.mark.parametrize(
    ("family", "padded", "message"),
    [("bert", False, "is a bert model"), ("wavlm", True, "for Whisper")],
)
def test_an_unsuitable_model_is_refused(tmp_path, family, padded, message):
    (tmp_path / "config.json").write_text(json.dumps({"model_type": family}))
    (tmp_path / "model.safetensors").touch()
    with pytest.raises(InputError, match=message):
        encoder.run(tmp_path / "out", str(tmp_path), "all", padded)


def test_a_folder_without_a_model_is_refused(tmp_path):
    with pytest.raises(InputError, match="must hold config"):
        encoder.run(tmp_path / "out", str(tmp_path), "all", False)
    with pytest.raises(InputError, match="there is no folder"):
        encoder.run(tmp_path / "out", str(tmp_path / "absent"), "all", False)


def test_weights_that_would_run_code_are_not_loaded(small_whisper, corpus, tmp_path):
    class Payload:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    model = shutil.copytree(
        small_whisper, tmp_path / "model", ignore=shutil.ignore_patterns("model.*")
    )
    torch.save({"encoder.conv1.weight": Payload()}, model / "pytorch_model.bin")
    with pytest.raises(InputError, match="cannot be loaded"):
        run_stages(
            tmp_path / "run",
            corpus={"format": "folders", "path": str(corpus)},
            features={"model": str(model)},
        )
    assert not (tmp_path / "ran").exists()


def test_a_mirror_is_reached_whatever_its_timeout(server, tmp_path):
    (served := tmp_path / "served/a/b/resolve/main").mkdir(parents=True)
    (served / "config.json").write_text("{}")
    code = (
        "from voicevote.encoders.hub import constants, hub\n"
        "url, patience = hub.hf_hub_url('a/b', 'config.json'), constants.HF_HUB_ETAG_TIMEOUT\n"
        "print(hub.get_hf_file_metadata(url, timeout=patience).size)"
    )
    mirror = {"HF_ENDPOINT": server, "HF_HUB_ETAG_TIMEOUT": "1500000000", "HF_HUB_OFFLINE": "0"}
    command = [sys.executable, "-c", code]
    assert (
        subprocess.check_output(command, cwd=ROOT / "workflow", env=os.environ | mirror) == b"2\n"
    )

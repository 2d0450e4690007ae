import json
import shutil

import pytest
from safetensors import safe_open

import voicevote
from voicevote.errors import InputError


@pytest.fixture
def folder(models, tmp_path):
    return shutil.copytree(models["warp"], tmp_path / "my model")


def test_it_holds_text_and_arrays_and_nothing_that_names_a_speaker_or_a_file(models, tmp_path):
    for file in filter(lambda path: path.is_file(), models["world"].rglob("*")):
        if file.suffix == ".safetensors":
            with safe_open(file, "np") as arrays:
                assert not [name for name in arrays.keys() if "decoder" in name]  # noqa: SIM118
        else:
            assert file.suffix in (".json", ".txt")
            assert not [
                word for word in ('"s0', "take1", str(tmp_path.parent)) if word in file.read_text()
            ]
    card = json.loads((models["world"] / "model.json").read_text())
    assert (card["format"], card["training"]["speakers"]) == (1, 6)
    assert card["labels"] == ["=1+1", "lively", "neutral", "tense"]


def test_it_works_after_a_move_and_without_the_encoders_folder(folder, corpus, small_whisper):
    hidden = small_whisper.rename(small_whisper.with_name("hidden"))
    try:
        assert voicevote.load(folder).predict(corpus / "tense/s01").error.isna().all()
    finally:
        hidden.rename(small_whisper)


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        (
            "classifier-0.safetensors",
            lambda data: data[:-1] + b"x",
            "classifier-0.safetensors is damaged",
        ),
        ("encoder/model.safetensors", None, "encoder/model.safetensors is missing"),
        ("model.json", None, "is no model"),
        ("model.json", lambda data: data[:50], "is no model"),
        ("model.json", lambda data: data.replace(b'"lively"', b'"other"'), "was edited"),
        ("model.json", lambda data: data.replace(b'"format": 1', b'"format": 2'), "Upgrade"),
    ],
)
def test_a_damaged_or_newer_model_is_refused(folder, name, change, message):
    file = folder / name
    file.write_bytes(change(file.read_bytes())) if change else file.unlink()
    with pytest.raises(InputError, match=message):
        voicevote.load(folder)

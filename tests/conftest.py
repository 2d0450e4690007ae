import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from hypothesis import settings

from stand_ins import VECTORS, StandIns
from voicevote.corpora import demo

pytest_plugins = ["voicevote.pytest_plugin"]

settings.register_profile("quick", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def stand_ins(request, tmp_path_factory):
    """Checkpoint files with stand-in weights, each written when it is first asked for."""
    options = request.config.option
    folder = tmp_path_factory.mktemp("checkpoints")
    yield StandIns(folder, options.parity_dir or VECTORS, options.parity_seed)
    shutil.rmtree(folder)


@pytest.fixture
def server(tmp_path, monkeypatch):
    """Serves the folder `served` on loopback."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    (tmp_path / "served").mkdir()
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "served")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as running:
        threading.Thread(target=running.serve_forever).start()
        yield f"http://127.0.0.1:{running.server_port}"
        running.shutdown()


@pytest.fixture(scope="session")
def small_whisper(tmp_path_factory):
    """A two-layer Whisper with random weights, saved as transformers saves any other."""
    import torch
    import transformers

    torch.manual_seed(0)
    config = transformers.WhisperConfig(
        d_model=32,
        encoder_layers=2,
        encoder_attention_heads=2,
        encoder_ffn_dim=64,
        decoder_layers=1,
        decoder_attention_heads=2,
        decoder_ffn_dim=8,
        init_std=0.1,
    )
    folder = tmp_path_factory.mktemp("whisper")
    transformers.WhisperForConditionalGeneration(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def synthesised(tmp_path_factory):
    folder = tmp_path_factory.mktemp("synthesised")
    demo.synthesise(folder, speakers=6, takes=2, seed=0)
    return folder


@pytest.fixture
def corpus(synthesised, tmp_path):
    """Six speakers in four styles, twice each, as label/speaker/file. Free to edit."""
    return shutil.copytree(synthesised, tmp_path / "corpus")

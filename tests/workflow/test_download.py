import hashlib
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pandas as pd
import pytest
import yaml

from support import ROOT, Run, vowel, write_wave
from voicevote import download
from voicevote.errors import InputError

NAMES = {
    "ravdess": [f"Actor_0{a}/03-01-0{e}-01-01-01-0{a}.wav" for a in (1, 2, 3) for e in (1, 5)],
    "emodb": [f"emodb/wav/{speaker}a01{e}a.wav" for speaker in ("03", "08", "09") for e in "NW"],
}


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


@pytest.mark.parametrize("name", NAMES)
def test_a_shipped_config_downloads_once_or_uses_a_local_copy(
    name, server, small_whisper, tmp_path
):
    for index, file in enumerate(NAMES[name]):
        write_wave(tmp_path / "copy" / file, vowel(100 + 10 * index, seconds=0.3))
    archive = tmp_path / shutil.make_archive(tmp_path / "served/corpus", "zip", tmp_path / "copy")
    settings = yaml.safe_load((ROOT / f"config/{name}.yaml").read_text())
    settings |= {"features": {"model": str(small_whisper)}, "converters": ["none"]}
    settings["corpus"] |= {
        "url": f"{server}/corpus.zip",
        "md5": hashlib.md5(archive.read_bytes()).hexdigest(),
    }

    assert Run(tmp_path, settings).work["encoded"] == 6
    assert set(pd.read_parquet(tmp_path / f"results/{name}/manifest.parquet").label) >= {"neutral"}
    archive.unlink()
    assert "Nothing to be done" in Run(tmp_path, settings).output

    write_wave(next(tmp_path.glob("results/_corpora/**/*.wav")), vowel(300))
    assert "manifest" in Run(tmp_path, settings, "--dry-run").jobs

    local = Run(tmp_path, settings, "--config", "corpus={path: copy}")
    assert "corpus" not in local.jobs
    assert local.work["encoded"] == 0


def test_a_wrong_or_missing_download_is_explained_and_leaves_nothing(server, tmp_path):
    (tmp_path / "served/a.zip").write_text("<html>Try again later</html>")
    target = tmp_path / "downloads/a.zip"
    with pytest.raises(InputError, match=f"gave a file with MD5 .* save it as {target}"):
        download.fetch(f"{server}/a.zip", target, "0" * 32)
    with pytest.raises(InputError, match="404"):
        download.fetch(f"{server}/b.zip", target, "0" * 32)
    assert not list(target.parent.iterdir())


def test_an_archive_saved_by_hand_is_used(server, tmp_path):
    (tmp_path / "a.zip").write_bytes(b"zip")
    fetched = download.fetch(
        f"{server}/absent.zip", tmp_path / "a.zip", hashlib.md5(b"zip").hexdigest()
    )
    assert fetched.read_bytes() == b"zip"

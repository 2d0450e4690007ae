import hashlib
import shutil

import pandas as pd
import pytest
import yaml

from support import ROOT, Run, vowel, write_wave
from voicevote.errors import InputError
from voicevote.stages import unpack

NAMES = {
    "ravdess": [f"Actor_0{a}/03-01-0{e}-01-01-01-0{a}.wav" for a in (1, 2, 3) for e in (1, 5)],
    "emodb": [f"emodb/wav/{speaker}a01{e}a.wav" for speaker in ("03", "08", "09") for e in "NW"],
}


@pytest.mark.parametrize("name", ["ravdess", pytest.param("emodb", marks=pytest.mark.stress)])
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

    assert Run(tmp_path, settings, "--", "scores").work["encoded"] == 6
    assert set(pd.read_parquet(tmp_path / f"results/{name}/manifest.parquet").label) >= {"neutral"}
    archive.unlink()
    assert "Nothing to be done" in Run(tmp_path, settings, "--", "scores").output

    write_wave(next(tmp_path.glob("results/_corpora/**/*.wav")), vowel(300))
    assert "manifest" in Run(tmp_path, settings, "--dry-run").jobs

    local = Run(tmp_path, settings, "--config", "corpus={path: copy}", "--", "scores")
    assert "corpus" not in local.jobs
    assert local.work["encoded"] == 0


def test_a_wrong_or_missing_download_is_explained_and_leaves_nothing(server, tmp_path):
    (tmp_path / "served/a.zip").write_text("<html>Try again later</html>")
    home = tmp_path / "downloads"
    with pytest.raises(InputError, match=f"a file that has the MD5 .* save it as {home}/a.zip"):
        unpack.run(home / "corpus", f"{server}/a.zip", "0" * 32)
    with pytest.raises(InputError, match="404"):
        unpack.run(home / "corpus", f"{server}/b.zip", "0" * 32)
    assert not list(home.iterdir())


def test_an_archive_saved_by_hand_is_used(server, tmp_path):
    write_wave(tmp_path / "copy/a.wav", vowel())
    archive = tmp_path / shutil.make_archive(tmp_path / "a", "zip", tmp_path / "copy")
    unpack.run(
        tmp_path / "corpus", f"{server}/a.zip", hashlib.md5(archive.read_bytes()).hexdigest()
    )
    assert (tmp_path / "corpus/a.wav").read_bytes() == (tmp_path / "copy/a.wav").read_bytes()

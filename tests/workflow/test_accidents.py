"""After a kill, a full disk or a damaged file, the documented rerun gives the same tables."""

import os
import random
import shutil
import signal
import subprocess
import time
from contextlib import suppress

import pytest

from project import NO_WORK, RECORDINGS, Project
from support import start

stress = pytest.mark.stress


@pytest.fixture(scope="module")
def study(tmp_path_factory, small_whisper):
    """With parts of a few rows, and the tables and time of a run in which nothing goes wrong."""
    study = Project(tmp_path_factory.mktemp("study"), small_whisper)
    study.edit("store.py", "PART_BYTES = 32 << 20", "PART_BYTES = 4000")
    started = time.monotonic()
    study.run()
    study.seconds, study.expected = time.monotonic() - started, study.tables()
    study.size = sum(-(-file.stat().st_size // 4096) for file in written(study)) * 4096
    return study


def written(study):
    folders = [study.folder / "results", study.folder / ".snakemake"]
    return [file for folder in folders for file in folder.rglob("*") if file.is_file()]


def from_nothing(study):
    for folder in ("results", ".snakemake"):
        shutil.rmtree(study.folder / folder)


def cut(file):
    os.truncate(file, file.stat().st_size // 2)


@pytest.mark.parametrize("moment", [pytest.param(n, marks=[stress] * (n != 13)) for n in range(20)])
def test_a_kill_at_any_moment(study, moment):
    """One at random in each twentieth of the run."""
    seconds, ended = study.seconds * (moment + random.Random(moment).random()) / 20, 0
    while ended != -signal.SIGKILL:  # a run can be quicker than the first
        from_nothing(study)
        process = start(study.folder, study.settings, "--", "scores", root=study.root)
        with suppress(subprocess.TimeoutExpired):
            process.communicate(timeout=seconds)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.communicate()
        seconds, ended = 0.9 * seconds, process.returncode
    study.run("--unlock")
    study.run()
    assert study.tables() == study.expected


def test_a_killed_job_goes_on_from_where_it_was(study):
    shutil.rmtree(study.folder / "results/_store/features")
    (study.folder / "results/study/tables/summary.txt").unlink()
    (study.folder / "results/study/centres/world.parquet").unlink()
    stored = "len(list(Path('results/_store/features').glob('*/*.parquet'))) >= 2"
    kill = f"if Path('doomed').exists() and {stored}: import os; os.kill(os.getpid(), 9)"
    study.edit("stages/features.py", "    key, read = task", f"    {kill}\n    key, read = task")
    (study.folder / "doomed").touch()
    study.run(succeeds=False)
    (study.folder / "doomed").unlink()
    assert 0 < study.run().work["encoded"] < 2 * RECORDINGS
    assert study.tables() == study.expected


@pytest.mark.parametrize(
    "share",
    [pytest.param(s, marks=[stress] * (s != 0.6)) for s in (0.01, 0.1, 0.3, 0.6, 0.85, 0.95)],
)
def test_a_full_disk(study, tmp_path, monkeypatch, share):
    size = f"size={int(share * study.size)}"
    if subprocess.run(["mount", "-t", "tmpfs", "-o", size, "tmpfs", tmp_path]).returncode:
        pytest.skip("needs the right to mount a small disk")
    try:
        monkeypatch.setattr(study, "folder", tmp_path)
        study.run(succeeds=False)
        subprocess.run(["mount", "-o", "remount,size=100m", tmp_path], check=True)
        study.run("--unlock")
        study.run()
        assert study.tables() == study.expected
    finally:
        subprocess.run(["umount", tmp_path], check=True)


def test_a_part_that_is_cut_short_is_all_that_is_computed_again(study):
    for section in ("audio", "features", "fits"):
        cut(min((study.folder / "results/_store" / section).glob("*[!s]-*/*.parquet"), key=str))
    cut(study.folder / "results/study/people.parquet")
    run = study.run()
    assert run.output.count("was cut short") == 4
    assert 0 < run.work["encoded"] < RECORDINGS
    assert study.tables() == study.expected


@stress
def test_any_file_that_is_cut_short(study):
    kinds = {
        (file.parent.name if "_store" in file.parts else file, file.suffix): file
        for file in sorted((study.folder / "results").rglob("*"))
        if file.suffix in (".parquet", ".json") and file.parent.name != "tables"
    }
    assert len(kinds) > 20
    for file in kinds.values():
        cut(file)
        (study.folder / "results/study/tables/summary.txt").unlink()
        study.run()
        assert study.tables() == study.expected, file


@stress
def test_every_file_cut_short_at_once(study):
    for file in (study.folder / "results").rglob("*"):
        if file.suffix in (".parquet", ".json"):
            cut(file)
    study.run()
    assert study.tables() == study.expected


@stress
def test_a_spoilt_part_stops_one_run_and_the_next_mends_it(study):
    part = max((study.folder / "results/_store/features").glob("*/*"), key=os.path.getsize)
    data = bytearray(part.read_bytes())
    data[len(data) // 4] ^= 1
    part.write_bytes(data)
    assert "Run again" in study.run(classifier={"c": 3}, succeeds=False).output[-500:]
    assert 0 < study.run().work["encoded"] < RECORDINGS
    assert study.run(classifier={}).work == NO_WORK
    assert study.tables() == study.expected

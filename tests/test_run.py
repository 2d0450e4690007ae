import os
from unittest.mock import Mock

import pytest

from voicevote.commands import main
from voicevote.home import PROFILE


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Returns the arguments that Snakemake is started with."""

    def run(*options):
        main(["run", "my.yaml", *options])
        return os.execv.call_args.args[1]

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "settings"))
    monkeypatch.setattr(os, "execv", Mock())
    (tmp_path / "my.yaml").touch()
    return run


def test_a_local_run_takes_all_cores_and_writes_no_profile(run, tmp_path):
    assert run("model")[-3:] == ["--cores", "all", "model"]
    assert not (tmp_path / "slurm").exists()


@pytest.mark.parametrize("options", [["--profile", "slurm"], ["--profile=slurm"]])
def test_the_slurm_profile_is_copied_but_never_over_the_users_file(run, tmp_path, options):
    (tmp_path / "slurm").mkdir()
    (tmp_path / "slurm/site.yaml").write_text("cpu: {qos: mine}")
    assert "--cores" not in run("all", *options)
    assert (tmp_path / "slurm/config.yaml").read_text() == (PROFILE / "config.yaml").read_text()
    assert "mine" in (tmp_path / "slurm/site.yaml").read_text()

"""The conda environment."""

import subprocess
import sys
import tomllib

import pandas as pd
import pytest
import yaml
from packaging.requirements import Requirement

from support import ROOT


def test_the_environment_has_the_locked_version_of_each_dependency():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    environment = yaml.safe_load((ROOT / "envs/voicevote.yaml").read_text())
    python, _, pip = environment["dependencies"]
    assert environment["channels"] == ["conda-forge"]
    assert python.split("=")[1] in Requirement(f"python{project['requires-python']}").specifier
    assert {pin.split("==")[0] for pin in pip["pip"]} == {
        need.name
        for need in map(Requirement, project["dependencies"])
        if not need.name.startswith("snakemake")  # which runs the jobs from outside
        and (not need.marker or need.marker.evaluate({"sys_platform": "linux"}))
    }
    assert set(pip["pip"]) <= set((ROOT / "requirements.lock").read_text().split())


@pytest.mark.conda
def test_the_demo_scores_within_a_point_of_the_run_with_pip(tmp_path):
    prefix = ROOT / ".snakemake/conda"
    command = [sys.executable, "-m", "snakemake", "all", "model", "-s", ROOT / "Snakefile"]
    command += ["--cores", "all", "--conda-prefix", prefix, "--sdm", "conda"]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert not printed.returncode, printed.stderr
    assert "Activating conda environment" in printed.stderr

    found, expected = (
        pd.read_csv(home / "results/demo/tables/summary.csv")
        .query("headline")
        .set_index(["converter", "method"])
        .value
        for home in (tmp_path, ROOT)
    )
    print(f"The largest difference is {100 * (found - expected).abs().max():.2f} points.")
    pd.testing.assert_series_equal(found, expected, rtol=0, atol=0.01)

"""The conda environments."""

import json
import subprocess
import sys
import tomllib

import pandas as pd
import pyarrow.parquet as pq
import pytest
import yaml
from packaging.requirements import Requirement

from support import ROOT

CONDA_NAMES = {
    "huggingface_hub": "huggingface-hub",
    "matplotlib-base": "matplotlib",
    "pysoundfile": "soundfile",
    "pytorch": "torch",
    "soxr-python": "soxr",
    "xgboost": "xgboost-cpu",
}


def pins(name):
    """Each package's version, under its name on PyPI."""
    environment = yaml.safe_load((ROOT / f"envs/{name}.yaml").read_text())
    assert environment["channels"] == ["conda-forge"]
    *conda, pip = environment["dependencies"]
    pairs = [*(line.split("=")[:2] for line in conda), *(line.split("==") for line in pip["pip"])]
    return {CONDA_NAMES.get(package, package): version for package, version in pairs}


@pytest.mark.parametrize("name", ["cpu", "cuda"])
def test_an_environment_has_an_exact_version_of_each_dependency(name):
    project, pinned = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"], pins(name)
    needed = {
        need.name: need.specifier
        for need in map(Requirement, ["pip", f"python{project['requires-python']}"])
    } | {
        need.name: need.specifier
        for need in map(Requirement, project["dependencies"])
        if not need.name.startswith("snakemake")  # which runs the jobs from outside
        and (not need.marker or need.marker.evaluate({"sys_platform": "linux"}))
    }
    assert pinned.keys() == needed.keys()
    for package, version in pinned.items():
        assert version in needed[package], package
        assert version.count(".") >= 2, package


def test_the_environments_differ_only_in_torch_which_for_a_gpu_is_the_locked_one():
    cpu, cuda = pins("cpu"), pins("cuda")
    assert {package for package in cpu if cpu[package] != cuda[package]} == {"torch", "torchaudio"}
    locked = (ROOT / "requirements.lock").read_text().split()
    assert all(f"{package}=={cuda[package]}" in locked for package in ("torch", "torchaudio"))


@pytest.mark.conda
@pytest.mark.parametrize("device", ["cpu", "auto"])
def test_the_demo_scores_within_a_point_of_the_run_with_pip(tmp_path, device):
    """With `auto`, the jobs that could use a GPU run in the CUDA environment."""
    command = [sys.executable, "-m", "snakemake", "all", "model", "-s", ROOT / "Snakefile"]
    command += ["--cores", "all", "--config", f"features={{device: {device}}}"]
    command += ["--conda-prefix", ROOT / ".snakemake/conda", "--sdm", "conda"]
    subprocess.run(command, cwd=tmp_path, check=True)

    def torch_of(file):
        about = pq.read_schema(tmp_path / "results/demo" / file).metadata[b"voicevote"]
        return json.loads(about)["provenance"]["versions"]["torch"]

    assert torch_of("tables/summary.parquet") == pins("cpu")["torch"]
    assert torch_of("features/none.parquet") == pins("cpu" if device == "cpu" else "cuda")["torch"]
    found, expected = (
        pd.read_csv(home / "results/demo/tables/summary.csv")
        .query("headline")
        .set_index(["converter", "method"])
        .value
        for home in (tmp_path, ROOT)
    )
    print(f"The largest difference is {100 * (found - expected).abs().max():.2f} points.")
    pd.testing.assert_series_equal(found, expected, rtol=0, atol=0.01)

"""The demo through a real Slurm. `make slurm` runs this beside the one that cluster.sh starts."""

import re
import shutil
import subprocess
import sys

import pandas as pd
import pytest

from support import ROOT

pytestmark = pytest.mark.slurm

SITE = "cpu: {slurm_partition: cpu}\ngpu: {slurm_partition: gpu, gpu_model: fake}"
# The first attempt to train on warp's voices is killed, as for want of memory.
KILL = """    if converter == "warp" and not Path("killed").exists():
        Path("killed").touch()
        __import__("os").kill(0, 9)
    adapter: type"""


def submitted():
    """Each job's rule, converter, partition, GPUs, megabytes and state, in their order."""
    rows = []
    for line in subprocess.check_output(["scontrol", "-o", "show", "jobs"], text=True).splitlines():
        job = dict(word.split("=", 1) for word in line.split() if "=" in word)
        rule, converter = re.fullmatch(r"rule_(.+?)_wildcards_demo_?(.*)", job["Comment"]).groups()
        memory = int(job["MinMemoryNode"][:-1]) * {"M": 1, "G": 1024}[job["MinMemoryNode"][-1]]
        gpus = job.get("TresPerJob", "")
        rows.append((rule, converter, job["Partition"], gpus, memory, job["JobState"]))
    return pd.DataFrame(rows, columns=["rule", "converter", "partition", "gpus", "memory", "state"])


def test_the_demo_gives_the_tables_of_a_local_run(tmp_path):
    shutil.copy(ROOT / "Snakefile", tmp_path)
    for name in ("config", "envs", "profiles", "slurm", "workflow"):
        shutil.copytree(ROOT / name, tmp_path / name)
    (tmp_path / "slurm/site.yaml").write_text(SITE)
    stage = tmp_path / "workflow/voicevote/stages/train.py"
    stage.write_text(stage.read_text().replace("    adapter: type", KILL, 1))
    # Two cores, as all jobs share one machine.
    options = ["--cores", "2", "--slurm-init-seconds-before-status-checks", "1"]
    command = [sys.executable, "-m", "snakemake", "--profile", "slurm", *options]
    subprocess.run(command, cwd=tmp_path, check=True)

    jobs = submitted()
    print(jobs.to_string())
    assert set(jobs.rule) == {"manifest", "convert", "features", "check", "train"}
    on_gpu = jobs.rule.isin(["features", "check"])
    assert on_gpu.equals(jobs.partition == "gpu")
    assert on_gpu.equals(jobs.gpus.str.endswith("gpu:fake:1"))
    first, second = jobs.query("rule == 'train' and converter == 'warp'").itertuples()
    assert (first.state, second.state) == ("FAILED", "COMPLETED")
    assert second.memory == pytest.approx(2 * first.memory, abs=2)

    local = sorted((ROOT / "results/demo/tables").glob("*.csv"))
    assert len(local) > 10
    for table in local:
        found = pd.read_csv(tmp_path / table.relative_to(ROOT))
        pd.testing.assert_frame_equal(found, pd.read_csv(table), atol=1e-4, obj=table.name)

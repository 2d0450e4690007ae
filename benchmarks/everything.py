"""Run every timing in turn, each in a process of its own."""

import subprocess
import sys
import tempfile
from pathlib import Path

import harness

HERE = Path(__file__).parent
WITH_CORPUS = ["cold_run", "encoders", "light", "finetuning", "prediction", "planning", "scaling"]
WITHOUT = ["metrics", "mixtures", "studies"]
SCRIPTS = [*WITH_CORPUS, *WITHOUT, "conversion"]


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("--nkululeko", help="the Python of an environment that has it")
    parser.add_argument("--only", nargs="+", choices=SCRIPTS, default=SCRIPTS)
    arguments = parser.parse_args()
    failed = []
    with tempfile.TemporaryDirectory() as weights:
        options = {name: [arguments.manifest, "--model", arguments.model] for name in WITH_CORPUS}
        options["cold_run"] += ["--nkululeko", arguments.nkululeko] * bool(arguments.nkululeko)
        options["studies"] = ["--runs", "tenth", "disentanglement", "lsgmm"]
        options["metrics"] = ["--boosted", "1"]
        options["conversion"] = ["speed", arguments.manifest, "--checkpoints", weights]
        for name in arguments.only:
            print(f"\n# {name}", flush=True)
            if name == "conversion":
                subprocess.run([sys.executable, HERE.parent / "tests/stand_ins.py", weights])
            if subprocess.run(
                [sys.executable, HERE / f"{name}.py", *options.get(name, [])]
            ).returncode:
                failed.append(name)
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()

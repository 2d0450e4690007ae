"""The command `voicevote`. Each subcommand's module is imported only when it runs."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module, metadata
from pathlib import Path

from voicevote.errors import InputError


def main(arguments: Sequence[str] | None = None) -> None:
    given = vars(_parser().parse_args(arguments))
    try:
        import_module(f"{__name__}.{given.pop('command')}").run(**given)
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="voicevote", description="Speech classifiers for speakers that they never heard."
    )
    parser.add_argument("--version", action="version", version=metadata.version("voicevote"))
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, text: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=text, description=f"{text[0].upper()}{text[1:]}.")

    init = command("init", "write a commented config for a corpus")
    init.add_argument("corpus", type=Path, help="a CSV manifest, or the corpus's folder")
    init.add_argument("-o", "--output", type=Path, help="by default, named after the corpus")
    init.add_argument("--format", dest="layout", help="if it is not to be found by trying each")
    _table_options(init, "file", "speaker", "label")

    run = command("run", "run the workflow, into results/ in this folder")
    run.add_argument("config", type=Path, help="a YAML file, such as `voicevote init` writes")
    run.add_argument(
        "options",
        nargs=argparse.REMAINDER,
        help="targets such as `model`, and then any of Snakemake's options",
    )

    cache = command("cache", "show the size of the store, and prune it")
    cache.add_argument("results", type=Path, nargs="?", default="results", help="if not results/")
    cache.add_argument(
        "--prune",
        action="store_true",
        help="delete the rows that no experiment in that folder used in its last run",
    )

    predict = command("predict", "classify new audio with a model")
    predict.add_argument("model", type=Path, help="a folder such as results/<name>/model")
    predict.add_argument("inputs", nargs="+", metavar="audio", help="files, folders or manifests")
    predict.add_argument("-o", "--output", type=Path, help="a CSV file; by default it is printed")
    predict.add_argument("--speaker", metavar="ID", help="of all recordings that have none listed")
    predict.add_argument("--per-speaker", action="store_true", help="one result for each speaker")
    predict.add_argument("--device", choices=["auto", "cpu", "cuda"], default="auto")
    predict.add_argument("--checkpoints", type=Path, metavar="FOLDER", help="a neural converter's")
    _table_options(predict, "file", "speaker")

    measure = command("disentanglement", "measure how well a table's latents separate its factors")
    measure.add_argument("table", type=Path, help="a CSV or Parquet file, with a row per example")
    for name, text in {
        "factors": "their columns, such as speaker,pitch",
        "categorical": "the factors whose numbers name categories",
        "latents": "their columns, such as 'z*'; by default all others that hold numbers",
    }.items():
        measure.add_argument(
            f"--{name}", type=_names, default=[], required=name == "factors", help=text
        )
    measure.add_argument("--decimate", action="store_true", help="also latent decimation; slow")
    measure.add_argument("-o", "--output", type=Path, metavar="FOLDER", help="for CSV files")
    measure.add_argument("--encoding", default="utf-8", help="if not utf-8")
    return parser


def _names(text: str) -> list[str]:
    return list(dict.fromkeys(name.strip().casefold() for name in text.split(",") if name.strip()))


def _table_options(parser: argparse.ArgumentParser, *roles: str) -> None:
    group = parser.add_argument_group("manifests")
    for role in roles:
        group.add_argument(f"--{role}-column", default=role, metavar="NAME", help=f"if not {role}")
    group.add_argument("--encoding", default="utf-8", help="if not utf-8")

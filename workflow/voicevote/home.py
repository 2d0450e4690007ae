"""Where the workflow's own files are: in a wheel inside the package, and in a clone above it."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
HOME = _PACKAGE / "_home" if (_PACKAGE / "_home").is_dir() else _PACKAGE.parents[1]
SNAKEFILE = HOME / "Snakefile"
SCHEMA = HOME / "workflow" / "schemas" / "config.schema.yaml"
PROFILE = HOME / "slurm"

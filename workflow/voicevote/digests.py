"""Short names for values, files and code: equal things get equal digests."""

import ast
import hashlib
import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path

LENGTH = 32
ROOT = Path(__file__).parents[1]
# Modules that decide no value, so that an edit to one costs nobody their stored work.
PLUMBING = {
    f"voicevote.{name}"
    for name in (
        *("atomic", "damage", "errors", "ledger", "limits"),
        *("precisions", "provenance", "shards"),
    )
}


def digest(*values: object) -> str:
    """Digest of anything JSON can hold, whatever the order of its mappings' keys."""
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:LENGTH]


def file_digest(path: Path, algorithm: str = "sha256") -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, algorithm).hexdigest()


def stamp(paths: Iterable[Path]) -> str:
    """A digest that moves when any of the files is written to, without reading them.

    The change time catches a replacement that kept the size and the date.
    """
    stats = [path.stat() for path in paths]
    return digest([(stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) for stat in stats])


def code_digest(*modules: str) -> str:
    """Digest of these modules and all they import from the package, less what is only words."""
    sources: dict[str, str] = {}
    pending = list(modules)
    while pending:
        module = pending.pop()
        if module not in sources and module not in PLUMBING:
            sources[module], imports = _parse(module)
            pending += imports
    return digest(sources)


def _source(module: str) -> Path:
    path = ROOT.joinpath(*module.split("."))
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")


@cache
def _parse(module: str) -> tuple[str, list[str]]:
    """A module's source, less comments, docstrings and errors, and its imports from the package."""
    tree = ast.parse(_source(module).read_bytes())
    imports = []
    for node in ast.walk(tree):
        match node:
            case ast.Import(names=names):
                imports += [alias.name for alias in names]
            case ast.ImportFrom(module=str(parent), names=names):
                children = [f"{parent}.{alias.name}" for alias in names]
                imports += [name if _source(name).exists() else parent for name in children]
            case ast.Module() | ast.ClassDef() | ast.FunctionDef() if ast.get_docstring(node):
                del node.body[0]
            case ast.Raise():
                node.exc = node.cause = None
    return ast.unparse(tree), [name for name in imports if name.split(".")[0] == __package__]

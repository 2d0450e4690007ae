"""Options of the parity tests.

In a conftest.py they would come too late: pytest would take the folder for the tests to run.
"""

from pathlib import Path
from typing import Any


def pytest_addoption(parser: Any) -> None:
    group = parser.getgroup("voicevote")
    group.addoption("--parity-dir", type=Path, help="other parity vectors, with their manifests")
    group.addoption("--parity-seed", type=int, default=0, help="the seed of their stand-in weights")

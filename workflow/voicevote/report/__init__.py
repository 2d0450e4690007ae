"""An experiment's results as one page that needs no network, and its figures as PDF."""

from pathlib import Path

TEMPLATES = Path(__file__).parent / "templates"

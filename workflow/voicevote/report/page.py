"""Fill a template. Whatever is put in is escaped."""

from pathlib import Path

import jinja2

from voicevote import atomic
from voicevote.report import TEMPLATES


def write(path: Path, template: str, **values: object) -> None:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    atomic.write_text(path, environment.get_template(template).render(values))

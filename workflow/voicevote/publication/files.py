"""Write a table in the format that its file's ending names."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from voicevote import atomic, parquet, spreadsheet
from voicevote.publication import markup
from voicevote.publication.layouts import Table


def write(paths: Iterable[Path], tables: Mapping[str, Table], **about: object) -> None:
    """Each path is named after its table."""
    for path in paths:
        numbers, printed = tables[path.stem]
        match path.suffix:
            case ".parquet":
                parquet.write(path, numbers, **about)
            case ".csv":
                spreadsheet.write(path, numbers, text=numbers.select_dtypes("str").columns)
            case ".md":
                atomic.write_text(path, markup.markdown(printed))
            case ".tex":
                atomic.write_text(path, markup.latex(printed))

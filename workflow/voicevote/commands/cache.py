"""`voicevote cache`: the size of the store, and pruning it."""

from pathlib import Path

import pandas as pd
from tqdm import tqdm

from voicevote.errors import InputError
from voicevote.pruning import Survey


def run(results: Path, prune: bool) -> None:
    survey = Survey(results)
    if not survey.store.is_dir():
        raise InputError(f"There is no store in {results}. Name the folder that holds _store.")
    sizes = _sizes(survey)
    if survey.unfinished:
        print(sizes[["size"]].map(_bytes).to_string())
        job = survey.unfinished[0]
        reason = (
            f"The job {job.parent.name} of {job.parents[2]} has not finished, so what is unused "
            "cannot be told. Finish that run, or delete that folder."
        )
        if prune:
            raise InputError(f"Nothing was pruned. {reason}")
        print(reason)
        return
    print(sizes.map(_bytes).to_string())
    if prune:
        survey.prune()
        print(f"Pruned to {_bytes(_sizes(survey).loc['all', 'size'])}.")
    elif sizes.unused.any():
        print(f"No experiment in {results} used those rows in its last run. --prune deletes them.")


def _sizes(survey: Survey) -> pd.DataFrame:
    rows = [(file.section, file.size, file.unused) for file in survey.files()]
    sizes = pd.DataFrame(rows, columns=["section", "size", "unused"]).groupby("section").sum()
    sizes.loc["all"] = sizes.sum()
    return sizes.rename_axis(None)


def _bytes(size: float) -> str:
    return str(tqdm.format_sizeof(size, "B")) if size else "0"

"""The check's table in a few words."""

import pandas as pd

SILENCE = 2**-15  # one step of 16-bit audio, as a standard deviation
MOST_SILENT = 0.05
FEWEST_WORDS = 0.5
LEAST_RECOGNISED = 0.5  # below which the probe is too weak to judge by
LEAST_GAIN = 0.25  # in the share that is heard as the target
OK = "ok"


def verdicts(table: pd.DataFrame) -> list[str]:
    """For each voice, what went wrong with it. A figure that was not measured finds no fault."""
    judged = table.source_before >= LEAST_RECOGNISED
    unconvincing = (table.target_after <= table.source_after) | (
        table.target_after < table.target_before + LEAST_GAIN
    )
    faults = pd.DataFrame(
        {
            "outputs not finite": table.not_finite > 0,
            "outputs silent": table.silent > MOST_SILENT * table.outputs,
            "words lost": table.words_kept < FEWEST_WORDS,
            "not the target's voice": judged & unconvincing,
            "probe too weak to tell": ~judged & (table.speaker != ""),
        }
    )
    return ["; ".join(faults.columns[row]) or OK for row in faults.to_numpy()]

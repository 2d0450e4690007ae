"""Which figures the study's page has, and their captions."""

from collections.abc import Iterator, Mapping

import pandas as pd

from voicevote.lsgmm import MODELS, plots
from voicevote.report.canvas import Gallery, Picture


def draw(
    tables: Mapping[str, pd.DataFrame], plane: pd.DataFrame, samples: pd.DataFrame, save: Gallery
) -> dict[str, list[Picture]]:
    """By section. `samples` are the counter-example's."""
    outputs = {"same speaker": samples.reconstructed, "other speaker": samples.converted}
    return {
        "plane": list(_plane(plane, save)),
        "subspaces": [
            save(
                f"2-{model}",
                plots.errors(rows, model),
                f"The {model} model's error, as the mean over the datasets.",
            )
            for model, rows in tables["subspace_error"].groupby("model", sort=False)
        ],
        "flow": [
            save(
                "flow",
                plots.flow(tables["flow"]),
                "Thin lines are the runs, one for each schedule and dataset, and thick ones their "
                "median.",
            )
        ],
        "votes": [
            save(
                "votes",
                plots.votes(tables["votes"]),
                "The error over all datasets, as the mean of four subsets of the targets.",
            )
        ],
        "counterexample": [
            save(
                "counterexample",
                plots.contents(samples.content, outputs, "Counter-example", "Decoded"),
                "Decoding with the other speaker negates the content.",
            )
        ],
    }


def _plane(rows: pd.DataFrame, save: Gallery) -> Iterator[Picture]:
    kinds = dict(list(rows.groupby("kind")))
    data = {"speaker 1": (kinds["source"], plots.GREY), "speaker 2": (kinds["target"], plots.GREEN)}
    yield save("1a-data", plots.clouds(data, "Data"), "(a) Two speakers, each with two contents.")
    for letter, part in zip("bc", ("content", "speaker"), strict=True):
        yield save(
            f"1{letter}-{part}",
            plots.arrows(kinds[f"{part} score"], kinds[f"{part} line"], f"Learnt {part} score"),
            f"({letter}) The {part}'s score at t = 0.1, and the line that was learnt for it.",
        )
    converted, own = (
        dict(list(kinds[k].groupby("model"))) for k in ("converted", "self-converted")
    )
    for letter, model in zip("de", MODELS, strict=True):
        clouds = {
            "2 to 2": (own[model], plots.GREY),
            "1 to 2": (converted[model], plots.COLOURS[model]),
        }
        yield save(
            f"1{letter}-{model}",
            plots.clouds(clouds, f"{model.capitalize()} conversion"),
            f"({letter}) Speaker 1 converted to speaker 2, over speaker 2 converted to themselves.",
        )
    yield save(
        "1f-content",
        plots.contents(kinds["source"].x, {m: converted[m].x for m in MODELS}, "Content"),
        "(f) The content before and after conversion.",
    )

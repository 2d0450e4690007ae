"""The figures of "Can Diffusion Models Disentangle?" (arXiv:2504.00220), from its appendix."""

import pandas as pd

from voicevote.evaluation.voting import METHODS

NOTE = (
    "quoted: from the appendix of arXiv:2504.00220, and not computed here. "
    "Its single best is an oracle too."
)
DOUBT = (
    "The quoted figures for diffvc on IEMOCAP lie far above any other that we know of, "
    "and have not been reproduced."
)
METRIC = {"iemocap": "accuracy", "adress": "macro_f1", "als-tdi": "macro_f1"}
# The folds that are tested on, and the number of labels.
DESIGN = {
    "iemocap": ({f"Session{number}" for number in range(1, 6)}, 4),
    "adress": ({"test"}, 2),
    "als-tdi": ({"test"}, 5),
}
# In per cent: single mean, single best, hard vote, soft vote.
FIGURES = {
    "iemocap": {
        "none": (71.5,) * 4,
        "pitch": (55.1, 60.6, 61.1, 61.1),
        "knnvc": (69.3, 70.4, 71.4, 71.5),
        "triaan": (64.1, 65.1, 66.8, 67.2),
        "diffvc": (87.0, 94.3, 96.5, 97.2),
    },
    "adress": {
        "none": (70.6,) * 4,
        "pitch": (71.4, 77.1, 77.1, 68.7),
        "knnvc": (71.4, 79.1, 79.1, 83.3),
        "triaan": (72.4, 75.0, 77.0, 83.3),
        "diffvc": (65.4, 69.4, 66.7, 70.4),
    },
    "als-tdi": {
        "none": (54.9,) * 4,
        "pitch": (55.8, 60.3, 57.6, 61.5),
        "knnvc": (55.8, 61.7, 64.8, 49.9),
        "triaan": (55.7, 60.7, 61.7, 53.3),
        "diffvc": (47.0, 51.2, 50.3, 49.2),
    },
}


def differs(corpus: str, folds: set[str], labels: int) -> bool:
    return corpus in DESIGN and DESIGN[corpus] != (folds, labels)


def figures(corpus: str) -> pd.DataFrame:
    """Fractions by converter and method; none for a corpus that the paper did not use."""
    table = pd.DataFrame.from_dict(FIGURES.get(corpus, {}), "index", float, METHODS[:4])
    return (table / 100).round(3).rename_axis("converter").assign(metric=METRIC.get(corpus))

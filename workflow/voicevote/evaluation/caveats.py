"""What a reader must know about the labels to read the scores rightly."""

from collections.abc import Iterator

from voicevote.evaluation.trial import Trial

MOSTLY = 0.8
MOST_NAMED = 5


def notes(recordings: Trial) -> Iterator[str]:
    labels = recordings.labels
    if len(labels.names) > 2 and not labels.values and all(map(str.isdigit, labels.names)):
        yield "If the labels are a scale, `labels: {order: numeric}` adds MAE and weighted kappa."
    tested = set(recordings.truth)
    if absent := [name for k, name in enumerate(labels.names) if k not in tested]:
        yield (
            f"No test recording is labelled {' or '.join(map(repr, absent))}. As in scikit-learn, "
            "each such label that is predicted counts as 0 in macro F1 and macro precision; "
            "UAR leaves them out."
        )
    speakers = recordings.cases.groupby("speaker").truth.agg(["nunique", "size"])
    repeated = speakers[speakers["size"] > 1]
    varied = repeated.index[repeated["nunique"] > 1]
    if 0 < len(varied) <= (1 - MOSTLY) * len(repeated):
        yield (
            f"Scores are per recording and not per person, only because {len(varied)} of "
            f"{len(speakers)} speakers have several labels, such as "
            f"{', '.join(varied[:MOST_NAMED])}."
        )

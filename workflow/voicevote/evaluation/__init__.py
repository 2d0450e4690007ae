"""From each voice's probabilities to votes, scores and intervals."""

TABLES = [
    *("summary", "folds", "classes", "speakers", "groups", "confounds"),
    *("ensemble", "targets", "distortion"),
]

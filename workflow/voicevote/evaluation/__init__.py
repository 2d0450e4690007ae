"""From each voice's probabilities to votes, scores and intervals."""

BASELINE = "none"
# The system that each fold chooses without its test speakers stands in tables under these names.
AUTO, AUTO_ENROLLED, SELECTED = "auto", "auto-enrolled", "selected"
SELECTORS = (AUTO, AUTO_ENROLLED)
ALL_LAYERS = "all"  # in the table of probes

TABLES = [
    *("summary", "folds", "classes", "speakers", "groups", "confounds", "selection"),
    *("ensemble", "targets", "distortion"),
]

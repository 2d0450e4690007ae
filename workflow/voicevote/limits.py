"""The most that voicevote takes. Beyond these, input is refused before any work is done."""

HOURS = 4  # of one recording
RECORDINGS = 1_000_000
LABELS = 200
TABLE_MEGABYTES = 1_000

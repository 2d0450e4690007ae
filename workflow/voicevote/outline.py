"""How much an experiment will convert, as far as that shows before any audio is opened."""

from collections import Counter
from collections.abc import Iterator, Sequence

from voicevote import splits
from voicevote.converters import CONVERTERS
from voicevote.listing import Listing
from voicevote.plan import Plan


def outline(plan: Plan) -> Iterator[str]:
    if not plan.listing:
        return
    recordings, folds, _ = plan.listing
    tested, targets = splits.tested(folds.values()), plan.config["targets"]
    split = f"{len(tested)} folds" if len(tested) > 1 else "one fixed split"
    yield f"{plan.name}: {len(recordings):,} recordings, {len(folds):,} speakers, {split}"
    for converter in plan.converters:
        if converter == "pitch":
            levels = targets if isinstance(targets, int) else len(targets)
            yield f"  pitch: up to {levels} levels a fold, each converted once for all folds"
        elif CONVERTERS[converter].targeted:
            yield f"  {converter}: {_conversions(plan.listing, targets)}"


def _conversions(listed: Listing, targets: int | Sequence[str]) -> str:
    """Speakers with as many recordings are ranked by their seconds, which are not known yet."""
    sizes = Counter(recording.speaker for recording in listed.recordings)
    possible: set[str] = set()
    counts, tied = [], False
    for fold in splits.tested(listed.folds.values()):
        training = [s for s, home in listed.folds.items() if home not in splits.untrained(fold)]
        if isinstance(targets, int):
            largest = sorted((sizes[speaker] for speaker in training), reverse=True)[:targets]
            candidates = {speaker for speaker in training if sizes[speaker] >= largest[-1]}
            counts.append(len(largest))
        else:
            candidates = set(targets).intersection(training)
            counts.append(len(candidates))
        possible |= candidates
        tied |= len(candidates) > counts[-1]
    total = f"{'up to ' * (tied and len(counts) > 1)}{min(len(possible), sum(counts))}"
    shared = f", shared by {len(counts)} folds of {max(counts)} targets" * (len(counts) > 1)
    return f"{total} conversions of the corpus, one for each target voice{shared}"

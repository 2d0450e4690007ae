"""`precision: auto` is settled by the first job that needs it, for all later ones.

Precision is part of a shelf's recipe. Left to each node, the shards of a stage would fill different
shelves, and a rerun on other hardware would compute everything again.
"""

import logging
from pathlib import Path

from voicevote import atomic
from voicevote.digests import digest
from voicevote.networks import hardware

log = logging.getLogger(__name__)


def settle(device: str, precision: str, section: Path, model: object) -> str:
    """The precision for this model's rows in this section of the store."""
    if precision != "auto":
        return precision
    record = section / ".auto" / digest(model)[:16]
    if not record.exists():
        _, dtype = hardware.choose(device, precision)
        # A folder cannot replace one that holds something, so of jobs that start together one wins.
        try:
            with atomic.whole(record) as draft:
                draft.mkdir()
                (draft / str(dtype).removeprefix("torch.")).touch()
        except OSError:
            if not record.exists():
                raise
    (settled,) = (file.name for file in record.glob("*float*"))
    log.info("The precision is %s, as %s records.", settled, record)
    return settled

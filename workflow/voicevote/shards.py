"""One job's part of a stage that several share."""

from collections.abc import Sequence
from typing import NamedTuple

DIGITS = 8


class Shard(NamedTuple):
    number: int = 0
    of: int = 1

    def owns(self, content: str) -> bool:
        """Whether the recording with this digest is its own.

        Digests are cut into ranges, so that a shard finds its converted speech in few of the
        store's parts, however many shards wrote them.
        """
        return bool(int(content[:DIGITS], 16) * self.of // 16**DIGITS == self.number)

    def share[Item](self, items: Sequence[Item]) -> Sequence[Item]:
        return items[
            len(items) * self.number // self.of : len(items) * (self.number + 1) // self.of
        ]


WHOLE = Shard()

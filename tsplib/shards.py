"""One of the equal parts into which a job is cut."""

from typing import NamedTuple


class Shard(NamedTuple):
    number: int  # from 0
    total: int


WHOLE = Shard(0, 1)

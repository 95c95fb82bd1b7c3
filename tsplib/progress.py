"""A line on stderr every few seconds of long work; short work stays silent."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

QUIET_SECONDS = 5.0

Advance = Callable[[float], None]
_enclosing: ContextVar[Advance | None] = ContextVar("progress", default=None)


@contextmanager
def progress(what: str, total: float, share: float = 0.0) -> Iterator[Advance]:
    """Yield a function to call with each amount of work done.

    Only the outermost block prints. One inside it counts as `share` units of the outer work.
    """
    if outer := _enclosing.get():
        advance = _scaled(outer, share / total if total else 0.0)
    else:
        advance = _printer(what, total)
    token = _enclosing.set(advance)
    try:
        yield advance
    finally:
        _enclosing.reset(token)


@contextmanager
def counting(what: str, total: int) -> Iterator[Advance]:
    """`progress` for work that counts its own steps, so the blocks inside must add nothing.

    A single step has nothing to count, and leaves the printing to those blocks.
    """
    if total <= 1:
        yield lambda _: None
    else:
        with progress(what, total) as advance, progress(what, 0):
            yield advance


def _scaled(advance: Advance, factor: float) -> Advance:
    return lambda amount: advance(amount * factor)


def _printer(what: str, total: float) -> Advance:
    started = shown = time.monotonic()
    done = 0.0
    lock = threading.Lock()

    def advance(amount: float) -> None:
        nonlocal done, shown
        with lock:
            done += amount
            now = time.monotonic()
            if now - shown >= QUIET_SECONDS:
                shown = now
                print(f"{what}: {done / total:.0%} after {now - started:.0f} s", file=sys.stderr)

    return advance

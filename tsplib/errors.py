"""The error that users are meant to read."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """A mistake in a file, a setting or an argument; the message is one line that names it."""


def listing(items: Iterable[object], most: int = 5) -> str:
    """The first few items, quoted, for a message."""
    names = [repr(str(item)) for item in items]
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def suggestion(word: object, known: Iterable[str]) -> str:
    close = get_close_matches(str(word).lower(), list(known), n=1)
    return f" (did you mean {close[0]!r}?)" if close else ""

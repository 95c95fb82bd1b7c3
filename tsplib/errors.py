"""The errors and notes that users are meant to read."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

log = logging.getLogger("tsplib")


class InputError(ValueError):
    """A mistake in a file, a setting or an argument; the message is one line that names it.

    Examples
    --------
    >>> import tsplib
    >>> try:
    ...     tsplib.KTSPClassifier().fit([[1, 2], [2, 1]], ["ill", "ill"])
    ... except tsplib.InputError as error:
    ...     print(error)
    the labels: two classes are needed, but there is only one class, 'ill'
    """


class NoCallWarning(UserWarning):
    """`predict` gave some samples no call. The message has the reasons.

    Examples
    --------
    >>> import tsplib, warnings
    >>> warnings.simplefilter("ignore", tsplib.NoCallWarning)
    """


@contextmanager
def naming(where: object) -> Iterator[None]:
    """Start the message of a mistake inside the block with where it is."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{where}: {error}") from None


def listing(items: Iterable[object], most: int = 5) -> str:
    """The first few items, quoted, for a message."""
    names = [repr(str(item)) for item in items]
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def suggestion(word: object, known: Iterable[str]) -> str:
    close = get_close_matches(str(word).lower(), list(known), n=1)
    return f" (did you mean {close[0]!r}?)" if close else ""

"""Fetching a public file, and checking that a file is the one meant."""

import shutil
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.request import urlopen

from tsplib.errors import InputError
from tsplib.files import StrPath, replacing, sha256_of


def check_sha256(found: str, expected: str, source: StrPath) -> None:
    if found != expected.lower():
        raise InputError(f"{source}: its SHA-256 is {found}, but the config expects {expected}")


def download(url: str, sha256: str, path: StrPath) -> None:
    instead = "to use a local copy, set the data set's `expression` to its path"
    with replacing(path) as scratch, scratch.open("wb") as stream:
        try:
            response = urlopen(url, timeout=30)
        except HTTPError as error:
            error.close()
            raise InputError(f"{url}: the server answered {error.code}; {instead}") from None
        except (OSError, HTTPException) as error:
            cause = getattr(error, "reason", error)
            raise InputError(f"no network: cannot reach {url} ({cause}); {instead}") from None
        with response:
            try:
                shutil.copyfileobj(response, stream)
            except (ConnectionError, TimeoutError, HTTPException) as error:
                raise InputError(f"{url}: the download broke off ({error}); run again") from None
        stream.flush()
        check_sha256(sha256_of(scratch), sha256, url)

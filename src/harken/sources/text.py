"""Bytes to text. UTF-8, UTF-16 and Windows-1252 are told apart by charset-normalizer."""

import math
from collections.abc import Iterator
from pathlib import Path

from charset_normalizer import from_bytes

from harken.errors import HarkenError

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # in order of preference
_SAMPLE_BYTES = 1 << 20


def decode(data: bytes, name: str) -> str:
    """The text in `data`, without a byte-order mark. `name` is what an error calls it."""
    return data.decode(_encoding(data, name)).removeprefix("\ufeff")


def read_text(path: Path) -> str:
    """The whole of a text file."""
    try:
        return decode(path.read_bytes(), str(path))
    except OSError as error:
        raise cannot_open(path, error) from error


def read_lines(path: Path) -> Iterator[str]:
    """The lines of a text file of any size, each line break as a line feed."""
    try:
        with path.open(encoding=_encoding(_sample(path), str(path))) as file:
            yield file.readline().removeprefix("\ufeff")
            yield from file
    except UnicodeError as error:
        raise HarkenError(f"{path} is damaged, or mixes text encodings. Save it again as UTF-8.") from error
    except OSError as error:
        raise cannot_open(path, error) from error


def cannot_open(path: Path, error: OSError) -> HarkenError:
    return HarkenError(f"{path} cannot be opened: {error.strerror}. Check the path and its permissions.")


def _encoding(data: bytes, name: str) -> str:
    # Not `.best()`: it ranks by tidiness, and so reads sound UTF-8 that is full of emoji as Windows-1252.
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if match is None or _is_binary(str(match)[:4096]):
        raise HarkenError(f"{name} is binary, or text in an unknown encoding. Save it as UTF-8 text.")
    return match.encoding


def _is_binary(start: str) -> bool:
    return start.count("\0") > len(start) / 100  # a stray one is padding left by a database


def _sample(path: Path) -> bytes:
    """The first block that is not plain ASCII, ending on a whole character, so that a large file is never held."""
    with path.open("rb") as file:
        block = file.read(_SAMPLE_BYTES)
        while block.isascii() and (following := file.read(_SAMPLE_BYTES)):
            block = following
        sample = bytearray(block)
        while not sample[-2:].isascii() and (following := file.read(2)):
            sample += following
        return bytes(sample)

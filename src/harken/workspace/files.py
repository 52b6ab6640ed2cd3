"""Write a file whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from harken.errors import HarkenError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a temporary path, which takes the place of `path` if the block succeeds."""
    if path.is_dir() or not path.parent.is_dir():
        cause = "it is a folder" if path.is_dir() else f"there is no folder {path.parent}"
        raise HarkenError(f"Cannot write {path}: {cause}. Name a file in a folder that exists.")
    temporary = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        yield temporary
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)

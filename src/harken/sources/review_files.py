"""The files that a list of paths stands for."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from harken.errors import HarkenError
from harken.sources.tables import TABLE_SUFFIXES
from harken.sources.text import cannot_open

_WORKSPACE_MARK = "harken-workspace.json"


def find_review_files(paths: Iterable[Path | str]) -> list[Path]:
    """Each file once, in the order given, with each folder replaced by the tables in and under it, sorted."""
    files: dict[Path, Path] = {}
    for path in map(Path, paths):
        if not path.exists():
            raise HarkenError(f"{path} does not exist. Check the path.")
        for file in _tables_in(path) if path.is_dir() else [path]:
            files.setdefault(file.resolve(), file)
    return list(files.values())


def _tables_in(folder: Path) -> list[Path]:
    if (folder / _WORKSPACE_MARK).exists():
        raise HarkenError(f"{folder} is a Harken workspace, not a folder of reviews. Name a workspace with -w.")
    tables = sorted(file for file in _visible_files(folder) if file.suffix.lower() in TABLE_SUFFIXES)
    if not tables:
        raise HarkenError(
            f"{folder} has no review files ({', '.join(TABLE_SUFFIXES)}). "
            "Save spreadsheets as CSV and unpack archives, or name a file directly."
        )
    return tables


def _visible_files(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise cannot_open(Path(error.filename), error) from error

    for parent, folders, files in os.walk(folder, onerror=refuse):
        if _WORKSPACE_MARK in files:
            folders.clear()
            continue
        folders[:] = [name for name in folders if not name.startswith(".")]
        yield from (Path(parent, name) for name in files if not name.startswith((".", "~$")))

"""The tables that users can ask for by name."""

from collections.abc import Callable

import pyarrow as pa

from harken.errors import HarkenError
from harken.workspace.database import Database

_BATCH_ROWS = 50_000


def _view(name: str) -> Callable[[Database], pa.RecordBatchReader]:
    return lambda database: database.sql(f"FROM {name}").to_arrow_reader(_BATCH_ROWS)


TABLES: dict[str, Callable[[Database], pa.RecordBatchReader]] = {
    "reviews": _view("reviews"),
    "issues": _view("issues"),
    "themes": _view("themes"),
    "inputs": _view("inputs"),
    "edits": _view("edits"),
}


def open_table(database: Database, name: str) -> pa.RecordBatchReader:
    if name not in TABLES:
        raise HarkenError(f'There is no table "{name}". Choose from: {", ".join(TABLES)}.')
    return TABLES[name](database)

"""A table from a file or a data frame, as a stream of Arrow batches with the wanted fields."""

import os
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path

import pyarrow as pa

from harken.errors import HarkenError
from harken.sources.batches import BATCH_ROWS, Format, Problems
from harken.sources.columns import Field, Wanted
from harken.sources.dates import DateOrder, find_order, parse_dates
from harken.sources.delimited import Delimited
from harken.sources.frames import FRAME_NAME, Frame, InMemory
from harken.sources.jsonl import JsonRecords
from harken.sources.parquet import Parquet
from harken.sources.text import cannot_open, read_lines

__all__ = ["TABLE_SUFFIXES", "Field", "Frame", "Table"]

TABLE_SUFFIXES = (".csv", ".tsv", ".jsonl", ".ndjson", ".json", ".parquet")
_FIRST_LOOK_ROWS = 1000
_REFUSED = {
    (".xlsx", ".xlsm", ".xls", ".ods", ".numbers"): "is a spreadsheet, which Harken does not read. Save it as CSV",
    (".zip", ".gz", ".tgz", ".bz2", ".xz", ".zst", ".tar", ".7z", ".rar"): "is an archive. Unpack it first",
    (".pdf", ".docx", ".doc", ".html", ".htm", ".xml"): "is not a table. Give a CSV, JSON Lines or Parquet file",
}


class NoRowsError(HarkenError):
    """A table with only a header, which is ordinary in a folder of monthly exports."""


class Table:
    """Opening checks the source and finds its columns; whatever is wrong with either raises `HarkenError`.

    `named` maps a field to the column that the user chose for it. `columns` maps each field that was found to its
    column. `problems` describes the latest pass of `batches`.
    """

    def __init__(
        self,
        source: Path | Frame,
        fields: Sequence[Field],
        named: Mapping[str, str] | None = None,
        date_order: DateOrder | None = None,
    ) -> None:
        if date_order not in (None, "dmy", "mdy"):
            raise HarkenError(f'"{date_order}" is not a date order. Pass --date-order dmy or --date-order mdy.')
        wanted = Wanted(fields, named or {})
        self._format: Format
        if isinstance(source, str | os.PathLike):
            self.name, self._format = str(source), _open(Path(source), wanted)
        else:
            self.name, self._format = FRAME_NAME, InMemory(source)
        self.unit = self._format.unit
        self.problems = Problems()
        self._fields = [field.name for field in fields]
        self._date_order = date_order
        if not self._format.header:
            raise HarkenError(f"{self.name} is empty. Check the export that made it.")
        self._positions = wanted.require(self._format.header, self.name)
        self.columns = {field: self._format.header[position] for field, position in self._positions.items()}
        self._take_first_look()

    def batches(self, size: int = BATCH_ROWS) -> Iterator[pa.RecordBatch]:
        """Batches of `row` (from 0, counting malformed rows), `line` (from 1, for messages) and every field.

        Cells are text as written, and null for a field with no column. Only a column stored as timestamps keeps its
        type. Pass a batch to `dates` to read its `date` field.
        """
        self.problems = Problems()
        for batch in self._format.batches(self._positions, size, self.problems):
            absent = pa.nulls(batch.num_rows, pa.string())
            cells = {field: batch[field] if field in self._positions else absent for field in self._fields}
            yield pa.record_batch({"row": batch["row"], "line": batch["line"], **cells})

    def dates(self, batch: pa.RecordBatch) -> pa.Array:
        """The batch's `date` field as UTC timestamps, null where a value is not a date."""
        return parse_dates(batch["date"], lambda: self._order)

    @cached_property
    def _order(self) -> DateOrder:
        if self._date_order:
            return self._date_order
        batches = self._format.batches({"date": self._positions["date"]}, BATCH_ROWS, Problems())
        return find_order(batches, self.name, self.unit)

    def _take_first_look(self) -> None:
        """Raise now what would otherwise come up after the caller has begun to write."""
        batch = next(self.batches(_FIRST_LOOK_ROWS), None)
        if batch is None and self.problems.malformed:
            raise HarkenError(f"No row of {self.name} can be read. {self.problems.notes[0]} Mend or export it again.")
        if batch is None:
            raise NoRowsError(f"{self.name} has a header but no rows. Check the export that made it.")
        if "date" in self.columns:
            self.dates(batch)


def _open(path: Path, wanted: Wanted) -> Format:
    """The content decides the format, because files are often misnamed."""
    _check_path(path)
    try:
        with path.open("rb") as file:
            magic = file.read(4)
    except OSError as error:
        raise cannot_open(path, error) from error
    if magic == b"PAR1":
        return Parquet(path)
    if magic.startswith((b"PK\x03\x04", b"\x1f\x8b", b"\xd0\xcf\x11\xe0")):
        raise HarkenError(f"{path} is a binary spreadsheet or archive, despite its name. Save it as CSV, or unpack it.")
    first = next(filter(None, map(str.strip, read_lines(path))), None)
    if first is None:
        raise HarkenError(f"{path} is empty. Check the export that made it.")
    if path.suffix.lower() in (".json", ".jsonl", ".ndjson") or first.startswith(('{"', "[{")) or first in ("{", "["):
        return JsonRecords(path, wanted)
    return Delimited(path, wanted)


def _check_path(path: Path) -> None:
    if path.is_dir():
        raise HarkenError(f"{path} is a folder. Name a file in it.")
    if not path.exists():
        raise HarkenError(f"{path} does not exist. Check the path.")
    if not path.is_file():
        raise HarkenError(f"{path} is a pipe or a device, which can be read only once. Save it to a file first.")
    for suffixes, refusal in _REFUSED.items():
        if path.suffix.lower() in suffixes:
            raise HarkenError(f"{path} {refusal}.")

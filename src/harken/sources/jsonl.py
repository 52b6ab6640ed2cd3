"""JSON Lines, and JSON files that are one list of flat objects."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import pyarrow as pa

from harken.errors import HarkenError
from harken.sources.batches import Problems, Row, from_rows
from harken.sources.columns import Wanted
from harken.sources.text import read_lines, read_text

# Numbers stay as they were written, so that version 4.10 is not 4.1.
_parse = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=lambda _: None, strict=False).decode
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")  # left behind when an exporter cuts a text in the middle of an emoji


class JsonRecords:
    def __init__(self, path: Path, wanted: Wanted) -> None:
        self._path = path
        first = next(filter(None, map(str.strip, read_lines(path))))
        self._list = self._read_list() if first.startswith("[") else None
        self.unit = "line" if self._list is None else "row"
        if self._list is None and first.endswith(("{", "[")):  # one object, spread over many lines
            raise self._nested()
        # Exporters leave out keys that have no value, so only the whole file tells which there are.
        keys: dict[str, Any] = {}  # each with its earliest value
        for _, record in self._records():
            if isinstance(record, dict) and not record.keys() <= keys.keys():
                keys |= {key: value for key, value in record.items() if key not in keys}
        self.header = list(keys)
        if not keys and self._list != []:
            raise HarkenError(f'{path} has no JSON objects with keys. Write one a line, such as {{"text": "..."}}.')
        flat = [key for key, value in keys.items() if not _holds_records(value)]
        if flat != self.header and not wanted.has_required(wanted.find(flat)):
            raise self._nested()

    def batches(self, positions: Mapping[str, int], size: int, problems: Problems) -> Iterator[pa.RecordBatch]:
        keys = [self.header[position] for position in positions.values()]
        return from_rows(self._rows(keys, problems), list(positions), size)

    def _rows(self, keys: list[str], problems: Problems) -> Iterator[Row]:
        for row, (line, record) in enumerate(self._records()):
            try:
                cells = _cells(record, keys)
            except ValueError as error:
                problems.skip(f"{self.unit.title()} {line}", str(error))
            else:
                yield row, line, sum(map(len, filter(None, cells))), cells

    def _records(self) -> Iterator[tuple[int, Any]]:
        if self._list is not None:
            yield from enumerate(self._list, 1)
            return
        for number, line in enumerate(read_lines(self._path), 1):
            if line.strip():
                yield number, _parsed(line)

    def _read_list(self) -> list[Any]:
        try:
            return _parse(read_text(self._path))
        except json.JSONDecodeError as error:
            raise HarkenError(
                f"{self._path} is not valid JSON at line {error.lineno}: {error.msg}. Mend it, or export it again."
            ) from error

    def _nested(self) -> HarkenError:
        return HarkenError(
            f"{self._path} is nested JSON, as a store's API returns it, which Harken does not read. "
            "Convert it to CSV, or to JSON Lines with one flat object a line."
        )


def _parsed(line: str) -> Any:
    try:
        return _parse(line.rstrip().removesuffix(","))  # lines cut from a JSON list keep their comma
    except json.JSONDecodeError as error:
        return error


def _holds_records(value: Any) -> bool:
    return isinstance(value, dict) or (isinstance(value, list) and any(isinstance(item, dict) for item in value))


def _cells(record: Any, keys: list[str]) -> list[str | None]:
    if isinstance(record, json.JSONDecodeError):
        raise ValueError(f"it is not valid JSON at character {record.pos + 1}")
    if not isinstance(record, dict):
        raise ValueError("it is not a JSON object")
    cells: list[str | None] = []
    for key in keys:
        value = record.get(key)
        if isinstance(value, dict | list):
            raise ValueError(f'its "{key}" is a list or an object, not a plain value')
        if isinstance(value, bool):
            value = str(value).lower()
        cells.append(value if value is None or value.isascii() else _HALF_CHARACTER.sub("\ufffd", value))
    return cells

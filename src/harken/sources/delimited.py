"""CSV and its relatives, read so that one bad row costs only itself."""

import csv
import re
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import pyarrow as pa

from harken.errors import HarkenError
from harken.sources.batches import Problems, Row, from_rows
from harken.sources.columns import Wanted
from harken.sources.layout import LINES_TO_SEARCH, find_layout
from harken.sources.text import read_lines

_LONGEST_CELL = 16 << 20  # characters; also how far an unclosed quote is followed
_QUOTED = re.compile(r'\s*"((?:[^"]|"")*)"\s*')


class Delimited:
    unit = "line"

    def __init__(self, path: Path, wanted: Wanted) -> None:
        self._path = path
        with _long_cells():
            layout = find_layout([line[:100_000] for line in islice(read_lines(path), LINES_TO_SEARCH)], wanted)
        if layout is None:
            raise HarkenError(f"{path} has no header row in its first {LINES_TO_SEARCH} lines. Put one at the top.")
        self._delimiter, self._header_end, self.header = layout.delimiter, layout.header_end, layout.header
        # Spreadsheets pad a header with unnamed columns, which rows need not have.
        self._width = max(at for at, name in enumerate(self.header, 1) if name)

    def batches(self, positions: Mapping[str, int], size: int, problems: Problems) -> Iterator[pa.RecordBatch]:
        batches = from_rows(self._rows(list(positions.values()), problems), list(positions), size)
        while True:
            with _long_cells():
                batch = next(batches, None)
            if batch is None:
                return
            yield batch

    def _rows(self, positions: list[int], problems: Problems) -> Iterator[Row]:
        lines = _Lines(islice(read_lines(self._path), self._header_end, None))
        row, line, width = 0, self._header_end + 1, self._width
        for cells in self._parsed(lines):
            taken = lines.taken
            # A table of one column writes an empty cell as a pair of quotes, which is not a blank line.
            if cells is None or "".join(cells).strip() or (width == 1 and '"' in taken[0]):
                if cells is None or len(cells) != width or len(taken) > 1:
                    cells = self._checked(cells, lines, line, problems)
                if cells is None:
                    row += 1
                elif cells[-1] != self.header[len(cells) - 1] or not self._repeats_header(cells):
                    yield row, line, sum(map(len, taken)), tuple(map(cells.__getitem__, positions))
                    row += 1
            line += len(taken)
            taken.clear()

    def _parsed(self, lines: "_Lines") -> Iterator[list[str] | None]:
        """Each record's cells, or None where its quotes do not pair up."""
        while True:
            try:
                yield from csv.reader(lines, delimiter=self._delimiter, skipinitialspace=True, strict=True)
            except csv.Error:
                yield None
            else:
                return

    def _checked(self, cells: list[str] | None, lines: "_Lines", line: int, problems: Problems) -> list[str] | None:
        """The cells of a record that is out of the ordinary, or None if it has to be skipped."""
        taken = lines.taken
        if cells is not None and self._fits(cells):
            if self._width > 2 and len(taken) > 1 and all(self._fits(self._literal(text)) for text in taken):
                problems.doubt(
                    f"Lines {line} to {line + len(taken) - 1} were read as one row, as their quotes say, "
                    "but each looks like a row. Check for a stray quote."
                )
            return cells[: self._width]
        if cells is not None and not any(self._fits(self._literal(text)) for text in taken):
            fields = f"{len(cells)} field{'s' * (len(cells) != 1)}"
            problems.skip(f"Line {line}", f"it has {fields} where the header has {self._width}")
            return None
        lines.give_back_all_but_first()
        if self._fits(cells := self._literal(taken[0])) and (self._delimiter == "\t" or _quotes_in_one_cell(cells)):
            if self._delimiter != "\t":  # tab-separated files often do no quoting at all
                problems.doubt(f"Line {line} has a stray quote, which was kept as part of the text.")
            return cells[: self._width]
        problems.skip(f"Line {line}", "it has a quote that is never closed, or one inside a field that is not doubled")
        return None

    def _fits(self, cells: list[str]) -> bool:
        return len(cells) >= self._width and not "".join(cells[max(self._width, len(self.header)) :]).strip()

    def _literal(self, text: str) -> list[str]:
        """One line split at every separator, with quotes that do not enclose a whole cell left as text."""
        cells = text.removesuffix("\n").split(self._delimiter)
        return [quoted[1].replace('""', '"') if (quoted := _QUOTED.fullmatch(cell)) else cell for cell in cells]

    def _repeats_header(self, cells: list[str]) -> bool:
        """Exports that were joined end to end repeat their header."""
        return self._width > 1 and [cell.strip("\ufeff ") for cell in cells] == self.header[: self._width]


class _Lines:
    """Lines for the CSV parser. Those of the current record are kept, so that a stray quote can give them back."""

    def __init__(self, lines: Iterator[str]) -> None:
        self.taken: list[str] = []
        self._lines = lines
        self._returned: deque[str] = deque()

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        line = self._returned.popleft() if self._returned else next(self._lines)
        self.taken.append(line)
        return line

    def give_back_all_but_first(self) -> None:
        self._returned.extendleft(reversed(self.taken[1:]))
        del self.taken[1:]


def _quotes_in_one_cell(cells: list[str]) -> bool:
    """Quotes in two cells may enclose a separator, which would put the cells out of step."""
    return sum('"' in cell for cell in cells) <= 1


@contextmanager
def _long_cells() -> Iterator[None]:
    """The csv module's limit is too low for a policy, and is shared by the whole process, so it is put back."""
    before = csv.field_size_limit(_LONGEST_CELL)
    try:
        yield
    finally:
        csv.field_size_limit(before)

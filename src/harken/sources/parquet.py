"""Parquet files."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from harken.errors import HarkenError
from harken.sources.batches import Problems, from_arrow, rows_that_fit


class Parquet:
    unit = "row"

    def __init__(self, path: Path) -> None:
        self._path = path
        with self._opened() as file:
            self.header: list[str] = file.schema_arrow.names

    def batches(self, positions: Mapping[str, int], size: int, problems: Problems) -> Iterator[pa.RecordBatch]:
        columns = {field: self.header[position] for field, position in positions.items()}
        with self._opened() as file:
            total_bytes = sum(file.metadata.row_group(at).total_byte_size for at in range(file.num_row_groups))
            size = rows_that_fit(size, file.metadata.num_rows, total_bytes)
            batches = file.iter_batches(size, columns=sorted(set(columns.values())))
            yield from from_arrow(batches, columns, str(self._path))

    @contextmanager
    def _opened(self) -> Iterator[pq.ParquetFile]:
        try:
            # Without a buffer, Arrow loads a whole row group, which may be the whole file.
            with pq.ParquetFile(self._path, buffer_size=1 << 20, pre_buffer=False) as file:
                yield file
        except (pa.ArrowException, OSError) as error:
            raise HarkenError(
                f"{self._path} is not a whole Parquet file: it is damaged or cut short. Export or copy it again."
            ) from error

"""Store a file or data frame of reviews in a workspace, giving each review an identity."""

import hashlib
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

import pyarrow.parquet as pq

from harken.engines.stage import Progress
from harken.sources.reviews import REVIEW_SCHEMA, ReadOptions, ReviewReader, find_review_files
from harken.sources.tables import Frame, NoRowsError
from harken.workspace.database import attach, blank_database
from harken.workspace.manifest import Input
from harken.workspace.store import Store

SHARD_ROWS = 100_000

# A review with no id of its own is known by its content and by which occurrence of that content it is.
_IDENTIFIED = """
WITH hashed AS (
    SELECT *, CASE WHEN review_id IS NULL THEN left(sha256(
        concat(app, chr(31), epoch_us(date), chr(31), rating, chr(31), version, chr(31), country, chr(31), text)
    ), 16) END AS content
    FROM spooled
),
repeats AS (
    SELECT row, row_number() OVER (PARTITION BY content ORDER BY row) AS occurrence
    FROM hashed WHERE content IS NOT NULL QUALIFY occurrence > 1
)
SELECT
    getvariable('input_key') AS input, row, coalesce(review_id, content || '-' || coalesce(occurrence, 1)) AS review_id,
    app, category, country, date, rating, version, url, text, ('0x' || left(sha256(text), 16))::UBIGINT AS text_id
FROM hashed LEFT JOIN repeats USING (row)
ORDER BY row
"""


def ingest_reviews(store: Store, source: Path | Frame, options: ReadOptions, progress: Progress) -> list[Input]:
    """Add a file, a folder or a data frame. Gives the inputs that the workspace did not have."""
    tables: Sequence[Path | Frame] = find_review_files([source]) if isinstance(source, Path) else [source]
    added, without_rows = [], 0
    for table in tables:
        try:
            added.append(_ingest(store, table, options, progress))
        except NoRowsError:
            without_rows += 1  # a month with no reviews
            if without_rows == len(tables):
                raise
    return [entry for entry in added if entry]


def _ingest(store: Store, source: Path | Frame, options: ReadOptions, progress: Progress) -> Input | None:
    reader = ReviewReader(source, options)
    spool = store.scratch / "reviews.parquet"
    if isinstance(source, Path):
        name, sha256 = str(source), _sha256(source)
    else:
        _spool(reader, spool, progress)
        sha256 = _sha256(spool)
        name = f"data frame {sha256[:8]}"
    key = hashlib.sha256(repr((sha256, sorted(reader.columns.items()), options.app, options.date_order)).encode())
    entry = Input(key.hexdigest()[:12], "reviews", name, sha256, datetime.now(UTC).isoformat(), shards={})
    # Adding its folder, with no options, must not undo the options that a file was given.
    is_known = any(old.sha256 == sha256 and old.kind == "reviews" for old in store.manifest.inputs)
    if store.has_input(entry.key) or (is_known and options == ReadOptions()):
        return None
    if isinstance(source, Path):
        _spool(reader, spool, progress)
    with blank_database() as database:
        attach(database, "spooled", [spool], REVIEW_SCHEMA)
        database.execute("SET VARIABLE input_key = ?", [entry.key])
        batches = database.sql(_IDENTIFIED).to_arrow_reader(SHARD_ROWS)
        entry.shards["records"] = [store.write_shard("records", batch) for batch in batches]
    tally = reader.tally
    entry.rows, entry.empty, entry.malformed, entry.notes = tally.rows, tally.empty, tally.malformed, tally.notes
    entry.columns = dict(reader.columns)
    store.add_input(entry)
    return entry


def _spool(reader: ReviewReader, path: Path, progress: Progress) -> None:
    done = 0
    with pq.ParquetWriter(path, REVIEW_SCHEMA) as writer:
        for batch in reader.batches():
            writer.write_batch(batch)
            done += batch.num_rows
            progress("Reading reviews", done, None)
    progress("Reading reviews", done, done)


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()

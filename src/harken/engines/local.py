"""Run a stage on this machine, a batch at a time. The models themselves use every core."""

from collections.abc import Iterable, Iterator

import pyarrow as pa

from harken.engines.stage import Progress, Stage


def run_stage(
    stage: Stage, batches: Iterable[pa.RecordBatch], total: int, progress: Progress
) -> Iterator[pa.RecordBatch]:
    done = 0
    for batch in batches:
        progress(stage.label, done, total)
        yield stage.apply(batch)
        done += batch.num_rows
        progress(stage.label, done, total)

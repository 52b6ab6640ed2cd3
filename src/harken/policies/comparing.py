"""Stage: the sentences that changed between two versions. It keeps their positions, and none of their text."""

import pyarrow as pa

from harken.engines.stage import Stage
from harken.policies.versions import compare
from harken.workspace.schemas import STORED

_REVISION = "1"  # raise it when a change to `compare` changes its results
_BATCH_ROWS = 100


def comparing_stage() -> Stage:
    return Stage("comparisons", "Comparing versions", _REVISION, _BATCH_ROWS, _compare_pairs)


def _compare_pairs(batch: pa.RecordBatch) -> pa.RecordBatch:
    """From `old_id`, `new_id`, the lists of sentences `old` and `new`, and `headings`, to the `comparisons` table."""
    changes = [
        [
            {"change": kind, "old_position": _position(pair["old"], old), "new_position": _position(pair["new"], new)}
            for kind, old, new in compare(pair["old"], pair["new"], pair["headings"])
        ]
        for pair in batch.to_pylist()
    ]
    columns = {"old_id": batch["old_id"], "new_id": batch["new_id"], "changes": changes}
    return pa.RecordBatch.from_pydict(columns, STORED["comparisons"])


def _position(sentences: list[str], sentence: str | None) -> int | None:
    return None if sentence is None else sentences.index(sentence) + 1

"""Run a stage on only what it has not seen, keeping each batch as it finishes."""

import shutil

from harken.engines.local import run_stage
from harken.engines.stage import Progress, Stage
from harken.workspace.database import connect
from harken.workspace.store import Store


def bring_up_to_date(store: Store, stage: Stage, unseen: str, progress: Progress) -> None:
    """`unseen` is a query for the stage's input rows that `stage.table` does not answer yet.

    Shards are found in the folder and not the manifest, so those of a run that was killed are used too.
    """
    folder = f"cache/{stage.table}/{stage.version}"
    in_use = {(store.root / shard).parent for shard in store.manifest.computed.get(stage.table, [])}
    for other in set(store.root.glob(f"cache/{stage.table}/[!.]*/")) - in_use - {store.root / folder}:
        shutil.rmtree(other)
    shards = [f"{folder}/{path.name}" for path in sorted((store.root / folder).glob("[!.]*.parquet"))]
    store.manifest.computed[stage.table] = shards
    with connect(store) as database:
        database.execute(f"CREATE TEMP TABLE unseen AS {unseen}")
        (total,) = database.execute("SELECT count(*) FROM unseen").fetchall()[0]
        batches = database.sql("FROM unseen").to_arrow_reader(stage.batch_rows)
        for result in run_stage(stage, batches, total, progress):
            shards.append(store.write_shard(stage.table, result, folder))
    shards.sort()

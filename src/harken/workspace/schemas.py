"""The Parquet tables that a workspace stores. Changing one is a change of format; see docs/workspace.md."""

import pyarrow as pa

TIME = pa.timestamp("us", "UTC")
TEXT = pa.string()

STORED = {
    # Every review with text, as read. `input` and `row` say where from.
    "records": pa.schema(
        {
            "input": TEXT,
            "row": pa.int64(),
            "review_id": TEXT,
            "app": TEXT,
            "category": TEXT,
            "country": TEXT,
            "date": TIME,
            "rating": pa.int8(),
            "version": TEXT,
            "url": TEXT,
            "text": TEXT,
            "text_id": pa.uint64(),
        }
    ),
    # Records that a newer one with the same id replaces.
    "superseded": pa.schema({"input": TEXT, "row": pa.int64()}),
    # What the screen and the encoder made of each distinct text. `passage_*` is null where only the screen read it.
    "scores": pa.schema(
        {
            "text_id": pa.uint64(),
            "language": TEXT,
            "privacy_score": pa.float64(),
            "emotion": TEXT,
            "quality": pa.float64(),
            "passage_start": pa.int32(),
            "passage_end": pa.int32(),
        }
    ),
    # What the generator wrote for each distinct text that is about privacy.
    "generated": pa.schema(
        {"text_id": pa.uint64(), "issues": pa.list_(pa.struct({"wording": TEXT, "stance": TEXT, "concept": TEXT}))}
    ),
    # The issue and theme of each generated wording. `side` is "praise", or "concern" for complaints and requests.
    "wordings": pa.schema({"wording": TEXT, "side": TEXT, "issue": TEXT, "concept": TEXT, "theme_id": TEXT}),
    # Every theme since the last regrouping, emptied ones too, so that its id and edits can come back.
    "leaders": pa.schema(
        {
            "theme_id": TEXT,
            "leader": TEXT,
            "side": TEXT,
            "concept": TEXT,
            "title": TEXT,
            "titled_from": pa.list_(TEXT),
            "first_seen": TIME,
        }
    ),
}

"""A workspace of every released format opens whole. All that is in them is invented."""

import json
import shutil
from pathlib import Path

import pyarrow as pa
import pytest

import harken
from harken.study.labels import history
from harken.study.store import open_study

FORMATS = sorted(path for path in (Path(__file__).parent / "formats").iterdir() if path.is_dir())


@pytest.mark.parametrize("stored", FORMATS, ids=lambda path: path.name)
def test_a_released_format_opens_and_grows(stored, tmp_path):
    workspace = harken.Workspace(shutil.copytree(stored, tmp_path / "copy"))
    expected = json.loads(stored.with_suffix(".json").read_text(encoding="utf-8"))
    for table, rows in expected.items():
        assert workspace.table(table).select(list(rows[0])).to_pylist() == rows
    # Its vectors are an earlier model's, and the query's is today's.
    for query, word in {"where you are": "location", "closing an account": "delete", "selling": "sell"}.items():
        assert word in workspace.search(query, by="meaning")["sentence"][0].as_py()
    assert workspace.write_report().is_file()
    workspace.add_reviews(pa.table({"text": ["Someone hacked my account"]}))
    assert "Sale of Data" in workspace.table("themes")["theme"].to_pylist()


def test_stored_labels_keep_their_answer_and_annotator(tmp_path):
    root = shutil.copytree(FORMATS[0].with_name("1-studies"), tmp_path / "copy")
    assert [(label.answer, label.who) for label in history(open_study(root, "place"))] == [(True, "tester")]

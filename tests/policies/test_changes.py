from harken import operations

KEPT = "N11 | We use cookies to remember you."


def test_changed_sentences_and_answers(workspace, write, rows, tmp_path):
    write("Moth/2024-01-01.md", KEPT, "SELL! | We do not sell your personal data.", "LAW | Courts may order it.")
    (tmp_path / "Moth/2025-01-01.md").write_text("404 Not Found")
    write("Moth/2026-01-01.md", KEPT, "SELL | We may sell your personal data.", "N11 | Pixels follow each click.")
    workspace.add_policies(tmp_path / "Moth")
    assert rows("sentence_changes", "change concerns old_position new_position", old_policy="Moth/2024-01-01.md") == [
        ("reworded", "SELL", 3, 3),
        ("added", "N11", None, 4),
        ("removed", "LAW", 4, None),
    ]
    assert rows("concern_changes", "concern old_status new_status before after") == [
        ("SELL", "does_not", "does", "We do not sell your personal data.", "We may sell your personal data."),
        ("LAW", "does", "silent", "Courts may order it.", None),
    ]


def test_the_same_words_read_otherwise_are_no_change(workspace, write, rows, encoder, overrule, tmp_path):
    write("Moth/2024-01-01.md", KEPT)
    write("Moth/2025-01-01.md", "## Other matters", KEPT)
    write("Moth/2026-01-01.md", KEPT, "We have moved to a larger office.")
    encoder.script["We use cookies to remember you.", "Other matters"] = {}
    workspace.add_policies(tmp_path / "Moth")
    assert rows("matrix", "status", concern="N11") == [("does",), ("silent",), ("does",)]
    assert rows("sentence_changes", "new_policy") == [("Moth/2026-01-01.md",)]
    assert rows("concern_changes", "concern") == []
    overrule("Moth/2025-01-01.md", "AI", "does")
    assert rows("concern_changes", "new_policy concern edited_by") == [("Moth/2026-01-01.md", "AI", "Tester")]


def test_an_alias_joins_two_histories(workspace, write, rows):
    workspace.add_policies(write("Moth/2024-01-01.md", KEPT), write("com.moth/2025-01-01.md", "We keep logs."))
    assert rows("concern_changes", "app") == []
    operations.alias_app(workspace.path, "Moth", ["com.moth"])
    assert rows("concern_changes", "app concern") == [("Moth", "N11")]

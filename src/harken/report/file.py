"""Write the self-contained report."""

from html import escape
from pathlib import Path

from harken.workspace.database import connect
from harken.workspace.files import replacing
from harken.workspace.store import Store


def write_report_file(store: Store, path: Path) -> None:
    with connect(store) as database, replacing(path) as temporary:
        themes = database.execute("SELECT theme, reviews FROM themes").fetchall()
        items = "".join(f"<li>{escape(theme)}: {reviews}" for theme, reviews in themes)
        temporary.write_text(f"<!doctype html><meta charset=utf-8><title>Harken</title><ol>{items}</ol>", "utf-8")

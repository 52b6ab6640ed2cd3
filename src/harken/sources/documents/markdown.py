"""Markdown, by way of HTML."""

import re
from functools import cache
from typing import TYPE_CHECKING

from harken.sources.documents.html import read_html
from harken.sources.documents.outline import Block

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_FRONT_MATTER = re.compile(r"\A---\r?\n(?:[\w-]+:.*\n)+---\r?\n")
# Converters leave bold marks that CommonMark refuses, such as "**Note:**Text".
_STRAY_BOLD = re.compile(r"\*{2,}")


def read_markdown(text: str) -> list[Block]:
    return read_html(_STRAY_BOLD.sub("", _parser().render(_FRONT_MATTER.sub("", text))))


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])

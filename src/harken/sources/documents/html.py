"""Web pages. The walk is cautious: whatever is not plainly the site's furniture is kept, even if hidden."""

import re
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from harken.sources.documents.html_tables import cell_labels
from harken.sources.documents.menus import without_menus
from harken.sources.documents.outline import Block, Cell, Line, outline
from harken.sources.documents.wrapping import rejoin

_NOT_TEXT = ["script", "style", "noscript", "template", "svg", "select", "iframe", "canvas", "title", "del", "s"]
_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6", "summary"})
_INLINE = frozenset(
    re.findall(
        r"\w+",
        "a abbr acronym b bdi bdo big cite code data dfn em font i img ins kbd label mark nobr q samp small span "
        "strong sub sup time tt u var wbr",
    )
)
_LANDMARKS = "nav, footer, [role=navigation], [role=contentinfo], [role=search]"
_DIALOGS = "dialog, [role=dialog], [role=alertdialog], [id*=onetrust], [id*=ookie], [class*=ookie]"
_BANNER_NAME = re.compile(r"onetrust-(?:banner|consent|pc)|cookiebotdialog|cookie[-_]?(?:banner|bar|popup)\b", re.I)
_SPACE = re.compile(r"\s+")


class _Context(NamedTuple):
    is_heading: bool = False
    bold: bool = False
    preformatted: bool = False
    depth: int = 0
    cell: Cell | None = None


def read_html(html: str) -> list[Block]:
    page = LexborHTMLParser(html)
    page.strip_tags(_NOT_TEXT)
    if page.body is None:
        return []
    return outline(without_menus(_Walk(page.body).lines()))


def _furniture(body: LexborNode) -> set[int]:
    """Menus, footers and cookie banners, unless one holds most of the page, as after a forgotten closing tag."""
    in_article = {node.mem_id for node in body.css(":is(main, article, section) footer")}
    suspects = [node for node in body.css(_LANDMARKS) if node.mem_id not in in_article]
    suspects += [node for node in body.css(_DIALOGS) if _is_banner(node)]
    half = len(body.text(strip=True)) / 2
    return {node.mem_id for node in suspects if len(node.text(strip=True)) < half or _is_all_links(node)}


def _is_banner(node: LexborNode) -> bool:
    attributes = node.attributes
    if node.tag == "dialog" or attributes.get("role") in ("dialog", "alertdialog"):
        return "cookie" in node.text().lower()
    is_named_so = _BANNER_NAME.search(f"{attributes.get('id')} {attributes.get('class')}")
    return is_named_so is not None and node.css_first("h1") is None


def _is_all_links(node: LexborNode) -> bool:
    return sum(len(link.text(strip=True)) for link in node.css("a[href]")) > 0.8 * len(node.text(strip=True))


class _Walk:
    """Gathers text until a block starts or ends. It keeps its own stack, as old pages nest thousands deep."""

    def __init__(self, body: LexborNode) -> None:
        self._pending: list[tuple[LexborNode | None, _Context]] = [(body, _Context())]
        self._skipped = _furniture(body)
        self._labels: dict[int, str | None] = {}
        self._runs: list[tuple[str, _Context]] = []
        self._lines: list[Line] = []

    def lines(self) -> list[Line]:
        while self._pending:
            node, context = self._pending.pop()
            if node is None:
                self._end_block()
            elif node.tag == "-text":
                text = node.text_content or ""
                self._runs.append((text if context.preformatted else _SPACE.sub(" ", text), context))
            elif node.tag == "br":
                self._runs.append((" " if context.is_heading else "\n", context))
            elif node.tag != "-comment" and node.mem_id not in self._skipped:
                self._enter(node, context)
        return self._lines

    def _enter(self, node: LexborNode, context: _Context) -> None:
        if node.tag == "table":
            self._labels.update(cell_labels(node))
        elif node.mem_id in self._labels:
            label = self._labels[node.mem_id]
            if label is None:
                return
            context = context._replace(cell=Cell(label), depth=0)
        if node.tag not in _INLINE and not self._is_inline_button(node):
            self._end_block()
            self._pending.append((None, context))
        inner = _inside(node, context)
        self._pending.extend((child, inner) for child in reversed(list(node.iter(include_text=True))))

    def _is_inline_button(self, node: LexborNode) -> bool:
        return node.tag == "button" and any(text.strip() for text, _ in self._runs[-3:])

    def _end_block(self) -> None:
        runs, self._runs = self._runs, []
        contexts = [context for text, context in runs if text.strip()]
        if not contexts:
            return
        first = contexts[0]
        bold_text = " ".join("".join(text if context.bold else " " for text, context in runs).split())
        for line in rejoin("".join(text for text, _ in runs).split("\n")):
            self._lines.append(
                Line(
                    line.text,
                    is_heading=first.is_heading,
                    bold=line.text in bold_text,
                    depth=first.depth,
                    indent=line.indent if first.preformatted else 0,
                    cell=first.cell,
                )
            )


def _inside(node: LexborNode, context: _Context) -> _Context:
    tag = node.tag
    if tag in _HEADINGS or (tag == "div" and node.attributes.get("role") == "heading"):
        return context._replace(is_heading=True)
    if tag in ("b", "strong", "dt", "button", "caption", "legend"):
        return context._replace(bold=True)
    if tag == "li":
        # Some editors put a nested list beside its item instead of inside it; lists count, so both nest.
        return context._replace(depth=max(context.depth, 1))
    if tag in ("ul", "ol"):
        return context._replace(depth=context.depth + 1)
    return context._replace(preformatted=True) if tag == "pre" else context

"""A script that takes a PDF on standard input and writes each page's lines as JSON.

PDFium is native code, so it runs apart: a crash or a hang then costs one file and not the batch.
"""

import json
import sys
from typing import Any

import pypdfium2


def _page(page: Any) -> dict[str, Any]:
    text = page.get_textpage()
    lines, start = [], 0
    for line in text.get_text_range().split("\r\n"):
        if line.strip():
            # The middle of the line, since a bullet at its start is often in another font.
            _, bottom, _, top = text.get_charbox(min(start + len(line) // 2, text.count_chars() - 1), loose=True)
            lines.append((line, bottom, top - bottom))
        start += len(line) + 2
    images = page.get_objects(filter=[pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
    return {"lines": lines, "has_image": next(images, None) is not None}


if __name__ == "__main__":
    json.dump([_page(page) for page in pypdfium2.PdfDocument(sys.stdin.buffer.read())], sys.stdout)

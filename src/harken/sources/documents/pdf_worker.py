"""A script that takes a PDF on standard input and writes each page's lines as JSON.

PDFium is native code, so it runs apart: a crash or a hang then costs one file and not the batch.
"""

import ctypes
import json
import math
import sys
from typing import Any

import pypdfium2


def _page(page: Any) -> dict[str, Any]:
    text = page.get_textpage()
    lines, start = [], 0
    for line in text.get_text_range().split("\r\n"):
        if line.strip():
            # The middle of the line, since a bullet at its start is often in another font.
            middle = len(line) - len(line[len(line.rstrip()) // 2 :].lstrip())
            lines.append((line, *_baseline_and_size(text, min(start + middle, text.count_chars() - 1))))
        start += len(line) + 2
    images = page.get_objects(filter=[pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
    return {"lines": lines, "has_image": next(images, None) is not None}


def _baseline_and_size(text: Any, index: int) -> tuple[float, float]:
    x, y, matrix = ctypes.c_double(), ctypes.c_double(), pypdfium2.raw.FS_MATRIX()
    pypdfium2.raw.FPDFText_GetCharOrigin(text, index, x, y)
    pypdfium2.raw.FPDFText_GetMatrix(text, index, matrix)
    return y.value, pypdfium2.raw.FPDFText_GetFontSize(text, index) * math.hypot(matrix.c, matrix.d)


if __name__ == "__main__":
    json.dump([_page(page) for page in pypdfium2.PdfDocument(sys.stdin.buffer.read())], sys.stdout)

import sys
import zipfile
from io import BytesIO

import pytest

from harken.errors import HarkenError
from harken.sources.documents import Block, blocks_of_file, pdf


def make_pdf(*pages):
    """Each page is a list of (height on the page, type size, text)."""
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for page in pages:
        content = "\n".join(f"BT /F {size} Tf 50 {y} Td ({text}) Tj ET" for y, size, text in page)
        content = content or "q 600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"
        font = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
        objects.append(f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]{font}/Contents {len(objects) + 2} 0 R>>")
        objects.append(f"<</Length {len(content)}>>stream\n{content}\nendstream")
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()


def test_a_pdf_paragraph_runs_over_page_furniture():
    first = [(700, 16, "Storage"), (680, 10, "We keep all the infor-"), (668, 10, "mation that you give to the")]
    second = [(700, 10, "app for a year."), (670, 10, "We never sell it.")]
    pages = [[(770, 8, "Moth Labs"), *page, (30, 8, f"Page {n} of 2")] for n, page in enumerate([first, second], 1)]
    assert blocks_of_file(make_pdf(*pages), ".pdf") == [
        Block("We keep all the information that you give to the app for a year.", "Storage"),
        Block("We never sell it.", "Storage"),
    ]


@pytest.mark.parametrize("cover", [[], [(700, 10, "Our policy follows.")]])
def test_a_scan_needs_ocr(cover):
    with pytest.raises(HarkenError, match="needs OCR"):
        blocks_of_file(make_pdf(cover, [], []), ".pdf")


def test_a_parser_that_dies_costs_one_file(monkeypatch):
    monkeypatch.setattr(pdf, "WORKER", [sys.executable, "-c", "import os; os._exit(139)"])
    with pytest.raises(HarkenError, match="damaged"):
        blocks_of_file(make_pdf([]), ".pdf")


def test_a_parser_that_hangs_is_stopped(monkeypatch):
    monkeypatch.setattr(pdf, "WORKER", [sys.executable, "-c", "import time; time.sleep(60)"])
    monkeypatch.setattr(pdf, "TIME_LIMIT_SECONDS", 0.1)
    with pytest.raises(HarkenError, match="not read within"):
        blocks_of_file(make_pdf([]), ".pdf")


def test_a_page_saved_as_pdf_is_read_as_a_page():
    assert blocks_of_file(b"<html><p>Not found.</p></html>", ".pdf") == [Block("Not found.")]


def test_docx():
    file = BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(
            "word/document.xml",
            """<document xmlns="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><body>
               <p><r><rPr><b/></rPr><t>Storage</t></r></p><p><r><t>We keep notes.</t></r></p></body></document>""",
        )
    assert blocks_of_file(file.getvalue(), ".DOCX") == [Block("We keep notes.", "Storage")]

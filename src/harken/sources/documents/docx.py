"""Word documents, by way of HTML."""

from io import BytesIO

from harken.errors import HarkenError
from harken.sources.documents.html import read_html
from harken.sources.documents.outline import Block


def read_docx(data: bytes) -> list[Block]:
    import mammoth

    try:
        converted = mammoth.convert_to_html(BytesIO(data), style_map="p.Title => h1:fresh", convert_image=lambda _: [])
    except Exception as error:  # mammoth passes on whatever its zip and XML parsers raise
        raise HarkenError("The Word file is damaged or locked with a password. Save it again as DOCX.") from error
    return read_html(converted.value)

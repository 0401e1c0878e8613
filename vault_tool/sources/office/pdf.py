"""Reads the text layer of PDF files. There is no OCR."""

import threading
from contextlib import closing

import pypdfium2 as pdfium

from vault_tool.model.errors import BadInput
from vault_tool.sources.office.converted import Converted, Writer

_LOCK = threading.Lock()  # PDFium is not thread-safe.


def read(content: bytes) -> Converted:
    writer = Writer()
    with _LOCK, closing(pdfium.PdfDocument(content)) as document:
        for number, page in enumerate(document, 1):
            writer.place = f"page {number}"
            writer.paragraph(page.get_textpage().get_text_range())
    if not writer.result().text:
        raise BadInput("it is an image-only PDF with no text in it; run OCR on it first")
    return writer.result()

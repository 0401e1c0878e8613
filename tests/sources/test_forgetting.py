"""The text of a document goes from the cache when the document does."""

from office_files import docx, paragraph
from support import put


def cached(site):
    return b"".join(path.read_bytes() for path in (site.root / ".wiki/documents").iterdir())


def test_a_deleted_document_and_a_removed_source_leave_no_text(site, tmp_path):
    put(tmp_path / "office/a.docx", docx(paragraph("Zebra terms")))
    put(tmp_path / "office/b.docx", docx(paragraph("Okapi terms")))
    site.ok("source", "add", tmp_path / "office")
    site.up("--yes")
    site.up()
    assert b"Zebra" in cached(site)
    (tmp_path / "office/a.docx").unlink()
    site.up()
    assert b"Zebra" not in cached(site) and b"Okapi" in cached(site)
    assert not [p.name for p in site.root.glob(".wiki/*.*") if b"Zebra" in p.read_bytes()]
    site.ok("source", "remove", "office")
    site.up()
    assert cached(site) == b"" and not (site.root / ".wiki/documents.json").exists()

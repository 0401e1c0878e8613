"""Builds small Word, Excel, PowerPoint and PDF files."""

import io
import zipfile

import openpyxl

SCHEMAS = "http://schemas.openxmlformats.org"
_SPACES = " ".join(
    f'xmlns:{prefix}="{SCHEMAS}/{name}"'
    for prefix, name in {
        "w": "wordprocessingml/2006/main",
        "p": "presentationml/2006/main",
        "a": "drawingml/2006/main",
        "r": "officeDocument/2006/relationships",
        "mc": "markup-compatibility/2006",
    }.items()
)


def zipped(parts):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return content.getvalue()


def element(tag, inside, attributes=""):
    return f"<{tag} {_SPACES} {attributes}>{inside}</{tag}>"


def relationships(*entries):
    listed = "".join(
        f'<Relationship Id="{id}" Type="{SCHEMAS}/{kind}" Target="{target}"'
        + (' TargetMode="External"/>' if "://" in target else "/>")
        for id, kind, target in entries
    )
    return f"<Relationships>{listed}</Relationships>"


def run(text):
    return f"<w:r><w:t>{text}</w:t></w:r>"


def paragraph(text, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{text if text.startswith('<') else run(text)}</w:p>"


def docx(*body, **parts):
    """`parts` gives the inside of others, such as `styles`. The link `r:id="web"` is ready to use."""
    related = [(name, name, f"{name}.xml") for name in parts]
    return zipped(
        {
            "word/document.xml": element("w:document", f"<w:body>{''.join(body)}</w:body>"),
            "word/_rels/document.xml.rels": relationships(
                ("web", "hyperlink", "https://example.com/tea"), *related
            ),
            **{f"word/{name}.xml": element(f"w:{name}", inside) for name, inside in parts.items()},
        }
    )


def xlsx(sheets, change=lambda book: None):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    change(book)
    book.save(content)
    return content.getvalue()


def shape(*texts, role="", top=0, marker=""):
    placeholder = f'<p:ph type="{role}"/>' if role else ""
    body = "".join(f"<a:p><a:pPr>{marker}</a:pPr><a:r><a:t>{text}</a:t></a:r></a:p>" for text in texts)
    return (
        f"<p:sp><p:nvSpPr><p:nvPr>{placeholder}</p:nvPr></p:nvSpPr>"
        f'<p:spPr><a:xfrm><a:off x="0" y="{top}"/></a:xfrm></p:spPr><p:txBody>{body}</p:txBody></p:sp>'
    )


def pptx(*slides):
    """Each slide is its shapes and its notes. The parts are named against their order."""
    names = [f"slide{len(slides) - n}.xml" for n in range(len(slides))]
    listed = "".join(f'<p:sldId id="{n}" r:id="{name}"/>' for n, name in enumerate(names))
    parts = {
        "ppt/presentation.xml": element("p:presentation", f"<p:sldIdLst>{listed}</p:sldIdLst>"),
        "ppt/_rels/presentation.xml.rels": relationships(*((name, "slide", name) for name in names)),
    }
    for name, (shapes, notes) in zip(names, slides, strict=True):
        parts[f"ppt/{name}"] = element("p:sld", f"<p:cSld><p:spTree>{shapes}</p:spTree></p:cSld>")
        parts[f"ppt/_rels/{name}.rels"] = relationships(("n", "notesSlide", f"notes-{name}"))
        parts[f"ppt/notes-{name}"] = element("p:notes", shape(notes, role="body") + shape("7", role="sldNum"))
    return zipped(parts)


def text_at(left, height, text, size=10):
    font, written = ("E", f"({text})") if text.isascii() else ("C", f"<{text.encode('utf-16-be').hex()}>")
    return f"BT /{font} {size} Tf {left} {height} Td {written} Tj ET\n"


def text_lines(*lines):
    return "".join(text_at(50, 700 - 14 * n, line) for n, line in enumerate(lines))


def pdf(*pages, trailer=""):
    """Each page is a content stream."""
    chinese = (
        "<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts[<</Type/Font"
        "/Subtype/CIDFontType0/BaseFont/STSong-Light/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)>>>>]>>"
    )
    fonts = f"<</Font<</E<</Type/Font/Subtype/Type1/BaseFont/Courier>>/C{chinese}>>>>"
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(len(pages)))
    parts = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for page in pages:
        contents = f"/Contents {len(parts) + 2} 0 R"
        parts.append(f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources{fonts}{contents}>>")
        parts.append(f"<</Length {len(page)}>>\nstream\n{page}\nendstream")
    body = "".join(f"{number} 0 obj\n{part}\nendobj\n" for number, part in enumerate(parts, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R{trailer}>>\n%%EOF\n".encode("latin-1")

"""The paragraphs of a page that are as the owner reviewed them, after others have changed."""

from vault_tool.citations.footnotes import REFERENCE, read_footnotes, with_marks
from vault_tool.citations.statements import Block, blocks_of
from vault_tool.markdown.links import find_links
from vault_tool.model.digests import digest
from vault_tool.model.splice import splice


def part_digests(text: str) -> list[tuple[Block, str]]:
    """Each block of a page, with a hash of its words, its heading and what it cites.

    The blocks' lines are those of `text`, and their offsets those of the text without stale marks.
    """
    text = with_marks(text, ())
    footnotes = read_footnotes(text)
    cited = {note.name: note.stored.id[:14] if note.stored else note.text for note in footnotes}
    parts, heading = [], ""
    for block in blocks_of(text, footnotes):
        said = REFERENCE.sub(lambda ref: cited.get(ref[1], ref[0]), text[block.start : block.end])
        said = splice(said, [(link.start, link.end, link.label) for link in find_links(said) if link.label])
        heading = said if block.kind == "heading" else heading
        parts.append((block, digest("".join(f"{heading}\0{said}".split()), length=10)))
    return parts

"""The zip of XML parts that Word, Excel and PowerPoint files share."""

import io
import posixpath
import zipfile
from collections.abc import Iterator
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import fromstring

from vault_tool.model.errors import BadInput
from vault_tool.model.messages import msg

# Parsed XML takes about ten times its size in memory. Pictures are never unpacked, and do not count.
UNPACKED_LIMIT = 100_000_000

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_TOO_LARGE = msg("it unpacks to more than {unpacked_limit} MB", unpacked_limit=UNPACKED_LIMIT // 1000000)


class Package:
    """An opened file. Elements and attributes go by local names, so strict and transitional files read alike.

    An attribute that points to a relationship is named `r:id`, `r:embed` and so on.
    """

    def __init__(self, content: bytes) -> None:
        if content.startswith(_COMPOUND_FILE):
            if "EncryptedPackage".encode("utf-16-le") in content:
                raise BadInput(msg("it is locked with a password; save a copy without one"))
            raise BadInput(
                msg("it is in an old Office format under a new name; save it again in the new format")
            )
        self._zip = zipfile.ZipFile(io.BytesIO(content))
        self._entries = {entry.filename.replace("\\", "/").lower(): entry for entry in self._zip.infolist()}
        self._unpacked = 0
        parts = (entry for name, entry in self._entries.items() if name.endswith((".xml", ".rels")))
        if sum(entry.file_size for entry in parts) > UNPACKED_LIMIT:
            raise BadInput(_TOO_LARGE)

    def read(self, part: str) -> bytes:
        entry = self._entries[part.lower()]
        self._unpacked += entry.file_size
        if self._unpacked > UNPACKED_LIMIT:
            raise BadInput(_TOO_LARGE)
        with self._zip.open(entry) as file:
            return file.read(entry.file_size)

    def xml(self, part: str) -> Element:
        root: Element = fromstring(self.read(part))
        for element in root.iter():
            element.tag = element.tag.rpartition("}")[2]
            if element.attrib:
                element.attrib = {_attribute(name): value for name, value in element.attrib.items()}
        for choices in root.iter("AlternateContent"):  # The same content, once for each version of Office.
            del choices[1:]
        return root

    def targets(self, part: str) -> dict[str, str]:
        """What each relationship id of a part points to: another part, or an address."""
        return {id: target for id, _, target in self._relationships(part)}

    def related(self, part: str, kind: str) -> list[str]:
        """The parts of one kind, such as "styles", that a part points to. The package's own name is ""."""
        found = (target for _, type, target in self._relationships(part) if type == kind)
        return [target for target in found if target.lower() in self._entries]

    def main(self, usual: str) -> str:
        """The name of the main part."""
        return next(iter(self.related("", "officeDocument")), usual)

    def _relationships(self, part: str) -> Iterator[tuple[str, str, str]]:
        folder, name = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        for entry in self.xml(listing) if listing.lower() in self._entries else ():
            target = entry.get("Target", "")
            if entry.get("TargetMode") != "External":
                target = posixpath.normpath(posixpath.join("/", folder, target.replace("\\", "/")))[1:]
                target = target if target.lower() in self._entries else unquote(target)
            yield entry.get("Id", ""), entry.get("Type", "").rpartition("/")[2], target


def _attribute(name: str) -> str:
    space, _, local = name.rpartition("}")
    return f"r:{local}" if space.endswith("/relationships") else local


def value(element: Element | None, path: str, attribute: str = "val") -> str | None:
    """An attribute of the first element at a path."""
    found = None if element is None else element.find(path)
    return None if found is None else found.get(attribute)

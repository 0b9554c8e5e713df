"""A workbook is a zip archive of XML parts. A part that we do not edit is copied byte for byte."""

import io
import posixpath
from collections.abc import Iterator
from typing import IO
from urllib.parse import unquote
from xml.etree.ElementTree import Element, TreeBuilder, tostring
from xml.parsers.expat import ParserCreate
from zipfile import ZIP_DEFLATED, ZipFile

from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries
from openpyxl.worksheet.cell_range import CellRange
from openpyxl.xml.constants import MAX_COLUMN, MAX_ROW, XLSX

DECLARATION = b'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'


class Archive:
    def __init__(self, data: bytes) -> None:
        self._zip = ZipFile(io.BytesIO(data))
        self._entries = {_part_name(entry): entry for entry in self._zip.namelist()}
        self._edited: dict[str, Element] = {}
        main_parts = list(self.links("", "officeDocument").values())
        if not main_parts or not main_parts[0].endswith(".xml"):
            raise ValueError("it may be an .ods or .xlsb file, or hold other files")
        self.main_part = main_parts[0]

    def read(self, part: str) -> bytes:
        return self._zip.read(self._entries[part])

    def xml(self, part: str) -> Element:
        """Prefixes stay as they are. ElementTree's own parser changes them, which Excel refuses."""
        builder, parser = TreeBuilder(), ParserCreate()
        parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
        parser.CharacterDataHandler = builder.data
        parser.Parse(self.read(part), True)
        return builder.close()

    def edit(self, part: str) -> Element:
        """Like `xml`, but changes to it are saved."""
        if part not in self._edited:
            self._edited[part] = self.xml(part)
        return self._edited[part]

    def links(self, part: str, kind: str) -> dict[str, str]:
        """The parts of a kind, such as "table", that this one refers to, by their ids.

        Those that are gone are skipped.
        """
        if _links_of(part) not in self._entries:
            return {}
        found = {}
        for link in self.xml(_links_of(part)):
            path = _slashed(unquote(link.attrib["Target"]))
            target = _part_name(posixpath.join(posixpath.dirname(part), path))
            if target in self._entries and posixpath.basename(link.attrib["Type"]) == kind:
                found[link.attrib["Id"]] = target
        return found

    def sheet_part(self, title: str) -> str:
        sheets = descend(self.xml(self.main_part), "sheets", "sheet")
        sheet = next(sheet for sheet in sheets if sheet.get("name") == title)
        link_id = next(value for name, value in sheet.items() if name.endswith(":id"))
        return self.links(self.main_part, "worksheet")[link_id]

    def make_plain(self) -> bool:
        """Make it what the name .xlsx promises: no template, no macros. Were there macros?"""
        macros = [part for part in self._entries if "vbaproject" in posixpath.basename(part)]
        types, links = self.edit("[content_types].xml"), self.edit(_links_of(self.main_part))
        for owner in (types, links):
            owner[:] = [entry for entry in owner if "vbaproject" not in str(entry.attrib).lower()]
        for entry in types:
            if entry.get("ContentType", "").endswith(".main+xml"):
                entry.set("ContentType", XLSX)
        for part in macros:
            del self._entries[part]
        return bool(macros)

    def save(self, file: IO[bytes]) -> None:
        with ZipFile(file, "w", ZIP_DEFLATED) as copy:
            for part, entry in self._entries.items():
                if part in self._edited:
                    # XML reads a bare carriage return as a line feed.
                    xml = tostring(self._edited[part], "utf-8").replace(b"\r", b"&#13;")
                    copy.writestr(entry, DECLARATION + xml)
                else:
                    copy.writestr(entry, self.read(part))


def descend(element: Element, *names: str) -> list[Element]:
    """The children with the first name, or else theirs with the next name, and so on."""
    found, prefix = [element], prefix_of(element)
    for name in names:
        found = [child for parent in found for child in parent if child.tag == prefix + name]
    return found


def prefix_of(element: Element) -> str:
    """Some programs write <x:row> for <row>."""
    return element.tag[: element.tag.find(":") + 1]


def numbered_rows(sheet: Element) -> Iterator[tuple[int, Element]]:
    """Rows count from 1, like columns. One that states no number follows the one before it."""
    number = 0
    for row in descend(sheet, "sheetData", "row"):
        number = int(row.get("r", number + 1))
        yield number, row


def numbered_cells(row: Element) -> Iterator[tuple[int, Element]]:
    number = 0
    for cell in descend(row, "c"):
        number = coordinate_to_tuple(cell.attrib["r"])[1] if "r" in cell.attrib else number + 1
        yield number, cell


def area_of(ref: str) -> CellRange:
    """Whole rows may be given as 3:4, and whole columns as C:D."""
    left, top, right, bottom = range_boundaries(ref)
    return CellRange(
        min_col=left or 1, min_row=top or 1, max_col=right or MAX_COLUMN, max_row=bottom or MAX_ROW
    )


def _slashed(name: str) -> str:
    return name.replace("\\", "/")


def _part_name(name: str) -> str:
    return posixpath.normpath(_slashed(name)).lstrip("/").lower()


def _links_of(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")

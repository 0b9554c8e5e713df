"""Put columns into a sheet's XML. No other cell is touched, and none moves."""

from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from itertools import count
from xml.etree.ElementTree import Element, SubElement

from openpyxl.utils import get_column_letter
from openpyxl.worksheet.cell_range import CellRange

from .archive import Archive, area_of, descend, numbered_cells, numbered_rows, prefix_of
from .creating import FORMULA_STARTS, SHEET_COLUMNS, SPARE_COLUMNS, escaped

USUAL_WIDTH = "12"  # in characters: enough for the word "confidence"


class SheetEditor:
    """Rows and columns are numbered from 1."""

    def __init__(self, archive: Archive, title: str) -> None:
        self.archive, self.title, self.part = archive, title, archive.sheet_part(title)
        self.sheet = archive.edit(self.part)
        self.prefix, self.rows = prefix_of(self.sheet), dict(numbered_rows(self.sheet))

    def free_columns(self, after: int, rows: range) -> Iterator[int]:
        """The columns to the right of this one, and of every merge that ends beside these rows."""
        ends = [area.max_col for _, area in self._merges(rows)]
        # A merge that reaches the sheet's edge leaves no room, so `unmerge` cuts it instead.
        ends = [end for end in ends if end < SHEET_COLUMNS - SPARE_COLUMNS]
        return count(1 + max([after, *ends]))

    def style(self, row: int, column: int) -> str | None:
        cell = dict(numbered_cells(self.rows[row])).get(column)
        return None if cell is None else cell.get("s")

    def put(self, row: int, values: Mapping[int, object], style: str | None = None) -> None:
        """Set some cells of a row that exists, by their columns. None empties a cell."""
        element = self.rows[row]
        cells = dict(numbered_cells(element))
        others = [child for child in element if child.tag != self.prefix + "c"]
        for column, value in values.items():
            if value is None:
                cells.pop(column, None)
            else:
                cells[column] = self._cell(value, style)
        for column, cell in cells.items():
            cell.set("r", f"{get_column_letter(column)}{row}")
        element[:] = [*(cells[column] for column in sorted(cells)), *others]
        element.attrib.pop("spans", None)  # an optional hint at the row's extent

    def unmerge(self, rows: range, columns: Collection[int]) -> None:
        """Cut a merge that covers these cells back to its part on their left, or remove it."""
        for merge, area in self._merges(rows):
            covered = [j for j in columns if area.min_col <= j <= area.max_col]
            if not covered:
                continue
            if min(covered) > area.min_col + 1:  # At least two columns stay merged.
                area.max_col = min(covered) - 1
                merge.set("ref", area.coord)
                continue
            merges = descend(self.sheet, "mergeCells")[0]
            merges.remove(merge)
            merges.set("count", str(len(merges)))
            if len(merges) == 0:  # Excel refuses an empty list.
                self.sheet.remove(merges)

    def show(self, column: int) -> None:
        """A <col> element may hide a range of columns. Take this one out of it."""
        for owner in descend(self.sheet, "cols"):
            for i, span in enumerate(owner):
                first, last = int(span.attrib["min"]), int(span.attrib["max"])
                hidden = span.get("hidden") in ("1", "true") or float(span.get("width", 1)) == 0
                if hidden and first <= column <= last:
                    shown = {"min": str(column), "max": str(column), "width": USUAL_WIDTH}
                    parts = [
                        span.attrib | {"max": str(column - 1)},
                        shown | {"customWidth": "1"},
                        span.attrib | {"min": str(column + 1)},
                    ]
                    kept = [part for part in parts if int(part["min"]) <= int(part["max"])]
                    owner[i : i + 1] = [Element(span.tag, part) for part in kept]
                    return

    def finish(self, last_column: int) -> None:
        """State the sheet's new extent, and have formulas that read the new cells computed anew."""
        for dimension in descend(self.sheet, "dimension"):
            dimension.set("ref", f"A1:{get_column_letter(last_column)}{max(self.rows)}")
        for merge in descend(self.sheet, "mergeCells", "mergeCell"):
            merge.set("ref", area_of(merge.attrib["ref"]).coord)  # Some readers cannot take "9:9".
        for settings in descend(self.archive.edit(self.archive.main_part), "calcPr"):
            settings.set("calcId", "0")  # Excel does so for a file from an older version of itself.

    def _merges(self, rows: range) -> list[tuple[Element, CellRange]]:
        merges = descend(self.sheet, "mergeCells", "mergeCell")
        areas = [(merge, area_of(merge.attrib["ref"])) for merge in merges]
        return [
            (m, area)
            for m, area in areas
            if area.min_row < rows.stop and area.max_row >= rows.start
        ]

    def _cell(self, value: object, style: str | None) -> Element:
        cell = Element(self.prefix + "c")
        if isinstance(value, str):
            cell.set("t", "inlineStr")
            text = SubElement(SubElement(cell, self.prefix + "is"), self.prefix + "t")
            text.text, text.attrib["xml:space"] = escaped(value), "preserve"
            if value.startswith(FORMULA_STARTS):
                style = self._text_style
        elif isinstance(value, bool):
            cell.set("t", "b")
            SubElement(cell, self.prefix + "v").text = str(int(value))
        else:
            SubElement(cell, self.prefix + "v").text = repr(value).removesuffix(".0")
        if style:
            cell.set("s", style)
        return cell

    @cached_property
    def _text_style(self) -> str | None:
        """The number of a new style, in which =1+1 stays text even when someone edits the cell."""
        for part in self.archive.links(self.archive.main_part, "styles").values():
            for styles in descend(self.archive.edit(part), "cellXfs"):
                SubElement(styles, styles[0].tag, styles[0].attrib, quotePrefix="1")
                styles.set("count", str(len(styles)))
                return str(len(styles) - 1)
        return None

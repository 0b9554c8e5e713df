"""Have a spreadsheet program sort our columns with their rows.

It sorts the range of a filter or of an Excel table. Without those it sorts the block of cells
around the cursor, which ends at an empty column. A column outside that range stays behind.
"""

from collections.abc import Mapping, Sequence
from xml.etree.ElementTree import Element, SubElement

from openpyxl.utils import quote_sheetname
from openpyxl.utils.cell import absolute_coordinate
from openpyxl.worksheet.cell_range import CellRange

from .archive import area_of, descend, prefix_of
from .creating import escaped
from .sheet_editing import SheetEditor
from .sheet_reading import UnusableWorkbook

# The format fixes the order of the elements in a sheet and in a workbook.
BEFORE_A_FILTER = ("sheetData", "sheetCalcPr", "sheetProtection", "protectedRanges", "scenarios")
BEFORE_THE_NAMES = ("sheets", "functionGroups", "externalReferences")


def sort_together(
    editor: SheetEditor, data: CellRange, names: Mapping[int, str | None], *, adjoins: bool
) -> None:
    """`data` is the user's block of cells, and `names` has our columns; None for an emptied one.

    `adjoins` says that no empty column lies between the two.
    """
    archive, last = editor.archive, max(j for j in names if names[j])
    parts = archive.links(editor.part, "table").values()
    tables = [p for p in parts if not area_of(archive.xml(p).attrib["ref"]).isdisjoint(data)]
    for part in tables:
        _fit_table(editor, archive.edit(part), names)

    filters = descend(editor.sheet, "autoFilter")
    if not (filters or tables or adjoins):
        filters = [_insert(editor.sheet, "autoFilter", BEFORE_A_FILTER)]
        filters[0].set("ref", data.coord)
    for owner in filters:
        area = area_of(owner.get("ref", "A1"))
        if not area.isdisjoint(data):
            area.max_col = max(area.max_col, last)
            _end_at(area.max_col, owner, *descend(editor.sheet, "sortState"))
            _rename_filter(editor, area)


def _fit_table(editor: SheetEditor, table: Element, names: Mapping[int, str | None]) -> None:
    """Grow an Excel table over our columns, or shrink it by the emptied ones at its end.

    Excel wants each column of a table to have a name, and the same in its header's cell.
    """
    area, columns = area_of(table.attrib["ref"]), descend(table, "tableColumns")[0]
    # A table that a query fills has just the columns of that query.
    while area.max_col + 1 in names and table.get("tableType") != "queryTable":
        area.max_col += 1
        new_id = 1 + max(int(column.attrib["id"]) for column in columns)
        SubElement(columns, columns[0].tag, id=str(new_id))
    if any(names[j] and j > area.max_col for j in names):
        raise UnusableWorkbook(
            f"the Excel table {table.get('displayName')!r} cannot grow to hold the new columns, so "
            "sorting it would part them from their rows: move what stands on its right to another "
            "sheet, convert it to a range, or write a CSV file"
        )
    while area.max_col in names and names[area.max_col] is None:
        area.max_col -= 1
        columns.remove(columns[-1])
    columns.set("count", str(len(columns)))
    for j, column in enumerate(columns, area.min_col):
        if j in names:
            name = names[j] or f"Column{j}"  # It is empty, but a column of the user's follows it.
            column.set("name", escaped(name))
            if table.get("headerRowCount") != "0":
                editor.put(area.min_row, {j: name}, editor.style(area.min_row, j))
    for owner in descend(table, "autoFilter"):  # Drop the conditions on columns that are gone.
        owner[:] = [part for part in owner if int(part.get("colId", 0)) < len(columns)]
    _end_at(area.max_col, table)


def _end_at(column: int, *owners: Element) -> None:
    """Have these ranges end at this column, and with them their filters and their sort orders."""
    for owner in owners:
        area = area_of(owner.attrib["ref"])
        area.max_col = column
        owner.set("ref", area.coord)
        for order in descend(owner, "sortState"):
            keys = descend(order, "sortCondition")
            if any(area_of(key.attrib["ref"]).max_col > column for key in keys):
                owner.remove(order)
        _end_at(column, *descend(owner, "autoFilter"), *descend(owner, "sortState"))


def _rename_filter(editor: SheetEditor, area: CellRange) -> None:
    """The workbook holds the filter's range again under a hidden name, which LibreOffice reads."""
    book = editor.archive.edit(editor.archive.main_part)
    position = [sheet.get("name") for sheet in descend(book, "sheets", "sheet")].index(editor.title)
    key = {"name": "_xlnm._FilterDatabase", "localSheetId": str(position)}
    names = descend(book, "definedNames", "definedName")
    names = [name for name in names if key.items() <= name.attrib.items()]
    if not names:
        lists = descend(book, "definedNames") or [_insert(book, "definedNames", BEFORE_THE_NAMES)]
        names = [SubElement(lists[0], prefix_of(book) + "definedName", key, hidden="1")]
    names[0].text = f"{quote_sheetname(editor.title)}!{absolute_coordinate(area.coord)}"


def _insert(parent: Element, tag: str, after: Sequence[str]) -> Element:
    """A new child, behind the last child that has one of the tags in `after`."""
    prefix = prefix_of(parent)
    last = max(i for i, child in enumerate(parent) if child.tag.removeprefix(prefix) in after)
    parent.insert(last + 1, Element(prefix + tag))
    return parent[last + 1]

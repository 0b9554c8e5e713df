"""Workbooks in the .xlsx format. This folder needs the [excel] extra.

python-calamine reads the values, and openpyxl writes a new workbook. But columns are added to a
user's workbook in its own XML, since a library that loads and saves it drops all that it does not
understand, and the results of formulas too.

archive.py            the zip file and its XML parts
sheet_reading.py      which sheet has the table, and its cells
sheet_editing.py      add cells to a sheet, and leave all else as it is
sorting.py            extend a filter or an Excel table over those cells
creating.py           a new workbook, and what a text becomes in a cell
workbook_document.py  all that as a `Document`
"""

"""Files in and out: read one as features and labels, and write it back with columns added.

source.py     bytes: standard input, compression and decoding
dialect.py    text to rows of cells, and back
header.py     which row names the columns
table.py      the cells, held compactly and read a column at a time
roles.py      which column has the labels, and which are no features
classes.py, features.py, totals.py     what the cells mean
document.py   what a command sees; tabular.py, workbook.py and svmlight.py provide it
output.py, sheets.py     where the result goes, as text or as a spreadsheet's cells
"""

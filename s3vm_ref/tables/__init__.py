"""Files in and out: read one as features and labels, and write it back with columns added.

`documents.reading.read_document` opens a file as a `Document`, which is all that a command sees.
Each folder is a step, and uses only those before it:

cells/       a cell is missing, a number or a text
layout/      a file's bytes become rows, a header, and a table of such cells
features/    most columns become a matrix
labels/      one column holds the labels, and its cells name classes
documents/   those steps put together for text and for SVMlight files, and the result written
workbooks/   the same for .xlsx files
audit/       a result is marked for an audit, and read again with its answers
"""

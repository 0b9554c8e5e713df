"""Files in and out: read one as features and labels, and write it back with columns added.

`reading.read_document` opens a file as a `Document`, which is all that a command sees.
A table is read in five steps, and no step looks at a later one:

1. bytes      decoding.py   standard input, compression and the encoding
2. rows       rows.py       separators and quotes
3. header     header.py     which row names the columns; table.py holds the cells below it
4. roles      roles.py      labels or feature; earlier_runs.py knows the columns that we added
5. features   features.py   the matrix; classes.py and markers.py do the same for the labels

table_document.py takes those steps in order, and output.py writes the result. A workbook
(workbooks/) supplies its own rows to step 3. An SVMlight file (svmlight.py) has only step 1.
audit_files.py marks rows for an audit and reads the answers, which audit_answers.py checks;
audit_keys.py is its stored format. typed_results.py keeps an edited result from being replaced.

A DataFrame shares all that decides what its cells mean:

cells.py, numerals.py   one cell: missing, a number, or a category
values.py               one column's cells, as numbers or as categories
column.py               one column's features: missing cells and scaling
outliers.py             far numbers, and codes for a missing cell
non_features.py         columns such as row numbers, which are left out
columns.py              `Columns`, which matches a new table to those that a model learned from
notes.py                what the user is told about them

saved_models.py opens a model with its columns.
"""

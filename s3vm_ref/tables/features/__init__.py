"""From a table's other columns to a matrix. Files and DataFrames share all but of_a_file.py."""

"""From bytes to a table of cells: the encoding, the separators, the header and the totals."""

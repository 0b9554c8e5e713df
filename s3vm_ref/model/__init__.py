"""From a transduction to a model that labels new rows, and to a file that holds it."""

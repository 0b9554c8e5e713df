"""Cases too large or too particular for Hypothesis: each is built from a seed and a size."""

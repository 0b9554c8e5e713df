"""Which column holds the labels, and which of its cells name the same class."""

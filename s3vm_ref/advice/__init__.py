"""What to label next, and how far a result can be trusted."""

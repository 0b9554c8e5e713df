"""The course's exercises."""

"""The plain forms of what goes beyond the paper."""

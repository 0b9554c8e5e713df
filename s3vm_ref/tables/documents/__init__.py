"""Each kind of file as a `Document`, which a command reads and writes back with columns added."""

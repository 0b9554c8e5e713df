"""Each command's flags, apart from the command, so that `--help` needs no optional extra."""

DEFAULT = " (default: %(default)s)"

"""s3vm-ref check"""

from argparse import Namespace

from ...base.extras import require
from .flags import PURPOSE, add_flags

__all__ = ["PURPOSE", "add_flags", "run"]


def run(args: Namespace) -> int:
    require("check", "check")
    from . import command  # Only now, so that --help works without the extra.

    return command.run(args)

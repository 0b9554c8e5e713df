"""s3vm-ref label"""

from .command import run
from .flags import PURPOSE, add_flags

__all__ = ["PURPOSE", "add_flags", "run"]

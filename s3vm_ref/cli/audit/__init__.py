"""s3vm-ref audit"""

from .command import PURPOSE, add_flags, run

__all__ = ["PURPOSE", "add_flags", "run"]

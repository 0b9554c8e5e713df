"""Put columns on a common scale, since distances add them up. `transduce` never does this."""

from .base.scaling import SCALINGS, scale_columns

__all__ = ["SCALINGS", "scale_columns"]

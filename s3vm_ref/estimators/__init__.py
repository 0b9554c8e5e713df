"""scikit-learn estimators around `transduce`, which explains their parameters.

They need the [sklearn] extra. The paper labels only the rows that it is given, so `predict` follows
the rule of `s3vm_ref.Model`. With `sample`, `fit` transduces only that many unlabeled rows.
"""

from .blend import Blend
from .encoder import TableEncoder
from .splitter import LabeledKFold
from .transducers import (
    S3VMC,
    S3VMP,
    S3VMUS,
    S4VM,
    TSVM,
    Consensus,
    Guarded,
    LabelPropagation,
    LapSVM,
)

__all__ = [
    "S3VMC",
    "S3VMP",
    "S3VMUS",
    "S4VM",
    "TSVM",
    "Blend",
    "Consensus",
    "Guarded",
    "LabelPropagation",
    "LabeledKFold",
    "LapSVM",
    "TableEncoder",
]

for _name in __all__:  # A pickle then names this module, and not the file that a class is in.
    globals()[_name].__module__ = __name__

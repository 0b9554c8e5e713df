"""s3vm-ref apply"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import numpy as np

from ..base.writing import check_outputs
from ..model.prediction import extend
from ..tables.columns import Columns, SparseColumns
from ..tables.reading import read_document
from ..tables.saved_models import load_model
from .file_flags import add_file_flags, reading_options
from .label.summary import predicted_counts
from .terminal import progress_bar, say

PURPOSE = "label the rows of a table with a saved model"


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="MODEL", help="a file from label --save")
    add_file_flags(parser)
    parser.add_argument("--confidence", action="store_true", help="add how sure each label is")


def run(args: Namespace) -> int:
    model = load_model(args.model)
    if not isinstance(model.columns, Columns | SparseColumns):
        raise ValueError(f"{args.model} names no columns: pass them to save_model")
    check_outputs({"--out": args.out}, [args.model, args.file], prints=args.out is None)
    with progress_bar("reading") as progress:
        document = read_document(args.file, reading_options(args), progress)
    document.check_output(args.out)
    with progress_bar("encoding") as progress:
        X, notes = document.encode(model.columns, progress)
    with progress_bar("labeling") as progress:
        found = extend(model, X, progress)

    names, codes = np.array(list(map(str, model.classes)), object), found.scores.argmax(axis=1)
    added = {"predicted": names[codes], "source": np.full(len(codes), "model", dtype=object)}
    if args.confidence:
        added["confidence"] = found.confidence
    with progress_bar("writing") as progress:
        notes += document.write(added, args.out, progress)
    say("\n".join([*notes, predicted_counts(codes, names)]))
    return 0

"""s3vm-ref apply"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import numpy as np

from ..base.writing import check_outputs
from ..loading import load_model
from ..model.prediction import predict_rows
from ..tables.features.columns import Columns
from ..tables.features.sparse_columns import SparseColumns
from .file_flags import add_file_flags, read_input
from .label.summary import predicted_counts
from .terminal import progress_bar, say

PURPOSE = "label the rows of a table with a saved model"


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="MODEL", help="a file from label --save")
    add_file_flags(parser)
    parser.add_argument("--confidence", action="store_true", help="add how sure each label is")
    parser.add_argument(
        "--allow-unseen",
        action="store_true",
        help="take a category that the model has not seen as missing, and mark its row",
    )


def run(args: Namespace) -> int:
    model = load_model(args.model, allow_unseen=args.allow_unseen)
    if not isinstance(model.columns, Columns | SparseColumns):
        raise ValueError(f"{args.model} names no columns: pass them to save_model")
    check_outputs({"--out": args.out}, [args.model, args.file], prints=args.out is None)
    document = read_input(args, {"--out": args.out})
    with progress_bar("encoding") as progress:
        encoded = document.encode(model.columns, progress)
    with progress_bar("labeling") as progress:
        found = predict_rows(model, encoded.X, progress)

    names, codes = np.array(list(map(str, model.classes)), object), found.scores.argmax(axis=1)
    added = {"predicted": names[codes], "source": np.full(len(codes), "model", dtype=object)}
    if args.confidence:
        added["confidence"] = found.confidence
    if args.allow_unseen:
        added["unseen"] = np.array([encoded.unseen.get(row) for row in range(len(codes))], object)
    with progress_bar("writing") as progress:
        notes = document.write(added, args.out, progress)
    say("\n".join([*encoded.notes, *notes, predicted_counts(codes, names)]))
    return 0

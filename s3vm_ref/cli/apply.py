"""s3vm-ref apply"""

from argparse import Namespace

import numpy as np

from ..induction import extend
from ..saving import load_model
from .explain import predicted_counts
from .tables import Options, check_outputs, read_document
from .terminal import progress_bar, say


def run(args: Namespace) -> int:
    model = load_model(args.model)
    if model.columns is None:
        raise ValueError(f"{args.model} names no columns: pass them to save_model")
    check_outputs(args.file, args.out, {})
    if args.out and args.out.exists() and args.out.samefile(args.model):
        raise ValueError(f"{args.out} is the model, which is never overwritten")
    with progress_bar("reading") as progress:
        document = read_document(args.file, Options.from_flags(args), progress)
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

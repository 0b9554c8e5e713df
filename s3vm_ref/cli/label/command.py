"""s3vm-ref label"""

import shlex
from argparse import Namespace
from dataclasses import replace
from typing import Any

import numpy as np

from ...advice.estimate import estimate_accuracy
from ...advice.suggestions import suggest
from ...base.arrays import Array, Ints
from ...base.writing import check_outputs
from ...model.induction import induce
from ...model.saving import save_model
from ...pipeline import METHODS
from ...tables.reading import read_document
from ..file_flags import reading_options
from ..terminal import progress_bar, say
from . import picture, summary
from .options import check_limits, library_options, sample_size, shares_by_position


def run(args: Namespace) -> int:
    outputs = {"--out": args.out, "--plot": args.plot, "--save": args.save}
    check_outputs(outputs, [args.file], prints=args.out is None)
    picture.check(args.plot)
    options = library_options(args)
    with progress_bar("reading") as progress:
        document = read_document(args.file, reading_options(args), progress)
    sample = sample_size(args, document.rows)
    document.check_output(args.out)
    with progress_bar("encoding") as progress:
        examples = document.examples(args.scale, progress)
    say("\n".join(examples.notes))

    # From here on a class is its position in `names`.
    names, codes = np.array(examples.classes.names, dtype=object), examples.classes.codes
    L, U = np.flatnonzero(codes >= 0), np.flatnonzero(codes < 0)
    check_limits(args, len(L), min(len(U), sample or len(U)), len(names))
    options["class_shares"] = args.class_shares and shares_by_position(args.class_shares, names)
    X_labeled, y, X_unlabeled = examples.X[L], codes[L], examples.X[U]
    with progress_bar(args.method) as progress:
        found = induce(
            X_labeled, y, X_unlabeled, args.method, sample=sample, progress=progress, **options
        )
    result, drawn = found.transduction, np.flatnonzero(~found.extended)
    explanation = METHODS[args.method].explain(result, names)

    def column(rows: Ints, values: Any, elsewhere: Any = None) -> Array:
        cells = np.full(len(codes), None)
        cells[:], cells[rows] = elsewhere, values
        return cells

    added = {"predicted": column(U, names[found.labels], names[codes])}
    added["source"] = column(U[drawn], explanation.source, column(L, "given", "extended"))
    if args.confidence:
        added["confidence"] = column(U, found.confidence)
    if args.suggest:
        rows = suggest(X_unlabeled, found, args.suggest, seed=args.seed)
        added["label_next"] = column(U[rows], np.arange(1, len(rows) + 1))
    if args.explain:
        values = {"svm": names[result.svm_labels], **explanation.columns}
        added |= {name: column(U[drawn], values[name]) for name in values}

    with progress_bar("writing") as progress:
        notes = document.write(added, args.out, progress)
    say("\n".join([*summary.summary(args.method, found, explanation, names), *notes]))
    if args.save:
        save_model(args.save, replace(found.model, classes=names), examples.columns)
        say(
            f"Saved the model. To label new rows: s3vm-ref apply {shlex.quote(str(args.save))} FILE"
        )
    if args.plot:
        picture.draw(args.plot, args.method, X_labeled, y, X_unlabeled[drawn], result, names)
    if args.estimate and len(y) == len(names):
        say("warning: no label can be held out for --estimate, since every class has only one")
    elif args.estimate:
        with progress_bar("estimating") as progress:
            estimate = estimate_accuracy(
                X_labeled, y, X_unlabeled[drawn], args.method, progress=progress, **options
            )
        say(summary.estimate_in_words(args.method, estimate))
    return 0

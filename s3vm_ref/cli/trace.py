"""s3vm-ref trace"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import numpy as np

from ..base.extras import require
from ..base.writing import check_outputs, write_whole
from ..tables.documents.reading import read_document
from ..tracing.recording import MOST_ROWS, TRACED, check_row_count, trace
from .file_flags import add_column_flags, add_reading_flags, output_file, reading_options
from .label.flags import add_method_flags
from .label.task import settings_in, shares_by_position
from .record import Record
from .terminal import progress_bar, say

SCALING_NOTE = "Columns are scaled as for s3vm-ref label. With --scale none they keep their values."
PURPOSE = "show one run on a table step by step, as a web page"


def add_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help=f"a table, as for label, of up to {MOST_ROWS:,} rows")
    add("-o", "--out", type=output_file, required=True, metavar="PAGE", help="such as run.html")
    add(
        "--follow",
        nargs="+",
        type=int,
        default=[],
        metavar="ROW",
        help="up to 8 rows to follow through the steps, from 1 and without the header "
        "(default: one that changed and one that did not)",
    )
    add_reading_flags(parser)
    add_column_flags(parser)
    add_method_flags(parser, TRACED)


def run(args: Namespace) -> int:
    require("trace", "trace")
    check_outputs({"--out": args.out}, [args.file])
    if args.out.suffix.lower() not in (".html", ".htm"):  # So a slip cannot replace a table.
        raise ValueError(f"--out needs a name that ends in .html, not {args.out.name}")
    options, record = settings_in(args), Record()
    document = read_document(args.file, reading_options(args))
    check_row_count(document.rows)
    examples = document.examples(args.scale)
    record.say(examples.notes)

    names, codes = examples.classes.names, examples.classes.codes
    L, U = np.flatnonzero(codes >= 0), np.flatnonzero(codes < 0)
    if args.class_shares:
        options["class_shares"] = shares_by_position(args.class_shares, list(names))
    # As in `label`, a class is its position, so that the same class is +1.
    problem = examples.X[L], codes[L], examples.X[U], args.method
    with record.saying_warnings(), progress_bar(args.method) as progress:
        found = trace(*problem, progress=progress, **options)
    scaling = [] if args.scale == "none" else [SCALING_NOTE]
    page = found.page(
        args.follow,
        numbers=1 + np.append(L, U),
        classes=names,
        title="" if args.file == "-" else Path(args.file).name,
        notes=[*record.lines, *scaling],
    )
    write_whole(args.out, page.encode(errors="replace"))
    say(f"Wrote {args.out}. Open it in a browser.")
    return 0

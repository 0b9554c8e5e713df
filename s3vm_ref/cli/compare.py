"""s3vm-ref compare"""

import os
from argparse import ArgumentParser, Namespace

from ..base.extras import require
from ..base.writing import check_outputs, write_whole
from .candidate import add_candidate_flags, candidate_files, started
from .file_flags import output_file, picture_file
from .reproduce import add_experiment_flags, chosen_datasets
from .terminal import DEFAULT, progress_bar

PURPOSE = "say whether another implementation is as good as this one, and how much faster"


def add_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--method", required=True, metavar="NAME", help="svm, tsvm, s3vm-c, s3vm-p or s3vm-us")
    add_candidate_flags(parser, required=True)
    add("--datasets", nargs="+", metavar="NAME", help="default: the paper's UCI sets but sat")
    add("--labels", nargs="+", type=int, default=[10], metavar="N", help="default: 10")
    add("--splits", type=int, default=8, metavar="N", help="of each setting" + DEFAULT)
    add_experiment_flags(parser)
    add("--json", type=output_file, metavar="FILE", help="write the figures as JSON")
    add("--plot", type=picture_file, metavar="FILE", help="draw them, as .png, .svg or .pdf")


def run(args: Namespace) -> int:
    require("check", "compare")
    require("paper", "compare")
    # Imported only now, so that --help works without the extras.
    from ..experiments.comparison import DEFAULT_SETS, compare
    from ..plots import save
    from ..testing import COMPONENTS, FLOAT32

    component = COMPONENTS["method"].choosing(args.method)
    datasets, files = chosen_datasets(args, DEFAULT_SETS)
    outputs = {"--json": args.json, "--plot": args.plot}
    check_outputs(outputs, inputs=[*files, *candidate_files(args)], prints=True)
    # The reference runs on one thread. OpenMP and BLAS read this in the candidate's process.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    with started(component, args) as child, progress_bar("compare") as progress:
        comparison = compare(
            child,
            args.method,
            datasets=datasets,
            labels=args.labels,
            splits=args.splits,
            protocol=args.protocol,
            seed=args.seed,
            tolerance=FLOAT32 if args.float32 else None,
            progress=progress,
        )
    print(comparison)
    if args.json:
        write_whole(args.json, comparison.as_json().encode())
    if args.plot:
        save(comparison.figure(), args.plot)
    return 0 if comparison.passed else 1

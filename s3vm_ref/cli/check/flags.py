"""The flags of s3vm-ref check."""

from argparse import ArgumentParser
from pathlib import Path
from pkgutil import iter_modules

from ..candidate import add_candidate_flags
from ..file_flags import add_column_flags, add_reading_flags, output_file
from ..terminal import DEFAULT

PURPOSE = "test another implementation of a whole method, or of one part"
# Each is a folder. Listing those imports none, so --help works without the [check] extra.
_FOLDERS = iter_modules([str(Path(__file__).parents[2] / "testing" / "components")])
COMPONENTS = tuple(folder.name.replace("_", "-") for folder in _FOLDERS if folder.ispkg)
BUDGETS = ("tiny", "quick", "default", "thorough")


def add_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("component", choices=COMPONENTS, metavar="COMPONENT", help="one of %(choices)s")
    add("--method", metavar="NAME", help="for `method`: svm, tsvm, s3vm-c, s3vm-p or s3vm-us")
    add_candidate_flags(parser, required=False)
    add(
        "--inputs",
        choices=("matrix", "rows"),
        default="matrix",
        help="rows: the candidate takes X, and makes K, D or W itself" + DEFAULT,
    )
    add("--sparse", action="store_true", help="the candidate takes X or W as sparse rows")
    add("--direct", action="store_true", help="it solves directly: try much weaker graphs too")
    add("--exact", action="store_true", help="it keeps its kernel in double precision")
    add(
        "--budget",
        choices=BUDGETS,
        help="inputs of up to 18 rows; 300 rows; thousands (the default); or many more of those",
    )
    add(
        "--cases", type=int, metavar="N", help="tiny inputs to try (default: 300; 100 for a method)"
    )
    add("--seed", type=int, default=0, metavar="N", help="of the inputs" + DEFAULT)
    add("--tolerance", type=float, metavar="T", help="use this relative tolerance")
    add("--extreme-scales", action="store_true", help="also try very small and very large data")
    add("--keep-going", action="store_true", help="go on, and show each kind of failure once")
    add("--require-all", action="store_true", help="fail if it is too slow for some of the cases")
    add("--json", type=output_file, metavar="FILE", help="write the report as JSON")
    add("--junit", type=output_file, metavar="FILE", help="write it as JUnit's XML, for CI")
    add(
        "--save",
        type=output_file,
        metavar="FILE",
        help="for a failure (default: COMPONENT-failure.jsonl)",
    )
    source = parser.add_mutually_exclusive_group().add_argument
    source("--replay", type=Path, metavar="FILE", help="run a saved failure or exported vectors")
    source("--data", type=Path, metavar="FILE", help="check on your own table or .npz file")
    add("--time", action="store_true", help="time it on one data set, over growing sizes")
    add("--export", type=output_file, metavar="FILE", help="write seeded test vectors")
    add_reading_flags(parser)
    add_column_flags(parser)

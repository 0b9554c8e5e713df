"""s3vm-ref course"""

from argparse import ArgumentParser, Namespace
from collections.abc import Mapping
from pathlib import Path

from ..base.extras import require
from ..base.writing import write_new

PURPOSE = "write the course as Jupyter notebooks"


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="no file in it is overwritten")


def run(args: Namespace) -> int:
    require("course", "course")
    from ..course.notebooks import notebooks  # Only now, so that --help works without the extra.

    write_into(args.folder, notebooks())
    print("Run `jupyter notebook` there, and open 0-start.ipynb.")
    return 0


def write_into(folder: Path, files: Mapping[str, bytes]) -> None:
    """A file that is there already may hold a student's work, so it is kept."""
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file: name a folder")
    for name in files:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
    kept = [name for name, content in files.items() if not write_new(folder / name, content)]
    print(f"Wrote {len(files) - len(kept)} of {len(files)} files in {folder}.")
    if kept:
        print(f"These exist, and are left as they are: {', '.join(kept)}.")
        print("For a new copy of one, rename or delete it.")

"""Write files without losing any of the user's.

A command calls `check_outputs` before its work, and then writes each file through `writing`.
"""

import os
import shutil
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import combinations
from pathlib import Path
from typing import BinaryIO, TextIO, TypeAlias

FileName: TypeAlias = str | os.PathLike[str]


def check_outputs(
    outputs: Mapping[str, FileName | None],
    inputs: Iterable[FileName | None] = (),
    *,
    prints: bool = False,
) -> None:
    """Refuse an output that cannot be written, or that would replace an input or another output.

    `outputs` maps each flag to its file. An input "-" is standard input, and a None among either
    is skipped. `prints` says that the command also writes a result to standard output.
    """
    read = [_descriptor(sys.stdin) if name == "-" else name for name in inputs if name]
    paths = {flag: _writable(name) for flag, name in outputs.items() if name is not None}
    printed = _descriptor(sys.stdout) if prints else -1
    if any(_same_file(printed, name) for name in read):
        raise ValueError("standard output is an input, which is never overwritten")
    for flag, path in paths.items():
        if any(_same_file(path, name) for name in read):
            advice = f"give {flag} another name"
            raise ValueError(f"{path} is an input, which is never overwritten: {advice}")
        if _same_file(path, printed):
            raise ValueError(f"standard output and {flag} name the same file")
    for (flag, path), (other_flag, other) in combinations(paths.items(), 2):
        if os.path.realpath(path) == os.path.realpath(other) or _same_file(path, other):
            raise ValueError(f"{flag} and {other_flag} name the same file")


def output_path(name: FileName) -> Path:
    """The path of a file to write. `Path` alone would turn the folder "new/" into a file "new"."""
    if os.path.basename(name) in ("", ".", ".."):
        raise ValueError(f"cannot write {os.fspath(name)!r}: name a file, not a folder")
    return Path(name)


def write_whole(name: FileName, data: bytes) -> None:
    with writing(name) as file:
        file.write(data)


def write_new(name: FileName, data: bytes) -> bool:
    """Write a file only if there is none of that name, and say whether it was written."""
    if os.path.lexists(name):
        return False
    write_whole(name, data)
    return True


@contextmanager
def writing(name: FileName) -> Iterator[BinaryIO]:
    """A file that takes the place of `name` if the block ends well, and is deleted otherwise."""
    path = _writable(name)
    if _is_stream(path):
        with naming(name), path.open("ab") as file:
            yield file
        return
    path = Path(os.path.realpath(path))  # A link stays a link.
    draft = path.with_name(f".s3vm-ref-{os.getpid()}.part")
    try:
        with naming(name, draft):
            with draft.open("wb") as file:
                if path.exists():
                    shutil.copymode(path, draft)
                yield file
            draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def naming(name: FileName, draft: Path | None = None) -> Iterator[None]:
    """An error of the system, such as a full disk, names this file if it names no other."""
    try:
        yield
    except OSError as error:
        if error.errno and (error.filename is None or str(error.filename) == str(draft)):
            error.filename, error.filename2 = os.fspath(name), None
        raise


def _writable(name: FileName) -> Path:
    """The path, if a file can be written there. Otherwise a ValueError says why not."""
    path = output_path(name)
    if path.is_dir() or not path.parent.is_dir():
        raise ValueError(f"cannot write {path}: it must be a file in a folder that exists")
    if _is_stream(path):
        return path
    if not os.access(path.parent, os.W_OK):
        raise ValueError(f"cannot write {path}: permission denied")
    if path.exists():
        try:
            path.open("ab").close()  # Only this shows the lock that Excel holds on Windows.
        except PermissionError:
            cause = "another program has it open, or it is read-only"
            raise ValueError(f"cannot write {path}: {cause}") from None
    return path


def _is_stream(path: Path) -> bool:
    """A pipe, a device or a name such as /dev/stdout is written to, and never replaced."""
    return path.exists() and (not path.is_file() or str(path.parent) in ("/dev", "/dev/fd"))


def _same_file(one: FileName | int, other: FileName | int) -> bool:
    """A terminal or a pipe holds nothing that could be lost, so only a regular file counts."""
    return os.path.isfile(one) and os.path.isfile(other) and os.path.samefile(one, other)


def _descriptor(stream: TextIO | None) -> int:
    """The stream's file descriptor, or -1, which `_same_file` finds equal to no file."""
    if stream is None:
        raise ValueError("standard input or output is closed: name a file instead")
    try:
        return stream.fileno()
    except OSError:  # A caller has put something in its place that is no file.
        return -1

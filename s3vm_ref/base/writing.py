"""Write files without losing any of the user's.

A command calls `check_outputs` before its work, and then writes each file through `writing`.
"""

import os
import shutil
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from stat import S_ISREG
from typing import IO, Any, BinaryIO, TypeAlias

FileName: TypeAlias = str | os.PathLike[str]
Identity: TypeAlias = tuple[int, int]  # a file's device and inode, which all its names share

MOST_LINKS = 40  # as in Linux; a loop of links ends here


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
    read = {_stream_identity(sys.stdin) if name == "-" else _identity(name) for name in inputs}
    read.discard(None)
    flags: dict[Identity | str, str] = {}
    if prints and (printed := _stream_identity(sys.stdout)):
        if printed in read:
            raise ValueError("standard output is an input, which is never overwritten")
        flags[printed] = "standard output"
    for flag, name in outputs.items():
        if name is None:
            continue
        path = output_path(name)
        if _identity(path) in read:
            raise ValueError(
                f"{path} is an input, which is never overwritten: give {flag} another name"
            )
        _check_writable(path)
        first = flags.setdefault(_identity(path) or os.path.normcase(os.path.realpath(path)), flag)
        if first != flag:
            raise ValueError(f"{first} and {flag} name the same file")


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
    """A file that takes the place of `name` if the block ends well, and is deleted otherwise.

    A device, a pipe or an open descriptor such as /dev/stdout is written to, and never replaced.
    """
    path = output_path(name)
    _check_writable(path)
    if _is_stream(path):
        descriptor = _descriptor(path)
        with naming(name), open(path if descriptor is None else os.dup(descriptor), "wb") as file:
            yield file
        return
    path = Path(os.path.realpath(path))  # A link stays a link.
    # The name is cut so that the draft's is not too long for the file system.
    draft = path.with_name(f".{path.name[:50]}.{os.getpid()}.part")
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


def _check_writable(path: Path) -> None:
    folder = Path(os.path.realpath(path)).parent
    if path.is_dir() or not path.parent.is_dir() or not folder.is_dir():
        raise ValueError(f"cannot write {path}: it must be a file in a folder that exists")
    if _descriptor(path) is not None:
        return
    needed = [path] if path.exists() else []
    if not _is_stream(path):
        needed.append(folder)  # The draft is made there.
    if not all(os.access(place, os.W_OK) for place in needed):
        raise ValueError(f"cannot write {path}: permission denied")
    if path.is_file():
        try:
            path.open("ab").close()  # Only this shows the lock that Excel holds on Windows.
        except PermissionError:
            raise ValueError(
                f"cannot write {path}: another program has it open, or it is locked; close it there"
            ) from None


def _is_stream(path: Path) -> bool:
    return _descriptor(path) is not None or (path.exists() and not path.is_file())


def _descriptor(path: Path) -> int | None:
    """The number of the open file that this name leads to, if it leads through /dev/fd."""
    for _ in range(MOST_LINKS):
        if path.name.isdecimal() and os.path.realpath(path.parent) == os.path.realpath("/dev/fd"):
            return int(path.name)
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


def _identity(file: FileName | int | None) -> Identity | None:
    """None unless it is a regular file: a terminal or a pipe holds nothing that could be lost."""
    try:
        status = None if file is None else os.stat(file)
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if status and S_ISREG(status.st_mode) else None


def _stream_identity(stream: IO[Any] | None) -> Identity | None:
    if stream is None:
        raise ValueError("standard input or output is closed: name a file instead")
    try:
        return _identity(stream.fileno())
    except OSError:  # A caller has put something in its place that is no file.
        return None

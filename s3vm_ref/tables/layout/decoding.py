"""From a file's name to its lines of text, without holding them all."""

import bz2
import codecs
import gzip
import io
import lzma
import shutil
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from tempfile import TemporaryFile, gettempdir
from typing import IO, Any

from bs4.dammit import UnicodeDammit

from ...base.progress import Progress
from ...base.writing import naming

BLOCK_BYTES = 2**18
COMPRESSED: dict[bytes, tuple[str, Any]] = {
    b"\x1f\x8b": ("gzip", gzip),
    **{b"BZh%d" % level: ("bzip2", bz2) for level in range(1, 10)},
    b"\xfd7zXZ": ("xz", lzma),
}
# No text has a NUL. So a byte that cannot be decoded becomes one, and both are found by one search.
_AS_NUL = "s3vm_ref.as_nul"
codecs.register_error(_AS_NUL, lambda error: ("\0", error.end))


@dataclass(frozen=True)
class DecodedText:
    start: str  # the first lines, which show how the file is laid out
    lines: Iterator[str]  # all of them, with their endings; to be read once
    output_encoding: str
    notes: list[str]


@contextmanager
def open_bytes(name: str | Path) -> Iterator[IO[bytes]]:
    """The uncompressed bytes, in a file that can be rewound."""
    with ExitStack() as stack:

        def copy(stream: IO[bytes]) -> IO[bytes]:
            spare = stack.enter_context(TemporaryFile())
            with naming(gettempdir()):
                shutil.copyfileobj(stream, spare)
                spare.seek(0)
            return spare

        file = copy(sys.stdin.buffer) if name == "-" else stack.enter_context(open(name, "rb"))
        file = file if file.seekable() else copy(file)
        for signature, (kind, module) in COMPRESSED.items():
            if starts_with(file, signature):
                try:
                    file = copy(module.open(file))
                except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
                    if getattr(error, "filename", None):  # The copy could not be written.
                        raise
                    raise ValueError(f"the {kind} file is damaged: {error}") from None
        yield file


def starts_with(file: IO[bytes], signature: bytes) -> bool:
    start = file.read(len(signature))
    file.seek(0)
    return start == signature


def read_text(file: IO[bytes], encoding: str | None, progress: Progress) -> DecodedText:
    name = _known(encoding or _shown_encoding(file))
    blocks = _blocks(file, name, progress)
    first = next(blocks, [""])
    marked = first[0].startswith("\ufeff")
    first[0] = first[0].removeprefix("\ufeff")
    note = (
        f"The file was read as {name.replace('cp1252', 'Windows-1252')}; --encoding names another."
    )
    return DecodedText(
        "".join(first),
        chain(first, chain.from_iterable(blocks)),
        # Excel takes a file without the byte-order mark for Windows-1252.
        "utf-8" if name == "utf-8" and not marked else "utf-8-sig",
        [] if encoding or name.startswith("utf") else [note],
    )


def _known(encoding: str) -> str:
    try:
        "a".encode(encoding)
    except LookupError:
        raise ValueError(f"--encoding {encoding} is unknown: try utf-8 or cp1250") from None
    return codecs.lookup(encoding).name


def _shown_encoding(file: IO[bytes]) -> str:
    """The first line beyond ASCII decides, so damage further on is refused and changes nothing."""
    line = next((line for line in file if not line.isascii()), b" ")
    dammit = UnicodeDammit(line, user_encodings=["utf-8", "windows-1252"])
    return str(dammit.detector.sniffed_encoding or dammit.original_encoding)


def _blocks(file: IO[bytes], encoding: str, progress: Progress) -> Iterator[list[str]]:
    size, lines_before = file.seek(0, io.SEEK_END), 0
    file.seek(0)
    with io.TextIOWrapper(file, encoding, errors=_AS_NUL, newline="") as text:
        while lines := text.readlines(BLOCK_BYTES):
            if "\0" in "".join(lines):
                i = next(i for i, line in enumerate(lines) if "\0" in line)
                column = lines[i].index("\0") + 1
                raise ValueError(
                    f"line {lines_before + i + 1}, character {column} is not text in {encoding}: "
                    "mend it, name another encoding with --encoding, or save the file as CSV"
                )
            progress(file.tell() / size)
            lines_before += len(lines)
            yield lines

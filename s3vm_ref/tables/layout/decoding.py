"""From a file's name to its lines of text, without holding them all."""

import bz2
import codecs
import gzip
import io
import lzma
import re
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
    usual_name = name.replace("cp1252", "Windows-1252")
    note = f"The file was read as {usual_name}; --encoding names another."
    return DecodedText(
        "".join(first),
        chain(first, chain.from_iterable(blocks)),
        # Excel takes a file without the byte-order mark for Windows-1252.
        "utf-8" if name == "utf-8" and not marked else "utf-8-sig",
        [] if encoding or name.startswith("utf") else [note],
    )


def _known(encoding: str) -> str:
    """Python's own name for an encoding."""
    try:
        "a".encode(encoding)  # Unlike a mere lookup, this fails for a codec such as hex.
    except LookupError:
        raise ValueError(f"--encoding {encoding} is unknown: try utf-8 or cp1250") from None
    return codecs.lookup(encoding).name


def _shown_encoding(file: IO[bytes]) -> str:
    """That of a byte-order mark; or else UTF-8, Windows-1252 or the library's guess, as fits first.

    The library gets only the first line beyond ASCII. Given all of them, it would hold the whole
    file in memory, and take UTF-8 with one damaged byte for Windows-1252.
    """
    line = next((line for line in file if not line.isascii()), b" ")
    dammit = UnicodeDammit(line, user_encodings=["utf-8", "windows-1252"])
    return str(dammit.detector.sniffed_encoding or dammit.original_encoding)


def _blocks(file: IO[bytes], encoding: str, progress: Progress) -> Iterator[list[str]]:
    """The file's lines, some at a time."""
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    advice = "mend it, name another encoding with --encoding, or save the file as CSV"
    with io.TextIOWrapper(file, encoding, newline="") as text:
        try:
            while lines := text.readlines(BLOCK_BYTES):
                progress(file.tell() / size)
                yield lines
        except UnicodeDecodeError as error:
            # The error knows its place only among the bytes that were read last.
            good_bytes = file.tell() - len(error.object) + error.start
            file.seek(0)
            before = re.split("\r\n?|\n", file.read(good_bytes).decode(encoding))
            place = f"line {len(before)}, character {len(before[-1]) + 1}"
            raise ValueError(f"{place} is not text in {encoding}: {advice}") from None

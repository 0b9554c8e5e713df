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
from tempfile import TemporaryFile
from typing import IO, Any

from bs4.dammit import UnicodeDammit

from ..base.progress import Progress

BLOCK = 2**18
COMPRESSIONS: dict[bytes, tuple[str, Any]] = {
    b"\x1f\x8b": ("gzip", gzip),
    **{b"BZh%d" % level: ("bzip2", bz2) for level in range(1, 10)},
    b"\xfd7zXZ": ("xz", lzma),
}
NOT_TEXT = (
    "the file is not text in UTF-8, UTF-16 or Windows-1252: "
    "name its encoding with --encoding, or save it as CSV or .xlsx"
)


@dataclass(frozen=True)
class Text:
    start: str  # the first lines, which show how the file is laid out
    lines: Iterator[str]  # all of them, with their endings; to be read once
    output_encoding: str
    notes: list[str]


@contextmanager
def open_source(name: str | Path) -> Iterator[IO[bytes]]:
    """The uncompressed bytes, in a file that can be rewound."""
    with ExitStack() as stack:

        def copy(stream: IO[bytes]) -> IO[bytes]:
            spare = stack.enter_context(TemporaryFile())
            shutil.copyfileobj(stream, spare)
            spare.seek(0)
            return spare

        file = copy(sys.stdin.buffer) if name == "-" else stack.enter_context(open(name, "rb"))
        file = file if file.seekable() else copy(file)
        for signature, (kind, module) in COMPRESSIONS.items():
            if starts_with(file, signature):
                try:
                    file = copy(module.open(file))
                except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
                    raise ValueError(f"the {kind} file is damaged: {error}") from None
        yield file


def starts_with(file: IO[bytes], signature: bytes) -> bool:
    start = file.read(len(signature))
    file.seek(0)
    return start == signature


def read_text(file: IO[bytes], encoding: str | None, progress: Progress) -> Text:
    sample = _telling_block(file)
    decoded = UnicodeDammit(
        sample, [encoding] if encoding else [], user_encodings=["utf-8", "windows-1252"]
    )
    name = codecs.lookup(_known(encoding or decoded.original_encoding or "utf-8")).name
    if not (encoding or name.startswith("utf") or name == "cp1252"):
        raise ValueError(NOT_TEXT)  # Anything else is only a guess.
    blocks = _blocks(file, name, progress)
    first = next(blocks, [""])
    marked = first[0].startswith("\ufeff")
    first[0] = first[0].removeprefix("\ufeff")
    guessed = name == "cp1252" and not encoding
    return Text(
        "".join(first),
        chain(first, chain.from_iterable(blocks)),
        # Excel takes a file without the mark for Windows-1252.
        "utf-8" if name == "utf-8" and not marked else "utf-8-sig",
        ["The file was read as Windows-1252; --encoding names another."] * guessed,
    )


def _known(encoding: str) -> str:
    try:
        "a".encode(encoding)
    except LookupError:
        raise ValueError(f"--encoding {encoding} is unknown: try utf-8 or cp1250") from None
    return encoding


def _telling_block(file: IO[bytes]) -> bytes:
    """The first block beyond ASCII, cut between two characters. It stands for the whole file."""
    while (block := file.read(BLOCK)) and block.isascii():
        pass
    while not block[-2:].isascii() and len(block) < 2 * BLOCK and (more := file.read(4)):
        block += more
    return block or b" "


def _blocks(file: IO[bytes], encoding: str, progress: Progress) -> Iterator[list[str]]:
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    try:
        with io.TextIOWrapper(file, encoding, newline="") as text:
            while lines := text.readlines(BLOCK):
                if any("\0" in line for line in lines):
                    raise ValueError(f"it has a NUL character, so {NOT_TEXT}")
                progress(file.tell() / size)
                yield lines
    except UnicodeError:
        raise ValueError(
            f"the file is not text in {encoding} throughout: name its encoding with --encoding"
        ) from None

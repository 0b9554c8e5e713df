"""Spell values for a message: in a list, or in a command that can be pasted."""

import re
import shlex
import sys
from collections.abc import Iterable


def as_argument(text: object) -> str:
    """The text as one argument of a shell command, in quotes if it needs them."""
    text = str(text)
    if re.fullmatch(r"[\w./:+-]+", text):
        return text
    # cmd knows only double quotes. A POSIX shell still reads these characters inside them.
    if sys.platform != "win32" and re.search(r'[$`\\"!]', text):
        return shlex.quote(text)
    return '"' + text.replace('"', '""') + '"'


def with_value(flag: str, value: str) -> str:
    """After a space, a value such as -ve would be taken for another flag."""
    is_like_a_flag = value.startswith("-") and not re.fullmatch(r"-[0-9]*", value)
    return flag + ("=" if is_like_a_flag else " ") + as_argument(value)


def listed(items: Iterable[object], most: int = 8) -> str:
    """A list for a message: "a, b and 7 more"."""
    texts = list(map(str, items))
    more = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + more

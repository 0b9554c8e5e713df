"""Tell a class from a marker for "no label", where a text or a number could be either."""

import re
from collections.abc import Mapping, Sequence

from ...base.quoting import with_value
from ..cells.meanings import MISSING_WORDS, fold, is_missing
from ..cells.numerals import number_in
from ..features.outliers import MISSING_CODES

# People write these where they have no label, and seldom mean them as classes.
_PLACEHOLDER = re.compile(
    r"""[-\u2013\u2014.?_'"]*|#\S+[!?]|n\.[ad]\.?|\((blank|empty)\)"""
    r"|missing|unknown|(un|not )labell?ed|tbd|todo"
)
_EITHER = ("none", "nat", *MISSING_WORDS)  # as in none, mild and severe; or Na, K and Cl


def is_placeholder(name: str) -> bool:
    return _PLACEHOLDER.fullmatch(fold(name)) is not None


def doubtful_classes(names: Sequence[str]) -> list[str]:
    """Those that may stand for "no label". Two classes are needed, so of two neither does."""
    if len(names) < 3:
        return []
    numbers = {name: number for name in names if (number := number_in(name, ".")) is not None}
    negative = [name for name in numbers if numbers[name] < 0]
    highest = max((n for n in numbers.values() if n not in MISSING_CODES), default=0)

    def is_doubtful(name: str) -> bool:
        if name in numbers:  # the only negative number, or a code such as 99 far above the rest
            return negative == [name] or (
                numbers[name] in MISSING_CODES and numbers[name] > 2 * highest
            )
        is_a_sign = name == "-" and "+" in names
        return (is_placeholder(name) and not is_a_sign) or fold(name) in _EITHER

    return list(filter(is_doubtful, names))


def further_markers(sizes: Mapping[str, int], unlabeled: int, meant: Sequence[str]) -> list[str]:
    """Of classes with these sizes, those that are no labels. `unlabeled` counts other such rows.

    A file is given to have labels filled in. So without other such rows, a placeholder marks them.
    """
    doubtful = [name for name in doubtful_classes(list(sizes)) if name not in meant]
    majority = [n for n in doubtful if not unlabeled and 2 * sizes[n] > sum(sizes.values())]
    markers = [n for n in doubtful if is_placeholder(n) or (n in majority and is_missing(n))]
    if markers and not unlabeled and len(sizes) - len(markers) >= 2:
        return markers
    for name in doubtful:
        # Beside other markers, a word such as "unknown" may well be a class, but a dash hardly is.
        if name in majority or (name in markers and not name.isalpha()):
            raise either_meaning(name)
    return []


def check_short_codes(markers: Sequence[str], names: Sequence[str]) -> None:
    """Among the classes EU and AF, and beside another marker, NA may be North America."""
    if len(markers) < 2:
        return
    for marker in markers:
        alike = (name for name in names if name.isalpha() and name.isupper() == marker.isupper())
        if fold(marker) == "na" and any(len(name) == len(marker) for name in alike):
            raise either_meaning(marker)


def either_meaning(name: str) -> ValueError:
    return ValueError(
        f"the label {name!r} may be a class or may mean no label: "
        f"add {with_value('--class', name)} or {with_value('--unlabeled', name)}"
    )

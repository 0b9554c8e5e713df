"""Notice a class or a category that may be a typo for another."""

import re
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches

from .meanings import fold

SHORTEST = 3  # Shorter names differ by one letter on purpose, as A and B do.
LONG = 7  # A name of so many letters is still known after two typos.
MOST_TYPOS = 2  # A spelling that occurs more often is meant.
_FIGURES = re.compile(r"[0-9]+(?:[.,][0-9]+)?|[+<>=]|^-|-$")


def resembled(name: str, others: Sequence[str]) -> str | None:
    """The one of `others` that `name` may misspell, or shorten as "y" does "yes"."""
    by_folded = {fold(other): other for other in others}
    close = get_close_matches(fold(name), list(by_folded), n=5, cutoff=0.6)
    meant = [other for other in close if _is_typo(fold(name), other)]
    meant += [other for other in by_folded if _is_shortened(fold(name), other)]
    return by_folded[meant[0]] if meant else None


def likely_typos(counts: Mapping[str, int]) -> Iterator[tuple[str, str]]:
    """Each rare class that resembles one with at least twice its labels, and that one."""
    for name, count in counts.items():
        if count <= MOST_TYPOS:
            common = [other for other in counts if counts[other] >= 2 * count]
            if meant := resembled(name, common):
                yield name, meant


def near_spellings(names: Sequence[str], source: str) -> list[str]:
    """Warnings about names that differ only in a comma, a quote or the like, as A and A' do."""
    keys = set(map(fold, names))
    return [
        f"warning: {source} has {name!r} and {bare!r}, which were read as different"
        for name in names
        if (bare := fold(name).strip(".,;:!'\" ")) != fold(name) and bare in keys
    ]


def _is_shortened(typed: str, meant: str) -> bool:
    return typed.isalpha() and len(meant) >= SHORTEST and meant.startswith(typed)


def _is_typo(typed: str, meant: str) -> bool:
    if _FIGURES.findall(typed) != _FIGURES.findall(meant):
        return False  # "grade 1" and "grade 2", or "HIV+" and "HIV-"
    if re.sub(r"[\W_]", "", typed) == re.sub(r"[\W_]", "", meant):
        return True  # "not spam" and "not-spam"
    words = set(re.split(r"[\W_]+", typed)) ^ set(re.split(r"[\W_]+", meant))
    if max(map(len, words), default=0) < SHORTEST:
        return False  # "type A" and "type B"

    # What is left of each without the beginning and the end that they share.
    start = _shared_start(typed, meant)
    end = _shared_start(typed[start:][::-1], meant[start:][::-1])
    wrong, right = typed[start : len(typed) - end], meant[start : len(meant) - end]
    if max(len(wrong), len(right)) == 1 or (len(wrong) == 2 and wrong == right[::-1]):
        return True  # one letter added, dropped or changed, or two exchanged
    if start == 0:
        return False  # "relevant" and "irrelevant"
    return len(meant) >= LONG and bool(get_close_matches(typed, [meant], cutoff=0.8))


def _shared_start(first: str, second: str) -> int:
    """The number of letters with which both begin."""
    differing = (i for i, (one, other) in enumerate(zip(first, second)) if one != other)
    return next(differing, min(len(first), len(second)))

"""A trace as one HTML page. The words are in templates/, and this gives them what they show.

In this file and the templates, a row is its index among all m rows, from 0. The reader of the page
sees `Page.numbers[row]` instead.
"""

import base64
import inspect
import io
import re
import textwrap
import warnings
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import groupby
from pkgutil import resolve_name
from typing import Any

import jinja2
import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from ..base.arrays import Array, Floats, Ints, dense
from ..base.validation import with_default_float_errors
from ..plots import in_plane
from ..structure.paths import path_nodes
from . import pictures
from .reasons import reason
from .recording import Trace
from .steps import Algorithm3, Solve

SMALL = 40  # rows. A page shows all of so many, and of more only those that matter.
MOST_FOLLOWED = 8  # Each has its own pictures.


@with_default_float_errors
def render(page: "Page", title: str, notes: Sequence[str]) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,  # so that names and classes stay text
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "digits": _digits,
        "signed": _signed,
        "rows": _rows,
        "fraction": _fraction,
    }
    environment.globals |= {"page": page, "run": page.run, "textbook": textbook_lines, "np": np}
    environment.globals |= {"pictures": pictures, "l": page.l, "m": page.m}
    return environment.get_template("page.html").render(title=title, notes=notes)


def textbook_lines(function: str, *steps: int) -> str:
    """A function of the textbook, as "module:name": all its code, or that of some of its steps."""
    source = inspect.getsource(resolve_name(f"s3vm_ref.textbook.{function}"))
    if not steps:
        return source.rstrip()
    parts = re.split(r"^(?= *# Step \d)", source, flags=re.M)  # parts[2] begins with "# Step 2".
    shown = [parts[step].split("\n\n")[0].rstrip() for step in steps]  # An empty line ends a step.
    return textwrap.dedent("\n".join(shown))


def _digits(value: float, count: int = 3) -> str:
    """So many decimals, or so many digits of a number that is far from 1."""
    if value == 0 or 10.0**-count <= abs(value) < 1e6:
        return _minus(f"{value:.{count}f}")
    return _minus(f"{value:.{count}g}")


def _signed(value: int) -> str:
    return _minus(f"{value:+d}") if value else "0"


def _rows(count: int) -> str:
    return "1 row" if count == 1 else f"{count:,} rows"


def _fraction(share: float) -> str:
    return str(Fraction(share).limit_denominator(10**6))


def _minus(text: str) -> str:
    return text.replace("-", "\N{MINUS SIGN}")


class Page:
    """The rows that a page shows, and what its templates ask about them."""

    def __init__(
        self,
        run: Trace,
        follow: int | Sequence[int],
        numbers: ArrayLike | None,
        classes: ArrayLike | None,
    ) -> None:
        self.run, self.l, self.m = run, len(run.y), run.X.shape[0]
        self.numbers: Ints = np.arange(1, self.m + 1) if numbers is None else np.asarray(numbers)
        if self.numbers.shape != (self.m,) or len(set(self.numbers.tolist())) != self.m:
            raise ValueError(f"numbers must hold a different number for each of the {self.m} rows")
        self.has_own_numbers = numbers is not None
        self.classes = run.result.classes if classes is None else np.asarray(classes, dtype=object)
        if len(self.classes) != len(run.result.classes):
            raise ValueError(f"classes must name each of the {len(run.result.classes)} classes")
        self.is_small = self.m <= SMALL
        result = run.result
        self.labeled, self.unlabeled = (
            self.ordered(range(self.l)),
            self.ordered(range(self.l, self.m)),
        )
        self.changed = self.where(result.labels != result.svm_labels)
        proposed = result.labels if result.s3vm_labels is None else result.s3vm_labels
        self.disputed = self.where(proposed != result.svm_labels)
        self.kept = self.ordered(set(self.disputed) - set(self.changed))  # disputed, but unchanged
        self.followed = self._rows_numbered(np.ravel(follow).tolist()) or self._examples()

    def _rows_numbered(self, numbers: Sequence[int]) -> list[int]:
        if len(numbers) > MOST_FOLLOWED:
            raise ValueError(f"a page follows up to {MOST_FOLLOWED} rows, not {len(numbers)}")
        row_of = {self.numbers[row]: row for row in self.unlabeled}
        for number in numbers:
            if number not in row_of:
                some = self.names(self.unlabeled, most=5)
                raise ValueError(
                    f"row {number} is no unlabeled row, so it cannot be followed. Those are {some}"
                )
        return [row_of[number] for number in dict.fromkeys(numbers)]

    def _examples(self) -> list[int]:
        """A row that changed, and one that did not: a disputed one, if there is any."""
        unchanged = self.kept or self.ordered(set(self.unlabeled) - set(self.changed))
        return self.changed[:1] + unchanged[:1]

    def ordered(self, rows: Iterable[int]) -> list[int]:
        return sorted(map(int, rows), key=lambda row: self.numbers[row])

    def where(self, among_unlabeled: Array) -> list[int]:
        """The rows at which a mask of the u unlabeled rows is true."""
        return self.ordered(self.l + np.flatnonzero(among_unlabeled))

    def shown(self, rows: Sequence[int], most: int = 12) -> list[int]:
        """Those that a table has room for. Followed, changed and disputed rows are preferred."""
        if self.is_small:
            return list(rows)
        by_interest = dict.fromkeys([*self.followed, *self.changed[:5], *self.kept[:5], *rows])
        among = set(rows)
        return self.ordered([row for row in by_interest if row in among][:most])

    def names(self, rows: Iterable[int], most: int | None = None) -> str:
        """The rows' numbers as text, such as "3, 5 and 12 more". It never says "and 1 more"."""
        numbers = sorted(self.numbers[list(rows)].tolist())
        if most is None or len(numbers) <= most + 1:
            return ", ".join(map(str, numbers))
        return f"{', '.join(map(str, numbers[:most]))} and {len(numbers) - most:,} more"

    def grouped(self, rows: Sequence[int], key: Callable[[int], Hashable]) -> list[list[int]]:
        """The rows with equal keys together, the largest groups first."""
        groups = defaultdict(list)
        for row in rows:
            groups[key(row)].append(row)
        return sorted(groups.values(), key=len, reverse=True)

    def label(self, row: int) -> Any:
        return self.classes[self.run.result.scores[row - self.l].argmax()]

    def reason(self, row: int) -> str:
        """Why the row got its label. Hyphens become minus signs, except as in 1e-05."""
        return re.sub(r"(?<![a-z])-", "\N{MINUS SIGN}", reason(self.run, row - self.l))

    def by_reason(self, rows: Sequence[int]) -> list[list[int]]:
        return self.grouped(rows, lambda row: (self.reason(row), self.label(row)))

    def features(self, row: int) -> Floats:
        return np.asarray(dense(self.run.X[row : row + 1])[0])

    @property
    def are_all_equal(self) -> bool:
        return all(np.array_equal(self.features(row), self.features(0)) for row in range(self.m))

    @cached_property
    def rounds(self) -> list[list[Solve]]:
        assert self.run.tsvm
        return [list(own) for _, own in groupby(self.run.tsvm.solves, lambda solve: solve.s)]

    def by_paths(self, rows: Sequence[int]) -> list[list[int]]:
        """On a large page, the rows with equal paths and labels share a line."""
        rule, tsvm, l = self.run.rule, self.run.tsvm, self.l
        assert isinstance(rule, Algorithm3) and tsvm
        if self.is_small:
            return [[row] for row in rows]
        return self.grouped(
            rows, lambda row: (rule.p[row - l], rule.n[row - l], tsvm.labels[row - l])
        )

    @cached_property
    def merges(self) -> list[tuple[list[int], list[int]]]:
        assert isinstance(self.run.rule, Algorithm3)
        return list(self.run.rule.tree.merged_rows())

    def climb(self, row: int, most: int = 10) -> list[int]:
        """The merges, from 0, by which a row's cluster grows until it holds a label of each class.

        Of more than `most`, these are the first, and those at and just before meeting each class.
        """
        assert isinstance(self.run.rule, Algorithm3)
        paths = [path_nodes(self.run.rule.tree, self.run.y, row, label)[1:] for label in (1, -1)]
        nodes = max(paths, key=len)
        if len(nodes) > most:
            nodes = sorted({nodes[0], *paths[0][-2:], *paths[1][-2:]})
        return [node - self.m for node in nodes]  # Merge i makes node m + i.

    def labeled_among(self, rows: Iterable[int], label: int) -> list[int]:
        return [row for row in rows if row < self.l and self.run.y[row] == label]

    def picture(self, draw: Callable[..., None], *arguments: Any, height: float = 3.2) -> str:
        """The address of an image that holds the picture itself."""
        # A class named "$5-$9" is no formula. One in a script that the font lacks is in the text.
        with rc_context({"text.parse_math": False}), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing|.*constrained_layout not applied")
            figure, image = Figure(figsize=(7.5, height), layout="constrained"), io.BytesIO()
            draw(figure.subplots(), *arguments)
            figure.savefig(image, format="png", dpi=110)
        return "data:image/png;base64," + base64.b64encode(image.getvalue()).decode()

    def plane(self, labels: Array) -> str:
        """A picture of the rows with these labels, in the caller's own classes."""
        named = range(self.m) if self.is_small else self.followed
        names = {row: int(self.numbers[row]) for row in named}
        return self.picture(
            pictures.labels_in_plane, self.run, self._plane, labels, names, self.classes
        )

    @cached_property
    def _plane(self) -> Floats:
        return in_plane(self.run.X)

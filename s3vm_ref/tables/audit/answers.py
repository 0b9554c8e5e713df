"""Refuse a label column whose cells are not a person's answers for the rows that they stand in."""

from collections.abc import Sequence

import numpy as np

from ...base.arrays import Ints, Mask
from ...base.quoting import listed, with_value
from ..cells.meanings import quoted
from ..cells.numerals import is_number
from ..cells.spelling import resembled
from ..layout.table import Table
from .keys import START_AGAIN, MarkedResult

UNLIKELY = 0.001  # An honest file is refused with about this chance, or less.
FEWEST_OF_OTHER_CLASSES = 10  # Predictions of nearly one class agree with any order alike.
AS_TYPED = "If the cells are as you mean them, add --as-typed"


def check_classes(
    table: Table, result: MarkedResult, names: Sequence[str], answers: Ints, meant: Ints
) -> None:
    """The answers must be in the words of the result's classes, or be `meant` as new ones."""
    known = len(result.names)
    for code in range(known):
        now = answers[result.given & (result.labels == code)]
        if np.all(now >= known):
            raise ValueError(
                f"the class {names[code]!r} was renamed to {quoted(names[now[0]])}, by you or by a "
                "spreadsheet, so all its predictions would count as wrong: put the name back "
                "until the audit is done"
            )
    new = {code: name for code, name in enumerate(names) if code >= known and code not in meant}
    typos = {code: like for code in new if (like := resembled(new[code], result.names))}
    if typos:
        causes = (
            f"{table.place(int(np.argmax(answers == code)))} has {quoted(new[code])}, "
            f"which resembles the class {like!r}"
            for code, like in typos.items()
        )
        flag = with_value("--new-class", new[next(iter(typos))])
        raise ValueError(f"{listed(causes)}: correct it, or add {flag} if it is a class of its own")

    typed = answers[result.marked & (answers >= 0)]
    are_most = 2 * np.isin(typed, list(new)).sum() > max(len(typed), 2)
    kinds = set(map(is_number, result.names))  # to notice 1 among words, or a word among numbers
    if are_most or any(is_number(name) not in kinds for name in new.values()):
        raise ValueError(
            f"the classes are {listed(map(quoted, result.names))}, but the answers have "
            f"{listed(map(quoted, new.values()))}: answer with the names of the classes, or add "
            f"{with_value('--new-class', next(iter(new.values())))} for each class that is new"
        )


def check_not_sorted(table: Table, result: MarkedResult, answers: Ints) -> None:
    """A few labels may be corrected, skipped or added. Sorting apart from the keys moves many."""
    changed = result.given & (answers != result.labels)
    lost = changed | (result.marked & (answers < 0))
    gained = ~result.given & ~result.marked & (answers >= 0)
    expected = np.sum(result.given | result.marked)
    if changed.sum() > max(1, result.given.sum() / 3):
        sign = f"many of the given labels have changed, as on {places(table, changed)}"
    elif min(lost.sum(), gained.sum()) > max(2, expected / 5):
        sign = f"labels have moved to rows that were not marked, such as {places(table, gained)}"
    else:
        return
    raise ValueError(f"{sign}. If only some of the columns were sorted, {START_AGAIN}. {AS_TYPED}")


def check_not_filled_down(table: Table, result: MarkedResult, answers: Ints) -> None:
    """Refuse it if every answer in an unmarked row repeats the one above, too often for chance."""
    drawn = answers[result.marked & (answers >= 0)]
    # The chance that two rows in turn have one class, by Laplace's rule: (alike + 1) / (pairs + 2).
    alike = (1 + np.sum(drawn[1:] == drawn[:-1])) / (1 + max(1, len(drawn)))
    others = ~result.given & ~result.marked & (answers >= 0)
    repeats = others & np.append(False, answers[1:] == answers[:-1])
    if np.array_equal(repeats[1:], others[1:]) and alike ** repeats.sum() < UNLIKELY:
        raise ValueError(
            f"{repeats.sum():,} rows that were not marked just repeat the label above them, as on "
            f"{places(table, repeats)}, which contradicts what the checked rows show. If the "
            f"column was filled down, empty the cells that are no answers. {AS_TYPED}"
        )


def check_marked_rows_not_sorted(result: MarkedResult, answers: Ints) -> None:
    """Refuse answers that stand in one block for each class, and do not follow the predictions.

    Sorting or filling down under a filter does that, and leaves the other rows alone.
    A table may truly be in the order of its classes, but then the predictions show it too.
    """
    drawn = answers[result.marked & (answers >= 0)]
    runs = 1 + np.count_nonzero(np.diff(drawn))
    if runs == len(np.unique(drawn)) and agree_by_chance(result, answers):
        raise ValueError(
            "the marked rows' answers stand in one block for each class, and agree with the "
            f"predictions only by chance. If they were sorted or filled down, {START_AGAIN}. "
            f"{AS_TYPED}"
        )


def agree_by_chance(result: MarkedResult, answers: Ints) -> bool:
    """Whether the answers match the predictions no better than they would in a random order."""
    checked = result.marked & (answers >= 0)
    drawn, predicted = answers[checked], result.labels[checked]
    shares = np.bincount(predicted, minlength=answers.max() + 1) / max(1, len(drawn))
    if np.sum(predicted != shares.argmax()) < FEWEST_OF_OTHER_CLASSES:
        return False
    chance = shares[drawn].mean()  # that an answer matches a prediction picked at random
    error = np.sqrt(chance * (1 - chance) / len(drawn))
    return bool(np.mean(drawn == predicted) <= chance + 2 * error)  # the usual two standard errors


def places(table: Table, rows: Mask) -> str:
    return listed(map(table.place, np.flatnonzero(rows).tolist()), most=5)

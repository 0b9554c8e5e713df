"""Stratified folds: each holds every class in about its share of the whole."""

import numpy as np

from .arrays import Ints


def deal_folds(shuffled: Ints, y: Ints, count: int) -> list[Ints]:
    """Deal the `shuffled` row numbers out to `count` folds, like cards, one class after another.

    `y[row]` is a row's class. A class with two rows or more never lies in one fold alone.
    """
    by_class = shuffled[np.argsort(y[shuffled], kind="stable")]
    return [by_class[first::count] for first in range(count)]

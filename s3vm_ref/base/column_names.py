"""Match the columns of two data frames by their names."""

from .arrays import Rows, column_names
from .quoting import listed
from .validation import as_floats


def in_order(name: str, X: Rows, expected: tuple[str, ...]) -> Rows:
    """X with its columns in the order of the `expected` names.

    Where either side has no names, or only pandas' default of 0, 1, 2, they match by position.
    """
    own = column_names(X)
    if own == expected or not own or not expected:
        return X
    missing, unknown = sorted(set(expected) - set(own)), sorted(set(own) - set(expected))
    if not (missing or unknown):
        if not len(own) == len(expected) == len(set(own)):
            raise ValueError(f"{name}'s columns cannot be matched, since two have the same name")
        position = {column: j for j, column in enumerate(own)}
        return as_floats(name, X, 2)[:, [position[column] for column in expected]]
    if _only_numbered(own) or _only_numbered(expected):
        return X
    faults = []
    if missing:
        faults.append(f"lacks the columns {listed(map(repr, missing), most=10)}")
    if unknown:
        faults.append(f"has the unknown columns {listed(map(repr, unknown), most=10)}")
    raise ValueError(f"{name} {' and '.join(faults)}; columns are matched by name")


def _only_numbered(names: tuple[str, ...]) -> bool:
    return all(name == str(position) for position, name in enumerate(names))

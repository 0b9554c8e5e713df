"""Fast programs with bugs that can be switched on one at a time, in a folder for each component.

They were written from the algorithms alone, without sight of the checker that they measure; only
method/joined.py was not. A module's PROGRAMS lists `(inputs, function, bugs)`. The function is
right when it is called plainly, and has one fault when it is given `bug=` one of its `bugs`.
`inputs` is "rows" or "matrix", as for the check; for a whole method it is the method's name.
"""

from importlib import import_module
from pkgutil import walk_packages


def programs():
    """Each program's component, module, inputs, function and bugs."""
    for found in walk_packages(__path__, f"{__name__}."):
        *_, folder, module = found.name.split(".")
        for program in getattr(import_module(found.name), "PROGRAMS", ()):
            yield folder.replace("_", "-"), module, *program

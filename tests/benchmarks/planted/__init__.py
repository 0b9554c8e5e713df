"""Fast programs with bugs that can be switched on one at a time, in a folder for each component.

They are model-written. A bug is here because the tiny cases miss it, so it shows why some larger
kind of input is needed; those of method/joined.py also choose the proven cases. A module's PROGRAMS
lists `(inputs, function, bugs)`. The function is right when it is called plainly, and has one fault
when it is given `bug=` one of its `bugs`. `inputs` is "rows" or "matrix", as for the check; for a
whole method it is the method's name.
"""

from importlib import import_module
from pkgutil import walk_packages


def programs():
    """Each program's component, module, inputs, function and bugs."""
    for found in walk_packages(__path__, f"{__name__}."):
        *_, folder, module = found.name.split(".")
        for program in getattr(import_module(found.name), "PROGRAMS", ()):
            yield folder.replace("_", "-"), module, *program

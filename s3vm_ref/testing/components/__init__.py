"""A folder for each thing to check. A new one needs its folder, and a line in setup.cfg.

__init__.py  COMPONENT, which says how a candidate is called, and has the reference
inputs.py    what it is tried on: tiny cases, and kinds of larger ones
judge.py     whether an answer is right, from the definitions. A judge takes the inputs and the
             answer, raises a Violation if that is wrong, and returns whether the case was
             non-trivial: one that a program which does nothing would fail
"""

from importlib import import_module
from pkgutil import iter_modules

from ..engine.component import Component

_FOLDERS = [import_module(f".{one.name}", __name__) for one in iter_modules(__path__) if one.ispkg]
COMPONENTS: dict[str, Component] = {one.COMPONENT.name: one.COMPONENT for one in _FOLDERS}

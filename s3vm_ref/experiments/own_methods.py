"""A user's own method, named MODULE:FUNCTION, with a fingerprint of the code that it can reach."""

import ast
import hashlib
import inspect
import os
import pkgutil
import site
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib import invalidate_caches
from importlib.util import cache_from_source, find_spec
from pathlib import Path
from typing import Any

from ..base.arrays import Ints, Rows
from ..base.validation import as_signs

CODE = (".py", ".so", ".pyd", ".dll", ".dylib", ".exe")
_loaded: dict[str, str] = {}  # the digest of each package, as this process imported it


@dataclass(frozen=True)
class OwnMethod:
    name: str
    folder: str  # the current one, which is searched for the module
    digests: dict[str, str]  # of its own package, and of each that it imports

    @classmethod
    def named(cls, name: str) -> "OwnMethod":
        folder = os.getcwd()
        cls(name, folder, {}).load()  # The import may add to the folders that are searched.
        method = cls(name, folder, _digests(name.partition(":")[0].partition(".")[0]))
        method.load()
        return method

    @property
    def stored_as(self) -> str:
        """Its name in the journal, where no cell of other code can match it."""
        digest = hashlib.sha256(repr(sorted(self.digests.items())).encode()).hexdigest()
        return f"{self.name}@{digest[:20]}"

    def load(self) -> Callable[..., Any]:
        if self.folder not in sys.path:
            sys.path.insert(0, self.folder)
        # A worker outlives a run, and may hold the modules as they were then.
        if any(_loaded.get(package, new) != new for package, new in self.digests.items()):
            own = {package for package, digest in self.digests.items() if ":" not in digest}
            for module in [*sys.modules]:
                if module.partition(".")[0] in own - {"s3vm_ref"}:
                    del sys.modules[module]
        _loaded.update(self.digests)
        invalidate_caches()
        try:
            function: Callable[..., Any] = pkgutil.resolve_name(self.name)
        except Exception as error:
            raise ValueError(f"cannot load {self.name} as MODULE:FUNCTION: {error!r}") from error
        if not callable(function):
            raise ValueError(f"{self.name} is not a function")
        return function

    def labels(self, X_labeled: Rows, y: Ints, X_unlabeled: Rows, **settings: Any) -> Ints:
        """The function gets copies, and those of the settings that it has parameters for."""
        function, wanted = self.load(), {}
        with suppress(ValueError):  # A compiled function may have no signature.
            parameters = inspect.signature(function).parameters
            takes_all = any(p.kind is p.VAR_KEYWORD for p in parameters.values())
            wanted = {name: v for name, v in settings.items() if takes_all or name in parameters}
        try:
            found = function(X_labeled.copy(), y.copy(), X_unlabeled.copy(), **wanted)
        except Exception as error:
            raise ValueError(f"{self.name} raised {error!r}") from error
        return as_signs(f"the answer of {self.name}", found, X_unlabeled.shape[0])


def _digests(first: str) -> dict[str, str]:
    """Follow the import statements, wherever they stand, as far as the installed packages."""
    installed = [*site.getsitepackages(), site.getusersitepackages()]
    digests, waiting = dict[str, str](), [first]
    while waiting:
        package = waiting.pop()
        if package in (*digests, "__main__") or (package in sys.stdlib_module_names - {first}):
            continue
        if not (spec := find_spec(package)):
            continue
        origin = Path(spec.origin or min(spec.submodule_search_locations or ()))
        if package != first and any(origin.is_relative_to(folder) for folder in installed):
            digests[package] = f"installed: {origin.stat().st_mtime_ns}"
            continue
        files = _code_files(origin, spec.submodule_search_locations)
        contents = b"".join(file.name.encode() + file.read_bytes() for file in files)
        digests[package] = hashlib.sha256(contents).hexdigest()
        for file in (file for file in files if file.suffix == ".py"):
            waiting += _imported(file)
            if package != "s3vm_ref":
                # Python trusts its compiled copy after an edit that keeps the size and the second.
                with suppress(OSError):
                    os.unlink(cache_from_source(str(file)))
    return digests


def _code_files(origin: Path, folders: list[str] | None) -> list[Path]:
    """A whole package; or one module, with the libraries and programs beside it."""
    if folders:
        files = [file for folder in folders for file in Path(folder).rglob("*")]
    else:
        files = [file for file in origin.parent.iterdir() if file.suffix != ".py" or file == origin]
    return sorted(
        file
        for file in files
        if file.is_file()
        and (file.suffix in CODE or (not file.suffix and os.access(file, os.X_OK)))
    )


def _imported(file: Path) -> Iterator[str]:
    with suppress(SyntaxError):  # Such a file imports nothing.
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                yield node.module.partition(".")[0]

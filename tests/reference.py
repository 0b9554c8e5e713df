"""Write docs/api.md from the docstrings, with griffe2md: python tests/reference.py"""

import inspect
import pkgutil
import re
import textwrap
from importlib import import_module
from pathlib import Path

import griffe
import griffe2md

ROOT = Path(__file__).parent.parent
PAGE = ROOT / "docs" / "api.md"
MODULES = (
    *("", ".estimators", ".kernels", ".svm", ".structure", ".selection", ".scaling", ".plots"),
    *(
        ".textbook",
        ".testing",
        ".testing.strategies",
        ".testing.properties",
        ".experiments.data",
        ".experiments.runner",
        ".experiments.comparison",
    ),
)
OPENING = """# API reference

Made from the docstrings by `python tests/reference.py`. [The library](library.md) and
[its parts](parts.md) have examples. A function is followed by the record that it returns.
"""
STYLE = {
    "heading_level": 3,
    "line_length": 1000,  # Else the page would depend on whether a formatter is installed.
    "members_order": "source",
    "show_bases": False,
    "show_if_no_docstring": False,
    "show_object_full_path": False,
    "show_root_full_path": False,
    "show_root_members_full_path": False,
    "summary": False,
}


def offered(module, package):
    """The module's public objects, each followed by the record that it returns."""
    own = [name for name, one in module.members.items() if one.is_public and not one.is_alias]
    for name in getattr(import_module(module.path), "__all__", own):
        member = module[name].final_target if module[name].is_alias else module[name]
        if not member.is_module:
            yield member
        returned = getattr(getattr(member, "returns", None), "canonical_path", "")
        if returned.startswith("s3vm_ref.") and package[returned[9:]].is_class:
            record = package[returned[9:]]
            yield record.final_target if record.is_alias else record


def show_default_values(member):
    """Show what a caller passes: `Settings.C` becomes 10.0, and a strategy has no `draw`."""
    real = inspect.signature(pkgutil.resolve_name(member.path)).parameters
    if "draw" in member.parameters and "draw" not in real:  # Hypothesis supplies it.
        del member.parameters["draw"]
    for parameter in member.parameters:
        default = getattr(real.get(parameter.name), "default", None)
        if isinstance(default, (str, int, float)):
            parameter.default = repr(default)


def fields(record):
    """A record's fields, with the comments above and beside them."""
    found = re.findall(
        r"((?:    #.*\n)*)    ([a-zA-Z]\w*): [^#\n]*(#.*)?", record.source.split("def ")[0]
    )
    for above, name, beside in found:
        comment = " ".join(f"{above} {beside}".replace("#", "").split())
        yield f"- `{name}`: {comment}" if comment else f"- `{name}`"


def entry(member):
    real = pkgutil.resolve_name(member.path)
    is_record = getattr(getattr(real, "__dataclass_params__", None), "frozen", False)
    style = STYLE | {"inherited_members": member.name == "TSVM"}  # Once is enough.
    if member.is_class and is_record:
        lines = [line for one in [*member.mro()[::-1], member] for line in fields(one)]
        description = member.docstring.value if member.docstring else ""
        member.docstring = griffe.Docstring("\n".join([description, "", *lines]))
        style |= {"merge_init_into_class": False}
    elif member.is_function or (member.is_class and member.parameters):
        show_default_values(member)
    elif member.is_attribute:
        style |= {"show_if_no_docstring": True}
    assert member.docstring or member.is_attribute, f"{member.path} needs a docstring"
    return griffe2md.render_object_docs(member, style, format_md=True)


def page():
    package, parts, shown = griffe.load("s3vm_ref", search_paths=[ROOT]), [OPENING], set()
    for suffix in MODULES:
        module = package[suffix[1:]] if suffix else package
        parts += [f"## `{module.path}`\n", f"{module.docstring.value}\n"]
        for member in offered(module, package):
            if member.path not in shown:
                parts.append(entry(member))
                shown.add(member.path)
    return re.sub(r"```python\n(.*)", wrapped, "\n".join(parts))


def wrapped(signature):
    return "```py\n" + textwrap.fill(
        signature[1], 96, subsequent_indent="    ", break_on_hyphens=False
    )


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")

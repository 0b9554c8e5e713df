"""What MkDocs needs to show the repository's Markdown as it is."""

import html
import posixpath
import re
from pathlib import Path

import griffe
from latex2mathml.converter import convert
from mkdocs.structure.files import File

from s3vm_ref.cli.main import main

ROOT = Path(__file__).parents[2]
TEXTBOOK = "s3vm_ref/textbook"
LINK = re.compile(r"(?<=\]\()(?!https?:)[^)#\s]+")
CODE = (".py", ".c", ".sh")
FORMULA = re.compile(r'(<(span|div) class="arithmatex">)\s*\\[(\[](.*?)\\[)\]]\s*(?=</\2>)', re.S)


def on_files(files, config):
    """Add the pages, the files that they link to, the textbook and an example trace."""
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), ROOT / "datasets" / "README.md"]
    linked = {
        (page.parent / target).resolve()
        for page in pages
        for target in LINK.findall(page.read_text("utf-8"))
    }
    textbook = sorted(ROOT.glob(f"{TEXTBOOK}/**/*.py"), key=lambda path: (len(path.parts), path))
    for path in {*pages, *linked, *textbook}:
        if path.is_file():  # MkDocs reports the links to any other.
            files.append(_file(config, path.relative_to(ROOT).as_posix(), path))

    names = [path.relative_to(ROOT / TEXTBOOK).as_posix() for path in textbook]
    index = "# The textbook\n\n" + "".join(f"- [`{name}`]({name})\n" for name in names)
    files.append(File.generated(config, f"{TEXTBOOK}/index.md", content=index))
    trace = ROOT / "build" / "example-trace.html"
    trace.parent.mkdir(exist_ok=True)
    if main(["trace", str(ROOT / "docs/examples/strips.csv"), "--scale=none", "-o", str(trace)]):
        raise RuntimeError("the example trace failed")
    files.append(File.generated(config, "docs/example-trace.html", abs_src_path=str(trace)))
    return files


def _file(config, name, path):
    """A source file becomes a page that shows it."""
    if path.suffix not in CODE:
        return File.generated(config, name, abs_src_path=str(path))
    page = f"# `{name}`\n\n````{path.suffix[1:]}\n{path.read_text('utf-8')}````\n"
    return File.generated(config, f"{name}.md", content=page)


def on_page_markdown(markdown, page, **_):
    def to_page(link):
        target = posixpath.normpath(posixpath.join(posixpath.dirname(page.file.src_uri), link[0]))
        if target == TEXTBOOK:
            return posixpath.join(link[0], "index.md")
        return f"{link[0]}.md" if target.endswith(CODE) else link[0]

    if page.file.src_uri.removesuffix(".md").endswith(CODE):
        return markdown
    return LINK.sub(to_page, markdown).replace("<details>", "<details markdown>")


def on_page_content(content, **_):
    """Formulas become MathML, which a browser shows without a script."""

    def as_mathml(formula):
        opening, tag, latex = formula.groups()
        # latex2mathml knows this environment only by its other name.
        latex = html.unescape(latex).replace("{aligned}", "{align*}")
        return opening + convert(latex, display="block" if tag == "div" else "inline")

    return FORMULA.sub(as_mathml, content)


class FieldComments(griffe.Extension):
    """The comments above and beside a record's field are its documentation."""

    def on_attribute_instance(self, *, attr, **_):
        decorators = attr.parent.decorators if attr.parent.is_class else []
        if not any(one.callable_path == "dataclasses.dataclass" for one in decorators):
            return
        lines, first = attr.lines_collection[attr.filepath], attr.lineno - 1
        while lines[first - 1].lstrip().startswith("#"):
            first -= 1
        comments = [line.partition("# ")[2] for line in lines[first : attr.endlineno]]
        attr.docstring = griffe.Docstring(" ".join(comments), parent=attr)

"""Copy the textbook's code into the course: python tests/excerpts.py

In a page, `<!-- textbook/svm.py: score sign -->` names the definitions that the next block shows.
"""

import ast
import re
from pathlib import Path

ROOT = Path(__file__).parent.parent
EXCERPT = re.compile(r"^(<!-- (textbook/\S+): ([\w ]+) -->\n```py\n).*?^```$", re.M | re.S)
BETWEEN_CONSTANTS = re.compile(r"^([A-Z_]+ = .*)\n\n\n(?!def )", re.M)


def definitions(path):
    source = path.read_text(encoding="utf-8")
    lines, found = source.splitlines(), {}
    for node in ast.parse(source).body:
        match node:
            case ast.FunctionDef(name=name) | ast.Assign(targets=[ast.Name(id=name)]):
                first = node.lineno - 1
                while lines[first - 1].startswith("#"):  # The comment above belongs to it.
                    first -= 1
                found[name] = "\n".join(lines[first : node.end_lineno])
    return found


def refreshed(text):
    def block(match):
        opening, module, names = match.groups()
        found = definitions(ROOT / "s3vm_ref" / module)
        code = "\n\n\n".join(found[name] for name in names.split())
        return opening + BETWEEN_CONSTANTS.sub(r"\1\n", code) + "\n```"

    return EXCERPT.sub(block, text)


if __name__ == "__main__":
    for page in ROOT.glob("docs/course/*.md"):
        page.write_text(refreshed(page.read_text(encoding="utf-8")), encoding="utf-8")

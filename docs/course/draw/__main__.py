"""Redraw the course's pictures: python docs/course/draw [FOLDER]

A picture is drawn from the variables of its page's own Python session, so the two always agree.
Each function takes a figure, and the variables that its other parameters name.
"""

import contextlib
import doctest
import inspect
import io
import sys
from pathlib import Path

import beyond
import machines
import rules
import structures
from matplotlib.figure import Figure

COURSE = Path(__file__).parent.parent
PICTURES = {  # for each page: the function, and the picture's size in inches
    "1-margin": [(machines.margin, (9, 4.6))],
    "2-kernels": [(machines.kernels, (9, 3.2))],
    "3-tsvm": [
        (machines.tsvm, (9, 3.3)),
        (machines.tsvm_wrong, (10, 2.9)),
        (machines.moons, (9, 3.1)),
    ],
    "4-kmeans": [(structures.kmeans, (7.5, 3.2))],
    "5-propagation": [(structures.propagation, (10, 3.9))],
    "6-trees": [(structures.tree, (7.5, 3.8))],
    "7-rules": [(rules.rules, (7.5, 3.2))],
    "8-safety": [(rules.safety, (10.5, 5.8))],
    "9-properties": [(machines.gap, (6, 3.6))],
    "10-blend": [(beyond.blend, (10, 4.6))],
    "11-audit": [(beyond.audit, (7, 3.8))],
    "speed": [(structures.spanning_tree, (5.5, 2.8))],
}


def session(page):
    variables = {}
    text = (COURSE / f"{page}.md").read_text(encoding="utf-8")
    with contextlib.redirect_stdout(io.StringIO()):
        for example in doctest.DocTestParser().get_examples(text):
            exec(example.source, variables)
    return variables


folder = Path(sys.argv[1]) if len(sys.argv) > 1 else COURSE / "pictures"
folder.mkdir(parents=True, exist_ok=True)
for page, pictures in PICTURES.items():
    variables = session(page)
    for draw, size in pictures:
        figure = Figure(figsize=size, layout="constrained")
        _, *wanted = inspect.signature(draw).parameters
        draw(figure, *(variables[name] for name in wanted))
        figure.savefig(folder / f"{draw.__name__.replace('_', '-')}.png", dpi=100)

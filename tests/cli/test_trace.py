import csv
import io
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from ..helpers import ROOT
from ..test_tracing import Read

EXAMPLES = ROOT / "docs" / "examples"


def test_the_nine_points_give_the_tutorials_matrices(cli):
    flags = ["--method", "propagation", "--width", 0.4, "--scale", "none", "-o", "nine.html"]
    assert cli("trace", EXAMPLES / "tutorial.csv", *flags).status == 0
    page = Read(Path("nine.html").read_text("utf-8"))

    def first_line(heading):
        return np.array(page.table(heading)[1][1:], dtype=float)

    assert_allclose(first_line("W"), [1, 0, 0.06, 0, 0, 0.01, 0, 0, 0])
    # The tutorial starts from 0.33, 0.33 and 0.34, which can change its last digit.
    by_columns = [0.36, 0.48, 1, 0.23, 0, 0.25, 0.22, 0.27, 0]
    assert_allclose(first_line("by columns"), by_columns, atol=0.0101)
    assert_allclose(
        first_line("sweep 10"), [0.58, 0.93, 1, 0.04, 0, 0.04, 0.01, 0.02, 0], atol=0.0101
    )


@pytest.mark.parametrize("flags", [[], ["--scale", "none", "--class-shares", "upper=3,lower=2"]])
def test_the_page_has_the_labels_of_label(cli, flags):
    table = EXAMPLES / "strips.csv"
    labeled = list(csv.DictReader(io.StringIO(cli("label", table, *flags).out)))
    rows = [3, 7, 10, 11, 12, 13, 16, 22]
    assert cli("trace", table, *flags, "-o", "run.html", "--follow", *rows).status == 0
    text = Read(Path("run.html").read_text("utf-8")).text
    for row in rows:
        assert f"Row {row}. Its label is “{labeled[row - 1]['predicted']}”" in text


@pytest.mark.parametrize(
    ("text", "flags", "cause"),
    [
        ("x,label\n0,a\n9,b\n1,\n", "-o in.csv", "never overwritten"),
        ("x,label\n0,a\n9,b\n1,\n", "-o old.csv", "ends in .html"),
        ("x,label\n0,a\n9,b\n1,\n", "-o old.html --follow 2", "no unlabeled row"),
        ("x,label\n0,a\n9,b\n5,c\n1,\n", "-o old.html", "takes two classes"),
        ("x,label\n0,a\n9,b\n" + "1,\n" * 4999, "-o old.html", "up to 5,000 rows"),
    ],
    ids=range(5),
)
def test_a_refusal_loses_nothing(cli, text, flags, cause):
    files = {"in.csv": text, "old.csv": "old", "old.html": "old"}
    for name, content in files.items():
        Path(name).write_text(content)
    done = cli("trace", "in.csv", *flags.split())
    assert (done.status, cause in done.err) == (2, True)
    assert {path.name: path.read_text() for path in Path().iterdir()} == files

"""Headers, row names, separators and rows that are no data, as other programs write them."""

import bz2
import csv
import io
import lzma

import numpy as np
import pandas as pd
import pytest

from ..helpers import ROOT
from ..test_layers import imports

X = [[0, 0.5], [9, 9.5], [1, 1.5], [8, 7.5]]
FRAME = pd.DataFrame(X, columns=["w", "h"]).assign(kind=["a", "b", np.nan, np.nan])
CLEAN = FRAME.to_csv(index=False)
BODY = CLEAN.partition("\n")[2]
R = '"w" "h" "kind"\n"1" 0 0.5 "a"\n"2" 9 9.5 "b"\n"3" 1 1.5 NA\n"4" 8 7.5 NA\n'


def savetxt(**options):
    file = io.StringIO()
    np.savetxt(file, np.c_[X, [1, 2, np.nan, np.nan]], **options)
    return file.getvalue()


WITH_HEADER = {
    "R": R,
    "R with commas": R.replace(" ", ","),
    "R with tabs": R.replace(" ", "\t"),
    "R with decimal commas": R.replace(".", ","),
    "R without quotes": R.replace('"', ""),
    "R with empty NA": R.replace("NA", ""),
    "R with named rows": R.replace('\n"', '\n"car no. '),
    "R with a quote in a label": R.replace('"a"', '"a \\"x\\""'),
    "R's write.csv": '"",' + R.replace(" ", ","),
    "R's write.csv2": '"";' + R.replace(" ", ";").replace(".", ","),
    "pandas' index": FRAME.to_csv(),
    "pandas' index twice": pd.read_csv(io.StringIO(FRAME.to_csv())).to_csv(),
    "pandas' shuffled index": FRAME.set_axis([70, 3, 12, 5]).to_csv(),
    "pandas with spaces": FRAME.to_csv(sep=" ", index=False),
    "spaces and decimal commas": FRAME.to_csv(sep=" ", decimal=",", index=False),
    "pandas printed": FRAME.to_string(),
    "savetxt": savetxt(header="w h kind"),
    "savetxt with commas": savetxt(header="w,h,kind", delimiter=","),
    "savetxt with comments": savetxt(header="made by me\nw h kind", footer="the end of it all"),
    "aligned": " w    h  kind\n 0  0.5  a \n 9  9.5  b\n 1  1.5  ?\n 8  7.5  ?\n",
    "aligned by tabs": "w\th\tkind\n0\t\t0.5\ta\n9\t9.5\tb\n1\t1.5\t\t?\n8\t7.5\t?\n",
    "spaces, and no empty labels": "w h kind\n0 0.5 a\n9 9.5 b\n1 1.5\n8 7.5\n",
    "commas, and no empty labels": CLEAN.replace(",\n", "\n"),
    "a title of three words": "Our small survey\n" + R.replace("kind", "label"),
    "a title with a comma": "Survey, 2026\n" + CLEAN,
    "three words above tabs": "Our small survey\n"
    + FRAME.to_csv(sep="\t", index=False, na_rep="?"),
    "comments": "# a, b, c\n" + CLEAN.replace("b\n", "b\n# the rest is open\n"),
    "Excel's sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "spaces before quotes": '"w", "h", "kind"\n0, .5, "a"\n9, 9.5, "b"\n1, 1.5, ""\n8, 7.5, ""\n',
    "a spare separator in the header": CLEAN.replace("kind", "kind,"),
    "a name used twice": CLEAN.replace("w,h", "w,w"),
    "bzip2": bz2.compress(CLEAN.encode()),
    "bzip2 -1": bz2.compress(CLEAN.encode(), 1),
    "xz": lzma.compress(CLEAN.encode()),
}
WITHOUT_HEADER = {
    "commas": BODY,
    "a comment above": "# my data\n" + BODY,
    "spare separators": BODY.replace("\n", ",\n"),
    "UCI's spaces": BODY.replace(",\n", ",?\n").replace(",", "  "),
    "savetxt": savetxt(),
}


@pytest.mark.parametrize("form", WITH_HEADER)
def test_each_form_gives_the_clean_table_and_its_output_does_too(label, examples, form):
    for content in (WITH_HEADER[form], label(WITH_HEADER[form]).raw):
        found = examples(content)
        assert (found.X.tolist(), found.classes.codes.tolist()) == (X, [0, 1, -1, -1])


@pytest.mark.parametrize("form", WITHOUT_HEADER)
def test_a_table_without_a_header_needs_its_flag_once(label, examples, form):
    refused = label(WITHOUT_HEADER[form])
    assert refused.status == 2
    assert "--no-header" in refused.err
    output = label(WITHOUT_HEADER[form], "--no-header").raw
    assert output.startswith(b"#1")
    for content, header in ((WITHOUT_HEADER[form], False), (output, False), (output, None)):
        found = examples(content, header=header)
        assert (found.X.tolist(), found.classes.codes.tolist()) == (X, [0, 1, -1, -1])


@pytest.mark.parametrize(
    "text",
    [
        "red,small,yes\nblue,big,no\nred,small,yes\nblue,big,no\nred,small,\n",
        "red,small,\nblue,big,no\nred,small,yes\nblue,big,no\nred,small,yes\n",
        "red,?,maybe\nblue,big,no\nred,small,yes\nblue,big,no\nred,small,\n",
        "1,4\n2,5,a\n3,6,b\n4,7,a\n5,8\n",
        "1,,\n2,5,a\n3,6,b\n4,7,a\n5,8,\n",
        "low,1.5,first\nhigh,2,second\nlow,3,third\nhigh,4,\nlow,4,\n",
        "1.5,target\n9,decoy\n2,target\n8,\n3,\n",
    ],
)
def test_a_first_row_of_data_is_never_swallowed(label, document, text):
    assert "line 1 looks like data" in label(text).err
    assert len(document(text, header=False).table["#1"]) == 5


def test_a_header_of_numbers_needs_a_word_from_the_user(label):
    text = "2019,2020,kind\n0,1,a\n9,9,b\n1,1,\n"
    assert "--header" in label(text).err
    assert label(text, "--header").out == label(text, "--label-column", "kind").out != ""
    assert label(text.replace("kind", "label")).status == 0


def test_row_names_come_back_as_r_wrote_them(label):
    done = label(R.replace(" ", ","))
    assert done.out.splitlines()[:2] == ["w,h,kind,predicted,source", "1,0,0.5,a,a,given"]
    assert "names the rows" in done.err


def test_row_names_beside_text_columns(examples):
    rows = ["red small yes", "blue big no", "red small NA", "blue big NA"]
    text = "colour size ok\n" + "".join(f"r{i} {row}\n" for i, row in enumerate(rows))
    assert examples(text).columns.names == ["colour", "size"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x,kind,site\n0,a,north\n1,,south\n9,b,north\n8,,south\n", "but 'kind' could hold"),
        ("kind,x\n" + "".join(f"{'ab?'[i % 3]},{i}.5\n" for i in range(30)), "but 'kind' could"),
        ("% Iris\n@RELATION iris\n@attribute x real\n@data\n1,a\n2,b\n", "ARFF"),
        ('[{"x": 1, "label": "a"},\n{"x": 2, "label": "b"}]', "JSON"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "old .xls"),
        (CLEAN + CLEAN, "line 6 repeats the header"),
        ("x,label\n1,5,a\n1,7,b\n2,5,\n", "line 2 has 3 cell"),
        ("x,label\n1,a,\n2,b,\n3,5,a\n", "line 4 has 3 cell"),
        ("label,x,y\na,1,2\nb,2,3\n,3\n", "line 4 has 2 cell"),
        ('w h kind\n0 0 "a\n9 9 b\n', "line 2 has a misplaced or unclosed quote"),
        ("x,label\n1,a\n2,b\n3," + "c" * 10_000_001, "line 4 has a cell of over 10,000,000"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_what_is_unclear_is_refused_by_its_cause(label, text, cause):
    done = label(text)
    assert (done.status, done.out) == (2, "")
    assert cause in done.err


@pytest.mark.parametrize(
    ("last", "lines"),
    [
        ("Total,10,", [6]),
        ("all,10,", [6]),
        ("Mean,2.5,\nSD,1.3,", [6, 7]),
        ("Total,10,2\nSource: made up,,", [6, 7]),
        ("Sum:,10,\nAverage,2.5,", [6, 7]),
        ("e,2.5,", []),
        ("e,11,", []),
    ],
)
def test_a_total_is_left_out_and_stays_in_the_output(label, last, lines):
    text = f"id,x,label\na,1,p\nb,4,q\nc,2,\nd,3,\n{last}\n"
    out = label(text, "--ignore", "id").out.splitlines()
    assert [row.rsplit(",", 2)[0] for row in out] == text.splitlines()
    assert [n for n, row in enumerate(out, 1) if row.endswith(",,")] == lines
    assert ",,\n" not in label(text, "--ignore", "id", "--all-rows").out


@pytest.mark.parametrize("last", ["Total,,2", "Total,10,2", "Summe,,", "Grand Total,10,4"])
def test_the_count_in_a_totals_row_is_no_class(examples, last):
    found = examples(f"y,x,label\n0,1,p\n9,4,q\n1,2,\n8,3,\n{last}\n")
    assert (found.classes.names, found.X.shape) == (["p", "q"], (4, 2))


@pytest.mark.parametrize(
    "text", ["x,label\n1,a\n2,b\n3,\n", "label,x,y\ngood,1,5\npoor,7,2\n,3,3\naverage,9,1\n"]
)
def test_a_row_that_only_resembles_a_total_is_data(document, text):
    assert document(text).rows == text.count("\n") - 1


def test_a_nameless_row_of_means_is_left_out(label):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 3)), columns=list("xyz"))
    frame.loc[30] = frame.mean().round(3)
    text = frame.assign(label=["a", "b", *[""] * 29]).to_csv(index=False)
    assert "The totals on line 32 were left out" in label(text).err
    assert "totals" not in label(text[: text.rindex("\n", 0, -1)]).err


def test_many_classes_are_read_if_their_column_is_named(label):
    text = "x,kind\n" + "".join(f"{2 * i},c{i}\n" for i in range(25)) + "48,\n"
    assert "--label-column" in label(text).err
    assert label(text, "--label-column", "kind", "--method", "svm").status == 0


def test_a_long_cell_comes_back(label):
    text = f"note,x,label\n{'z' * 140_000},0,a\nb,9,b\nc,1,\n"
    rows = list(csv.reader(label(text, "--ignore", "note").out.splitlines()))
    assert rows[1][0] == "z" * 140_000


def test_a_separator_can_be_named(examples):
    text = "a;b,label\nx;y,p\nx;z,q\nx;y,\nx;z,\n"
    assert examples(text, separator=",").columns.names == ["a;b"]


def test_no_step_of_reading_imports_a_later_one():
    steps = ["cells", "layout", "features", "labels", "documents", "audit"]
    for i, step in enumerate(steps):
        for path in ROOT.glob(f"s3vm_ref/tables/{step}/*.py"):
            names = [name.split(".") for name in imports(path.relative_to(ROOT))]
            assert not {n[2] for n in names if n[1:2] == ["tables"]} & set(steps[i + 1 :]), path

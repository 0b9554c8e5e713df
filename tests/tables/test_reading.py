import csv
import gzip

import pandas as pd
import pytest
from numpy.testing import assert_allclose

from s3vm_ref.tables.cells.numerals import number_in, to_float, to_floats

CLEAN = "größe,weight,label\n0.5,10,café\n9.5,12,thé\n1.25,11,\n8.75,12,\n2,10,café\n7,11,\n"
PREDICTED = ["café", "thé", "café", "thé", "café", "thé"]
SAVED = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": "\n".join(
        ",".join(f'"{cell.replace(".", ",")}"' for cell in line.split(","))
        for line in CLEAN.splitlines()
    ),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n,,\n"),
    "title": "Harvest 2026\n\n" + CLEAN,
    "padded title": "Harvest 2026,,\n,,\n" + CLEAN,
    "spaces": CLEAN.replace(",", " , "),
    "letter case": CLEAN.replace("label", "LABEL").replace("2,10,café", "2,10,CAFÉ"),
    "decomposed accents": CLEAN.replace("2,10,café", "2,10,cafe\u0301"),
    "question marks": CLEAN.replace(",\n", ",?\n"),
    "NA": CLEAN.replace(",\n", ",NA\n"),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "but not in the header": CLEAN.replace("\n", ",\n").replace("label,", "label"),
    "gzip": gzip.compress(CLEAN.encode(), mtime=0),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_file_as_people_save_it_gives_the_clean_result(label, examples, form):
    done = label(SAVED[form])
    lines = done.out.splitlines()
    rows = csv.DictReader(lines, delimiter=lines[0][-len("source") - 1])
    assert [row["predicted"] for row in rows] == PREDICTED
    assert examples(SAVED[form]).X[:3].tolist() == [[0.5, 10], [9.5, 12], [1.25, 11]]
    assert done.raw.startswith(b"\xef\xbb\xbf") == (
        form in ("byte-order mark", "UTF-16", "Windows-1252")
    )


def test_cells_come_back_as_they_were(label):
    text = 'id;x;label\r\n007; 1,50 ;A\r\n"a;\r\nb";9,0;b\r\n=1+1;2e0;?\r\n'
    assert label(text, "--ignore", "ID").out == (
        "id;x;label;predicted;source\r\n007; 1,50 ;A;A;given\r\n"
        '"a;\r\nb";9,0;b;b;given\r\n=1+1;2e0;?;A;svm\r\n'
    )


def test_categories_and_gaps_are_encoded_and_reported(examples):
    found = examples(b"x,colour,void,label\n1,red,,a\n?,Red ,,b\n5,blue,,\n6,,,\n8,red,,\n")
    assert_allclose(found.X, [[1, 0, 1], [5, 0, 1], [5, 1, 0], [6, 0.25, 0.75], [8, 0, 1]])
    notes = " ".join(found.notes)
    for said in ("used: x, colour.", "encoded: blue, red.", "'x': 1 missing", "'void' is empty"):
        assert said in notes


@pytest.mark.parametrize(
    ("cells", "markers", "names", "codes"),
    [
        (["-1", "1", "+1", "1.0", ""], [], ["-1", "1"], [0, 1, 1, 1, -1]),
        (["0", "1", "-1"], ["-1"], ["0", "1"], [0, 1, -1]),
        (["10", "9", "n/a"], [], ["9", "10"], [1, 0, -1]),
        (["None", "some", "TODO"], ["todo"], ["None", "some"], [0, 1, -1]),
        (["01", "02", "?"], [], ["01", "02"], [0, 1, -1]),
    ],
)
def test_classes(examples, cells, markers, names, codes):
    text = "x,label\n" + "".join(f"{i},{cell}\n" for i, cell in enumerate(cells))
    classes = examples(text, unlabeled=markers).classes
    assert (classes.names, classes.codes.tolist()) == (names, codes)


def test_the_label_column_is_named_usual_or_last(examples):
    text = b"Class,x,y\na,1,0\nb,2,1\n,3,\n"
    assert examples(text).classes.names == ["a", "b"]
    assert examples(text, label_column=" Y").classes.names == ["0", "1"]
    assert examples(text, ignore=["class"]).classes.names == ["0", "1"]


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("x,label\n1,0\n9,1\n2,-1\n", "--unlabeled -1"),
        ("row,x,label\n1,1,a\n2,9,b\n3,2,\n4,2,\n5,8,\n", "'row' only numbers the rows"),
        ("ID,x,label\n71,1,a\n2,9,b\n35,2,\n40,2,\n9,8,\n", "'ID' only numbers the rows"),
        ("x,label\n1,>50K\n9,<=50K\n2,>50K.\n3,\n", "Read as one class: '>50K', '>50K.'"),
        ("x,label\n1,A\n9,B\n2,A'\n3,\n", "has \"A'\" and 'a'"),
        ("x,label\n1,a\n9,b\n2,\n?,?\n", "1 row(s) have no feature, first on line 5"),
        ("x,label\n1,a\n9,b\n", "every row has a label"),
    ],
)
def test_warnings(label, text, warning):
    done = label(text)
    assert done.status == 0
    assert warning in done.err
    assert "warning" not in label(CLEAN).err


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("x,label\n", "no rows"),
        ("x\n1\n2\n", "only one column"),
        pytest.param(pd.DataFrame({"x": [1]}).to_parquet(), "the file is Parquet", id="parquet"),
        (b"ARROW1\0\0\xff\xff", "the file is Feather"),
        (b"PK\x03\x04\0\0\x81\x8d\0", "not text"),
        (b"\x1f\x8b\x08broken", "gzip file is damaged"),
        ("1,5,a\n2,6,b\n3,7,\n", "line 1 looks like data"),
        (CLEAN.replace("8.75", "high"), "line 5, column 'größe': 'high' is not a number"),
        (CLEAN.replace("8.75", "inf"), "line 5, column 'größe'"),
        (CLEAN.replace("8.75", "1e999"), "too large"),
        (CLEAN.replace("8.75", "8,75"), "line 5 has 4 cell"),
        (CLEAN.replace("8.75,", ""), "line 5 has 2 cell"),
        (CLEAN.replace("8.75", '"8.75'), "line 5 has a misplaced or unclosed quote"),
        (
            CLEAN.replace("8.75", '"8,75"'),
            "line 5, column 'größe': '8,75' does not have the decimal",
        ),
        (
            "x;label\n1,250;a\n2,500;b\n",
            "line 2, column 'x': '1,250' could have decimals or thousands",
        ),
        ("day,x,label\n2026-01-01,1,a\n2026-01-02,2,b\n2026-01-03,3,\n", "--ignore day"),
        ("id,x,full name,label\np,1,A,a\nq,2,B,b\nr,3,C,\n", '--ignore id "full name"'),
        (CLEAN.replace("thé", "Café"), "only the class 'café'"),
        ("label,x,class\na,1,c\nb,2,d\n", "could each hold the labels"),
        ("x,y\n" + "".join(f"1,{i}.5\n" for i in range(30)), "too many to be classes"),
    ],
)
def test_an_unclear_file_is_refused_with_its_cause(label, content, cause):
    done = label(content)
    assert (done.status, done.out) == (2, "")
    assert cause in done.err


@pytest.mark.parametrize(("mark", "value"), [("point", "1250"), ("comma", "1.25")])
def test_decimal_settles_an_ambiguous_number(label, mark, value):
    assert label("x;label\n1,250;a\n2,500;b\n1,300;\n", "--decimal", mark).status == 0
    assert number_in("1,250", {"point": ".", "comma": ","}[mark]) == float(value)


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("1 234.5", 1234.5),
        ("\u22122e-1", -0.2),
        ("-$3", -3),
        ("12%", 0.12),
        ("0.7 %", 0.007),
        ("(1.5e1%)", -0.15),
        ("($1,200)", -1200),
        ("3.50-", -3.5),
        ("(3)", None),
        ("\uff11\uff0e\uff15", 1.5),
        (".5", 0.5),
        ("1,23", None),
        ("1_0", None),
        ("--1", None),
    ],
)
def test_numerals(cell, value):
    assert number_in(cell, ".") == value
    assert_allclose(to_floats(["1", cell], "."), [1, to_float(cell, ".")], rtol=0)

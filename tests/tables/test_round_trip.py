"""Whatever a table's cells, quoting, separator, encoding and line ending, they come back."""

import csv
import io

import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

from s3vm_ref.tables.cells.meanings import fold, is_missing
from s3vm_ref.tables.cells.numerals import is_number
from s3vm_ref.tables.layout import decoding

AWKWARD = st.sampled_from([*",;|\t \"'\r\n#\\=é\ufeff\u2028\x85", '\\"', "# ", "Ã©"])
CELLS = st.lists(AWKWARD | st.characters(codec="utf-8", min_codepoint=1), max_size=4).map("".join)
NAMES = CELLS.filter(lambda cell: not is_missing(cell) and not is_number(cell))
# The others cannot be told from the bytes, and need --encoding.
EVIDENT = ("utf-8", "utf-8-sig", "utf-16", "utf-32")


def saved(rows, separator=",", quoting=csv.QUOTE_ALL, newline="\n"):
    lines = []
    for row in rows:
        line = io.StringIO()
        csv.writer(line, delimiter=separator, quoting=quoting).writerow(row)
        lines.append(line.getvalue().removesuffix("\r\n") + newline)
    return "".join(lines)


def cells_of(text, separator=","):
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))


@st.composite
def tables(draw):
    a, b, low, high = draw(st.lists(NAMES, min_size=4, max_size=4, unique_by=fold))
    rows = [["x", "note", "size", "label"]]
    for label in draw(st.permutations([a, b, "", "?", a])):
        x = draw(st.integers(-99, 99)) / 4
        rows.append([str(x), draw(CELLS), draw(st.sampled_from([low, high])), label])
    order = draw(st.permutations(range(4)))
    return [[row[j] for j in order] for row in rows]


@settings(max_examples=150)
@given(
    tables(),
    st.sampled_from(",;\t| "),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from([*EVIDENT, "cp1252", "utf-16-le", "gb18030"]),
)
@example([["x", "note", "label"], ["0", "p\rq", "α"], ["9", "", "b"]], ",", 0, "\n", "utf-8")  # noqa: RUF001
@example(
    [["note", "x", "label"], ["#", "0", "a"], ["p\tq", "9", "b"], ["", "1", ""]],
    " ",
    0,
    "\n",
    "utf-8",
)
def test_cells_and_predictions_do_not_depend_on_the_form(
    label, rows, separator, quoting, newline, encoding
):
    text = saved(rows, separator, quoting, newline)
    data = text.encode(encoding, "replace")
    assume(data.decode(encoding) == text)
    flags = ["--ignore", "note", "--method", "svm"]
    clean = label(saved(rows), *flags)
    assert clean.status == 0, clean.err
    done = label(data, *flags, *([] if encoding in EVIDENT else ["--encoding", encoding]))
    if done.status != 0:
        # Only a file that leaves its quotes off can be unclear.
        assert (done.status, done.out, quoting) == (2, "", csv.QUOTE_MINIMAL)
        assert "line " in done.err or "column" in done.err
        return
    found = cells_of(done.out, separator)
    assert [row[:-2] for row in found] == rows
    assert found == cells_of(clean.out)
    assert label(done.raw, *flags).raw == done.raw


@given(st.text(st.characters(codec="utf-8", min_codepoint=0xA1), min_size=1, max_size=3))
def test_valid_utf8_is_read_as_utf8(examples, name):
    assert f"z{name}z" in examples(f"x,label\n0,z{name}z\n1,\n9,b\n").classes.names


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16", "utf-8-sig"])
@pytest.mark.parametrize("shift", range(4))
def test_the_encoding_may_show_late_or_across_blocks(examples, monkeypatch, encoding, shift):
    monkeypatch.setattr(decoding, "BLOCK_BYTES", 64)
    text = "x,label\n" + " " * shift + "1,\n" * 38 + "0,é€é€é€\n9,b\n"
    assert examples(text.encode(encoding)).classes.names == ["b", "é€é€é€"]


def test_another_encoding_is_named_by_the_user(label):
    data = "x,label\n0,да\n9,нет\n1,\n".encode("cp1251")
    assert "read as Windows-1252; --encoding" in label(data).err
    assert label(data, "--encoding", "cp1251").out.endswith("1,,да,svm\n")
    for name, cause in (("utf-8", "not text in utf-8"), ("klingon", "unknown"), ("hex", "unknown")):
        assert cause in label(data, "--encoding", name).err
    assert "--encoding" in label("x,label\n0,、\n9,b\n".encode("shift-jis")).err


@pytest.mark.parametrize(
    ("encoding", "damage"), [("utf-8-sig", b"\xff"), ("utf-8", b"\xc3"), ("utf-16", b"\x00\xd8")]
)
def test_one_damaged_character_is_refused_with_its_place(label, encoding, damage):
    data = "x,label\n0,café\n9,thé\n1,@z\n".encode(encoding)
    done = label(data.replace(b"@\0" if encoding == "utf-16" else b"@", damage))
    assert (done.status, done.out) == (2, "")
    assert "line 4, character 3 is not text in utf-" in done.err


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_damage_far_into_a_file_is_refused_with_its_place(label, newline):
    text = "x,label\n" + "0,café\n" * 5000 + "9,thé@\n1,\n"
    data = text.replace("\n", newline).encode().replace(b"@", b"\xff")
    assert "line 5002, character 6 is not text in utf-8" in label(data).err


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("x,label\n0,a\n9,b\n1,\n".encode("utf-16-le"), "--encoding"),
        ("x,label\n0,a\0\n9,b\n1,\n", "line 2 has a NUL"),
        ("x,label\n" + "0,a\n9,b\n" * 20 + "1,\0\n", "line 42 has"),
        ("1 1:1\n-1 1:9\n" * 20 + "\0\0\0\n", "line 41 of the SVMlight file"),
    ],
    ids=["UTF-16 without its mark", "early", "late", "SVMlight"],
)
def test_a_nul_is_refused(label, monkeypatch, content, cause):
    monkeypatch.setattr(decoding, "BLOCK_BYTES", 64)
    done = label(content)
    assert (done.status, done.out) == (2, "")
    assert cause in done.err

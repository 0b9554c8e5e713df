"""Where the result goes, and what a second run does with it."""

import bz2
import gzip
import lzma
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from s3vm_ref.pipeline import METHODS
from s3vm_ref.tables.documents import table_document
from s3vm_ref.tables.layout import table

SMALL = "x,kind\n0,a\n10,b\n1,\n9,\n"
LABELED = "x,kind,predicted,source\n0,a,a,given\n10,b,b,given\n1,,a,svm\n9,,b,svm\n"
in_a_shell = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell")


def shell(line):
    command = shlex.join([sys.executable, "-m", "s3vm_ref", "label"])
    return subprocess.run(line.format(command), shell=True, capture_output=True, text=True)


@pytest.mark.parametrize("method", METHODS)
def test_a_second_run_replaces_the_first_result(label, method):
    first = label(SMALL, "--method", method, "--explain").out
    again = label(first, "--method", "svm")
    assert again.out == LABELED
    assert "Columns used: x.\n" in again.err
    assert "earlier run were left out: predicted, source, svm" in again.err


def test_labels_rows_and_columns_can_be_added_between_runs(label):
    lines = LABELED.replace("1,,", "1,b,").splitlines()
    text = "".join(f"{line},{y}\n" for line, y in zip([*lines, "2,,,"], "y72953"))
    done = label(text, "--label-column", "kind")
    assert "Columns used: x, y.\n" in done.err
    assert done.out.splitlines()[::3] == ["x,kind,y,predicted,source", "1,b,9,b,given"]


def test_a_users_own_columns_are_never_replaced(label):
    text = "source,t,label\nweb,0,a\nshop,9,b\nweb,1,\nshop,8,\n"
    first = label(text)
    assert first.out.startswith("source,t,label,predicted,source_new\n")
    assert label(first.out).out == first.out
    remarks = "".join(f"{a},{b}\n" for a, b in zip(LABELED.split(), ["remark", "", "", "hm", ""]))
    assert label(remarks).out.splitlines()[::3] == ["x,kind,remark,predicted,source", "1,,hm,a,svm"]


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_the_name_chooses_a_compression(label, suffix, module):
    label(SMALL, "-o", f"out.csv.{suffix}")
    assert module.decompress(Path(f"out.csv.{suffix}").read_bytes()).decode() == LABELED


@pytest.mark.parametrize("name", ["out.xls", "out.ods", "out.parquet", "out.xlsx.gz"])
def test_text_is_not_written_under_another_formats_name(label, name):
    assert "cannot write the format" in label(SMALL, "-o", name).err
    assert not Path(name).exists()


def test_a_link_stays_a_link(label):
    Path("real.csv").write_text("old")
    Path("link.csv").symlink_to("real.csv")
    label(SMALL, "-o", "link.csv")
    assert (Path("link.csv").is_symlink(), Path("real.csv").read_text()) == (True, LABELED)


@in_a_shell
def test_an_open_descriptor_is_written_to_and_not_replaced(label):
    label(SMALL)
    shell("echo before > log; ({} in.csv -o /dev/stdout; echo after) >> log")
    assert Path("log").read_text() == f"before\n{LABELED}after\n"


@in_a_shell
def test_a_closed_standard_error_and_a_compressed_pipe(label):
    label(gzip.compress(SMALL.encode()))
    done = shell("cat in.csv | {} - 2>&-")
    assert (done.returncode, done.stdout) == (0, LABELED)


@in_a_shell
def test_the_input_is_not_appended_to(label):
    label(SMALL)
    assert "never overwritten" in shell("{} in.csv >> in.csv").stderr
    assert Path("in.csv").read_text() == SMALL


def test_too_many_rows_are_refused_before_any_cell_is_converted(label, monkeypatch):
    monkeypatch.delattr(table_document, "learn_features")
    assert "--max-rows is 3" in label(SMALL, "--max-rows", 3).err
    monkeypatch.setattr(table, "MOST_CELLS", 7)
    assert "more than 7 cells" in label(SMALL).err


def test_blocks_change_nothing_and_each_phase_reports_progress(document, monkeypatch, tmp_path):
    text = "x,y,label\n" + "".join(f"{i % 7},{i}.5,{'ab?'[i % 3]}\n" for i in range(90))
    monkeypatch.setattr(table, "BLOCK_CELLS", 1)
    found, encoding, writing = document(text), [], []
    X = found.examples("none", encoding.append).X
    found.write({"twice": 2 * X[:, 1]}, tmp_path / "out.csv", writing.append)
    assert (tmp_path / "out.csv").read_text().split()[1:] == [
        f"{line},{2 * i + 1}" for i, line in enumerate(text.split()[1:])
    ]
    assert (encoding, writing) == ([0, 0.5], [i / 90 for i in range(0, 90, 20)])


def test_a_dash_is_standard_output(label):
    assert label(SMALL, "-o", "-").out == label(SMALL).out != ""


@pytest.mark.parametrize("flag", ["-o", "--save", "--plot"])
def test_a_folders_name_does_not_become_a_file(label, flag):
    with pytest.raises(SystemExit, match="2"):
        label(SMALL, flag, "new.png/")
    assert not Path("new.png").exists()


@pytest.mark.parametrize("cells", [("3", "4", "5", "6"), ("", "", "1", "")], ids=["full", "remark"])
@pytest.mark.parametrize(
    ("name", "flags"),
    [
        *((name, []) for name in ("lead", "t", "svm", "confidence", "review", "audit")),
        *((name, ["--explain", "--method", "s3vm-c"]) for name in ("lead", "t", "score_1")),
    ],
)
def test_a_later_column_with_one_of_our_names_is_kept(label, name, cells, flags):
    first = label(SMALL, *flags).out.splitlines()
    text = "".join(f"{line},{cell}\n" for line, cell in zip(first, (name, *cells)))
    again = label(text, "--label-column", "kind")
    assert [line.split(",")[2] for line in again.out.splitlines()] == [name, *cells]
    assert (f"Columns used: x, {name}" in again.err) == all(cells)


@pytest.mark.parametrize(
    "text",
    [
        "x,source,label\n0,model,a\n9,svm,b\n1,svm,\n2,model,\n",
        "x,label,predicted,source\n0,a,a,given\n9,b,b,given\n1,,b,by phone\n2,,a,svm\n",
        "x,label,predicted,source\n0,a,a,given\n9,b,b,given\n1,,ask Finance,svm\n2,,a,svm\n",
    ],
)
def test_a_result_that_is_not_wholly_ours_is_kept(label, text):
    lines = label(text).out.splitlines()
    assert [line.rsplit(",", 2)[0] for line in lines] == text.splitlines()

import csv
import gzip
import io
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from s3vm_ref import transduce
from s3vm_ref.base import extras
from s3vm_ref.cli import terminal
from s3vm_ref.experiments.data import load
from s3vm_ref.pipeline import METHODS
from s3vm_ref.scaling import scale_columns

SMALL = "x,label\n0,a\n10,b\n1,\n9,\n"
COMMAND = [sys.executable, "-m", "s3vm_ref"]


def as_table(X, cells):
    header = ",".join([*(f"x{j}" for j in range(X.shape[1])), "label"])
    return "\n".join(
        [header, *(",".join(map(str, [*row, cell])) for row, cell in zip(X.tolist(), cells))]
    )


def columns(text):
    return {name: np.array(cells) for name, *cells in zip(*csv.reader(text.splitlines()))}


@pytest.mark.parametrize(
    ("flags", "scaling", "options"),
    [
        ("", "minmax", {}),
        (
            "--method tsvm --kernel linear --C 0.1 --scale standard",
            "standard",
            {"method": "tsvm", "kernel": "linear", "C": 0.1},
        ),
        (
            "--method s3vm-c --width 3 --seed 4 --scale none",
            "none",
            {"method": "s3vm-c", "width": 3, "seed": 4},
        ),
    ],
)
def test_wdbc_with_ten_labels_gets_the_librarys_answer(label, flags, scaling, options):
    data = load("wdbc")
    L, U = map(np.sort, data.split(10, 0))
    cells = [y if row in L else "" for row, y in enumerate(data.y)]
    found = columns(label(as_table(data.X, cells), *flags.split()).out)
    X = scale_columns(data.X, scaling)
    result = transduce(X[L], data.y[L], X[U], **options)
    assert found["predicted"][U].astype(int).tolist() == result.labels.tolist()
    assert found["predicted"][L].tolist() == found["label"][L].tolist()
    assert set(found["source"][L]) == {"given"}
    assert np.array_equal(found["source"][U] == "s3vm", result.labels != result.svm_labels)


@pytest.mark.parametrize(
    ("method", "added", "words"),
    [
        ("svm", "", "changed 0"),
        ("tsvm", "s3vm", "disputed"),
        ("s3vm-c", "s3vm cluster lb_svm lb_s3vm cf_svm cf_s3vm", "clusters"),
        ("s3vm-p", "s3vm h", "most confident"),
        ("s3vm-us", "s3vm p n t", "confident"),
        ("propagation", "score_a score_b score_c", "No label reached 0"),
        ("s4vm", "s3vm against relaxed", "worst case"),
        ("consensus", "s3vm against t", "five TSVMs"),
    ],
)
def test_explain_with_three_classes(label, method, added, words):
    done = label(
        "x,y,label\n0,0,a\n10,0,b\n5,9,c\n1,0,\n9,0,\n5,8,\n", "--method", method, "--explain"
    )
    found = columns(done.out)
    assert list(found)[3:] == ["predicted", "source", "svm", *added.split()]
    assert "".join(found["predicted"]) == "abcabc"
    assert found["source"][-1] == ("propagation" if method == "propagation" else "svm")
    assert words in done.err
    assert method in METHODS


def test_a_second_run_keeps_the_first_result(label):
    again = label(label(SMALL).out, "--ignore", "predicted", "source")
    assert again.out.startswith("x,label,predicted,source,predicted_new,source_new\n")


def test_output_goes_to_a_file(label):
    assert label(SMALL, "-o", "out.csv").out == label(SMALL, "-o", "out.csv.gz").out == ""
    assert (
        Path("out.csv").read_bytes()
        == gzip.decompress(Path("out.csv.gz").read_bytes())
        == label(SMALL).raw
    )


@pytest.mark.parametrize(
    "text", [SMALL, "x,y,z,label\n0,1,0,$a^$\n9,8,9,_b\n1,1,0,\n", "1 1:1 900:1\n-1 2:1\n0 2:2\n"]
)
def test_a_plot_is_drawn(label, text):
    assert label(text, "--plot", "out.png").status == 0
    assert Path("out.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("-o ./in.csv", "never overwritten"),
        ("-o link.csv", "never overwritten"),
        ("-o nowhere/out.csv", "folder that exists"),
        ("-o x.png --plot x.png", "same file"),
        ("-o old.csv --C nan", "C must be"),
        ("-o old.csv --max-rows 3", "of memory, and --max-rows is 3"),
        ("-o old.csv --ignore z", "no column 'z'"),
        ("-o old.csv --ignore x", "no column is left"),
    ],
)
def test_a_refusal_loses_nothing(label, flags, cause):
    Path("link.csv").symlink_to("in.csv")
    Path("old.csv").write_text("old")
    done = label(SMALL, *flags.split())
    assert done.status == 2
    assert cause in done.err
    assert (Path("in.csv").read_text(), Path("old.csv").read_text()) == (SMALL, "old")


def test_ctrl_c_while_writing_leaves_the_old_file(label, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    Path("out.csv").write_text("old")
    monkeypatch.setattr(Path, "replace", interrupt)
    done = label(SMALL, "-o", "out.csv")
    assert (done.status, done.err.splitlines()[-1]) == (130, "interrupted")
    assert (sorted(os.listdir()), Path("out.csv").read_text()) == (["in.csv", "out.csv"], "old")


def test_a_missing_file_or_extra_is_one_line(cli, monkeypatch):
    assert cli("label", "none.csv").err == "error: none.csv: No such file or directory\n"
    monkeypatch.setattr(extras, "find_spec", lambda module: None)
    for argv, extra in ((["reproduce", "--out", "x"], "[paper]"), (["check", "dual"], "[check]")):
        done = cli(*argv)
        assert (done.status, done.err.count("\n")) == (2, 1)
        assert extra in done.err


def test_standard_input_and_a_closed_pipe():
    done = subprocess.run([*COMMAND, "label", "-"], input=SMALL, capture_output=True, text=True)
    assert done.stdout.endswith("1,,a,svm\n9,,b,svm\n")
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [*COMMAND, "label", "-"], input=SMALL, stdout=writer, stderr=subprocess.PIPE, text=True
    )
    os.close(writer)
    assert done.returncode == 141
    assert "Error" not in done.stderr


@pytest.mark.parametrize("on_terminal", [True, False])
def test_progress_shows_on_a_terminal_only(monkeypatch, on_terminal):
    screen, clock = io.StringIO(), iter(range(0, 1000, 2))
    monkeypatch.setattr(screen, "isatty", lambda: on_terminal)
    monkeypatch.setattr(sys, "stderr", screen)
    monkeypatch.setattr("tqdm.std.time", lambda: next(clock))
    with terminal.progress_bar("fit") as progress:
        progress(0.5)
    assert ("fit:  50%" in screen.getvalue()) == on_terminal


def test_the_demos_counts_add_up_to_its_accuracies(cli):
    table = cli("demo", "house", "--splits", 2).out.replace("%", "").split("\n\n")[1]
    rows = {name: [*map(float, cells)] for name, *cells in map(str.split, table.splitlines()[1:])}
    assert set(rows) == set(METHODS) - {"s4vm"}
    for accuracy, changed, fixed, broke, _ in rows.values():
        assert changed == fixed + broke
        assert accuracy - rows["svm"][0] == pytest.approx(100 * (fixed - broke) / 222, abs=0.1)
    assert rows["tsvm"][1] > 0


def test_a_picture_needs_the_name_of_one(label, capsysbinary):
    with pytest.raises(SystemExit, match="2"):
        label(SMALL, "--plot", "x.doc")
    assert b"ends in .png" in capsysbinary.readouterr().err

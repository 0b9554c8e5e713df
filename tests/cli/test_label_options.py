"""What `label` adds on request, and large tables."""

import re

import numpy as np
import pytest

from s3vm_ref import induce, suggest, transduce
from s3vm_ref.cli.label import task
from s3vm_ref.experiments.data import load
from s3vm_ref.scaling import scale_columns

from .test_label import SMALL, as_table, columns

DATA = load("wdbc")
X, TRUTH = DATA.X[::4], DATA.y[::4]
GIVEN = np.arange(len(X)) % 14 == 0
TABLE = as_table(X, np.where(GIVEN, TRUTH.astype(str), ""))
SCALED = scale_columns(X, "minmax")
PROBLEM = SCALED[GIVEN], TRUTH[GIVEN], SCALED[~GIVEN]


def predicted(done):
    return columns(done.out)["predicted"][~GIVEN].astype(int).tolist()


@pytest.mark.parametrize(
    ("method", "flags", "options"),
    [
        ("consensus", "--epsilon 0", {"epsilon": 0}),
        ("s3vm-p", "--eta 1", {"eta": 1}),
        ("s3vm-c", "--k 2", {"k": 2}),
        ("propagation", "--graph-width 0.05", {"graph_width": 0.05}),
        ("propagation", "--class-mass", {"class_mass": True}),
        ("svm", "--kernel polynomial --degree 2", {"kernel": "polynomial", "degree": 2}),
        ("tsvm", "--class-shares +1=20%,-1.0=80%", {"class_shares": {1: 0.2, -1: 0.8}}),
    ],
)
def test_each_flag_reaches_the_library(label, method, flags, options):
    found = predicted(
        label(TABLE, "--scale", "minmax", "--C", 1, "--method", method, *flags.split())
    )
    assert found == transduce(*PROBLEM, method, C=1, **options).labels.tolist()
    assert found != transduce(*PROBLEM, method, C=1).labels.tolist()


@pytest.mark.parametrize("shares", ["a=1", "a=1,b=1,c=1", "a=1,A=2", "a=1,b=1,B=3"])
def test_shares_must_name_each_class_once(label, shares):
    done = label(SMALL, "--class-shares", shares)
    assert (done.status, done.out) == (2, "")
    assert "one share for each of a, b" in done.err


def test_shares_in_two_units_are_refused(label, capsysbinary):
    with pytest.raises(SystemExit, match="2"):
        label(SMALL, "--class-shares", "a=30%,b=0.7")
    assert b"every share in percent or none" in capsysbinary.readouterr().err


@pytest.mark.parametrize("sample", [None, 40])
def test_confidence_and_suggestions_cover_every_unlabeled_row(label, sample):
    flags = ["--scale", "minmax", "--confidence", "--suggest", 30, "--explain"]
    done = label(TABLE, *flags, *(["--sample", sample] if sample else []))
    found, expected = columns(done.out), induce(*PROBLEM, sample=sample)
    assert list(found)[15:20] == ["predicted", "source", "confidence", "label_next", "svm"]
    assert predicted(done) == expected.labels.tolist()
    assert found["confidence"][~GIVEN].astype(float) == pytest.approx(expected.confidence, abs=1e-4)
    ranks = found["label_next"][~GIVEN]
    assert ranks[suggest(PROBLEM[2], expected, 30)].tolist() == [str(n) for n in range(1, 31)]
    assert np.sum(found["label_next"] != "") == 30
    assert (found["source"][~GIVEN] == "extended").tolist() == expected.extended.tolist()
    assert (found["t"][~GIVEN] == "").tolist() == expected.extended.tolist()
    assert ("extended their labels to the other 92" in done.err) == bool(sample)


def test_filling_in_the_suggested_cells_just_works(label):
    flags = "--method", "blend", "--confidence", "--suggest", 5, "--explain"
    header, *rows = (line.split(",") for line in label(TABLE, *flags).out.splitlines())
    more = np.array([row[header.index("label_next")] != "" for row in rows])
    for row in np.flatnonzero(more):
        rows[row][header.index("label")] = str(TRUTH[row])
    again = label("\n".join(map(",".join, [header, *rows])), *flags)
    assert (
        again.out == label(as_table(X, np.where(GIVEN | more, TRUTH.astype(str), "")), *flags).out
    )
    assert "127 rows unlabeled" in again.err


def test_the_estimate_says_that_few_labels_say_little(label):
    said = label(TABLE, "--estimate").err
    figures = re.search(r"on 11 labels .* s3vm-us (\d+)% \((\d+)% to (\d+)%\), svm \d+%", said)
    value, low, high = map(int, figures.groups())
    assert low + 10 < value <= high
    assert "the interval is wide" in said
    assert "no label can be held out" in label(SMALL, "--estimate").err


def test_a_table_past_the_limit_is_sampled_unless_the_limit_is_explicit(label):
    text = "x,label\n0,a\n10,b\n" + "".join(f"{i % 2 * 9 + i / 40_000},\n" for i in range(30_000))
    done = label(text)
    found = columns(done.out)
    assert "".join(found["predicted"]) == "ab" * 15_001
    assert f"to the other {np.sum(found['source'] == 'extended'):,}" in done.err
    refused = label(text, "--max-rows", 30_000, "--sample", 10)
    assert (refused.status, refused.out) == (2, "")
    assert "--max-rows is 30,000" in refused.err


def test_too_many_labels_or_classes_are_refused(label, monkeypatch):
    many = "x,label\n" + "0,a\n1,b\n" * 15_000 + "0,\n"
    assert "30,000 labeled rows and a sample of 1 are more" in label(many).err
    monkeypatch.setattr(task, "MOST_CLASSES", 1)
    assert "2 classes, and the limit is 1" in label(SMALL).err


@pytest.mark.parametrize("flag", ["--sample", "--suggest", "--max-rows", "--k", "--graph-width"])
def test_a_bad_number_is_refused_before_the_file_is_read(label, flag):
    done = label("", flag, 0)
    assert done.status == 2
    assert "must be" in done.err

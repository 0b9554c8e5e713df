"""label --audit, a user who checks the marked rows, and then s3vm-ref audit."""

import io
import json
import re
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from s3vm_ref import plan_audit, transduce

from ..helpers import ROOT

STORED = ROOT / "tests" / "stored"
NAMES = np.array(["Adelie", "Chinstrap", "Gentoo"])
RNG = np.random.default_rng(0)
CLASSES = np.arange(300) % 3
X = (RNG.normal(size=(300, 2)) + 2.2 * np.array([[0, 0], [1, 0], [0, 1]])[CLASSES]).round(2)
TRUTH, GIVEN = NAMES[CLASSES], np.arange(300) < 9
TABLE = pd.DataFrame(
    {"id": range(300), "kind": np.where(GIVEN, TRUTH, ""), "x": X[:, 0], "y": X[:, 1]}
).astype(str)
FLAGS = "--ignore", "id", "--label-column", "kind", "--scale", "none", "--method", "propagation"
FLAGS += "--width", 0.7  # Such a graph disputes many of the SVM's labels.
read_sheet = partial(pd.read_excel, engine="openpyxl")


def read(file):
    reader = read_sheet if str(file).endswith(".xlsx") else pd.read_csv
    return reader(file, dtype=str, keep_default_na=False)


def filled(table):
    table = table.copy()
    marked = table[table.columns[-2]] == "check"
    table.loc[marked, "kind"] = TRUTH[table["id"][marked].astype(int)]
    return table


@pytest.fixture
def marked(label):
    return lambda *flags, table=TABLE: read(
        io.StringIO(label(table.to_csv(index=False), *FLAGS, "--audit", 60, *flags).out)
    )


@pytest.fixture
def audit(cli):
    def run(table, *flags):
        table.to_csv("checked.csv", index=False)
        return cli("audit", "checked.csv", *flags)

    return run


def first_marked(table):
    return table.index[table["audit"] == "check"][0]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_a_sorted_file_gets_the_librarys_verdict(cli, suffix):
    def save(table, name):
        (table.to_excel if suffix == ".xlsx" else table.to_csv)(name + suffix, index=False)
        return name + suffix

    said = cli("label", save(TABLE, "in"), *FLAGS, "--audit", 60, "-o", "marked" + suffix).err
    assert f"s3vm-ref audit marked{suffix}" in said
    shuffled = filled(read("marked" + suffix)).sample(frac=1, random_state=0)
    out = "-o", "final" + suffix, "--report", "report.json", "--target", "50%"
    done = cli("audit", save(shuffled, "checked"), *out)

    result = transduce(X[GIVEN], TRUTH[GIVEN], X[~GIVEN], "propagation", width=0.7)
    plan = plan_audit(result.labels, result.svm_labels, 60, result.confidence.round(4))
    verdict = plan.conclude(TRUTH[~GIVEN][plan.rows])
    final = read("final" + suffix)
    assert list(final) == [*TABLE, "predicted", "source", "review"]
    assert final[list(TABLE)].values.tolist() == shuffled[list(TABLE)].values.tolist()
    final = final.iloc[np.argsort(final["id"].astype(int))][~GIVEN]
    assert final["predicted"].tolist() == verdict.labels.tolist()
    assert np.flatnonzero(final["source"] == "checked").tolist() == plan.rows.tolist()
    assert 0 < len(verdict.certified(0.5)) < len(final)
    assert set(np.flatnonzero(final["review"] == "no")) == {*verdict.certified(0.5), *plan.rows}

    figures = json.loads(Path("report.json").read_text())["figures"]
    assert figures["disputed"] > figures["wins"] + figures["losses"] > 0
    assert (figures["trusted"], figures["accuracy"]) == (verdict.trusted, vars(verdict.accuracy))
    low, high = map(float, re.search(r"interval from (\S+)% to (\S+)%", done.err).groups())
    assert 0 <= 100 * verdict.accuracy.low - low < 0.1 > high - 100 * verdict.accuracy.high >= 0
    kept = (result.labels if verdict.trusted else result.svm_labels)[plan.rows]
    gentoo = [str(np.sum(kept[TRUTH[~GIVEN][plan.rows] == "Gentoo"] == name)) for name in NAMES]
    assert ["Gentoo", *gentoo] in map(str.split, done.err.splitlines())


@pytest.mark.parametrize("sample", [[], ["--sample", 100]])
@pytest.mark.parametrize("winner", ["propagation", "svm"])
def test_the_labels_that_the_user_confirms_are_the_final_ones(marked, audit, winner, sample):
    flags = "--width", 0.7
    table = marked(*flags, *sample)
    expected = (marked(*flags, "--method", "svm") if winner == "svm" else table)["predicted"]
    table["kind"] = expected.where((table["audit"] == "check") | GIVEN, "")
    done = audit(table)
    assert read(io.StringIO(done.out))["predicted"].tolist() == expected.tolist()
    assert ("back to the SVM's" if winner == "svm" else "labels are kept") in done.err


def test_the_marks_do_not_depend_on_the_columns_that_show_the_prediction(marked, audit):
    table = filled(marked("--confidence", "--explain"))
    assert set(table["audit"]) == {"", "check"}
    blind = table[[*TABLE, "audit", "audit_key"]]
    assert audit(blind).out == audit(table).out
    assert audit(table[[*blind, "predicted"]]).out == audit(table).out
    assert audit(blind[blind.columns[::-1]].rename(columns=str.upper)).status == 0


def test_a_users_own_audit_column_and_marker_for_no_label_stay_apart(marked, audit):
    own = TABLE.assign(kind=TABLE["kind"].replace("", "todo"), audit="check")
    table = filled(marked("--ignore", "audit", "--unlabeled", "todo", table=own))
    done = audit(table)
    assert list(read(io.StringIO(done.out))) == [*own, "predicted", "source"]
    assert "Checked 60 of the 291" in done.err
    assert "warning" not in done.err


def test_unfilled_rows_count_against_the_claim(marked, audit):
    table = marked()
    assert "none of the 60 marked rows has a label yet: fill in column 'kind'" in audit(table).err
    table, row = filled(table), first_marked(table)
    whole = audit(table).err
    table.loc[row, "kind"] = "?"
    done = audit(table)
    assert f"1 of the 60 marked rows have no label (line {row + 2})" in done.err
    (low, high), (wider_low, wider_high) = (
        map(float, re.search(r"from (\S+)% to (\S+)%", said).groups()) for said in (whole, done.err)
    )
    assert wider_high - wider_low > high - low


@pytest.mark.parametrize("typo", ["Gentto", "gen", "Gen too"])
def test_a_misspelled_class_is_refused_unless_it_is_meant(marked, audit, typo):
    table = filled(marked())
    table.loc[row := first_marked(table), "kind"] = typo
    done = audit(table)
    assert (done.status, done.out) == (2, "")
    assert f"line {row + 2} has {typo!r}, which resembles the class 'Gentoo'" in done.err
    assert audit(table, "--new-class", typo).status == 0


def test_a_new_class_and_further_labels_are_kept_and_reported(marked, audit):
    table = filled(marked())
    row, other = first_marked(table), table.index[table["kind"] == ""][0]
    table.loc[[0, row, other], "kind"] = "Gentoo", "Emperor", " CHINSTRAP"
    done = audit(table)
    final = read(io.StringIO(done.out)).loc[[0, row, other]]
    assert final["predicted"].tolist() == ["Gentoo", "Emperor", "Chinstrap"]
    assert final["source"].tolist() == ["given", "checked", "checked"]
    assert "new class among the checked rows: 'Emperor' (1)" in done.err
    assert "1 row(s) that were not marked" in done.err


def put(column, value):
    def change(table):
        table.loc[first_marked(table), column] = value
        return table

    return change


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (put("audit", ""), "marks in column 'audit' were changed"),
        (put("audit", "Gentoo"), "Answers go in 'kind'"),
        (lambda t: t.assign(audit=np.roll(t["audit"], 1)), "put the marks back"),
        (put("predicted", "Emperor"), "column 'predicted' was changed"),
        (put("audit_key", "x"), "audit_key that was changed"),
        (put("audit_key", "a2-0-x"), "later format"),
        (lambda t: t.replace({"audit_key": {"-m-": "-u-"}}, regex=True), "audit_key was changed"),
        (lambda t: t[t["audit"] == "check"], "only 60 are left"),
        (lambda t: t[:-1], "rows were deleted"),
        (lambda t: pd.concat([t, t[5:6]]), "line 7 and line 302"),
        (lambda t: pd.concat([t, TABLE[-1:]]), "line 302 has no audit_key"),
        (lambda t: t.assign(kind=t["kind"].values[::-1]), "only some of the columns were sorted"),
        (lambda t: t.replace({"kind": {"Gentoo": "papua"}}), "'Gentoo' was renamed"),
        (lambda t: t.assign(kind=t["kind"].str.replace("e", "Ã©")), "renamed to 'AdÃ©liÃ©'"),
        (lambda t: t.drop(columns="audit_key"), "no column audit_key"),
        (lambda t: t.rename(columns={"kind": "sort"}), "--label-column"),
    ],
)
def test_a_changed_file_is_refused_with_its_cause(marked, audit, change, message):
    done = audit(change(filled(marked())))
    assert (done.status, done.out) == (2, "")
    assert message in done.err


def test_gaps_that_come_back_as_na_change_nothing(marked, audit):
    table = filled(marked("--confidence"))
    assert audit(table.replace("", "NA")).err == audit(table).err


def test_classes_that_come_back_with_a_decimal_comma_are_the_same(label, cli):
    marked = label("x,label\n1,0.5\n5,1.5\n2,\n4,\n", "--audit", 2).out
    table = pd.read_csv(io.StringIO(marked)).assign(label=[0.5, 1.5, 0.5, 0.5])
    table.to_csv("checked.csv", sep=";", decimal=",", index=False)
    done = cli("audit", "checked.csv")
    assert "Checked 2 of the 2" in done.err
    assert "warning" not in done.err


def test_a_target_out_of_reach_certifies_none(marked, audit):
    done = audit(filled(marked()), "--target", 0.99)
    assert "Rows certified at 99%: none" in done.err
    assert np.sum(read(io.StringIO(done.out))["review"] == "no") == 60


def test_no_column_of_an_audit_becomes_a_feature(marked, audit, label):
    table = filled(marked())
    fresh = label(table[list(TABLE)].to_csv(index=False), *FLAGS).out
    assert label(table.to_csv(index=False), *FLAGS).out == fresh
    assert label(audit(table, "--target", 0.7).out, *FLAGS).out == fresh


def test_numbers_stay_numbers_on_the_way_to_a_workbook(label, cli):
    text = "code;x;label\n1.10;0,0;1\n1.20;9,0;2\n1.30;1,50;\n1.40;8,0;\n"
    marked = label(text, "--ignore", "code", "--audit", 2).out
    Path("checked.csv").write_text(marked.replace("50;;", "50;+1;").replace("8,0;;", "8,0;2;"))
    assert cli("audit", "checked.csv", "-o", "final.xlsx").status == 0
    final = read_sheet("final.xlsx", dtype=object)
    assert final.loc[2, ["code", "x", "predicted"]].tolist() == ["1.30", 1.5, 1]


def test_a_file_without_columns_is_refused_at_once(label):
    assert "--audit needs a table" in label("1 1:1\n-1 2:1\n0 2:2\n", "--audit", 1).err


@pytest.mark.parametrize("name", ["checked.csv", "checked.xlsx"])
def test_marks_of_format_1_still_give_their_labels(cli, name):
    done = cli("audit", STORED / "audit-1" / name, "--target", "90%")
    columns = ["label", "predicted", "source", "review"]
    assert read(io.StringIO(done.out))[columns].equals(read(STORED / "audit-1/final.csv")[columns])


def test_a_report_still_has_all_that_one_of_format_1_has(cli):
    def fields(value, path=()):
        """Where each value stands, with its type. The first entry stands for a list."""
        if isinstance(value, dict):
            return {field for key in value for field in fields(value[key], (*path, key))}
        inner = fields(value[0], (*path, 0)) if value and isinstance(value, list) else set()
        return {(path, type(value)), *inner}

    runs = {
        "label": [ROOT / "docs/examples/parts.csv", "--audit", 100, "--estimate"],
        "audit": [STORED / "audit-1/checked.csv", "--target", "90%"],
    }
    for command, flags in runs.items():
        cli(command, *flags, "-o", "out.csv", "--report", "report.json")
        stored = json.loads((STORED / "report-1" / f"{command}.json").read_text())
        report = json.loads(Path("report.json").read_text())
        assert fields(stored) <= fields(report)
        assert report["version"] == stored["version"]

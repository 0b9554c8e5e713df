"""What a user has typed is never lost, and what was not typed as an answer is no answer."""

import io
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from openpyxl import load_workbook

from s3vm_ref import plan_audit

from .test_audit import read

RNG = np.random.default_rng(0)
CLASSES = RNG.integers(2, size=400)
TRUTH = np.array(["no", "yes"])[CLASSES]
TABLE = pd.DataFrame({"x": RNG.normal(2.5 * CLASSES).round(3), "label": [*TRUTH[:12], *[""] * 388]})


def save(table, name):
    (table.to_excel if name.endswith(".xlsx") else table.to_csv)(name, index=False)


@pytest.fixture
def checked(label):
    table = read(io.StringIO(label(TABLE.to_csv(index=False), "--audit", 100).out))
    table["label"] = np.where(table["audit"] == "check", TRUTH, table["label"])
    return table


@pytest.fixture
def audit(cli):
    def run(table, *flags):
        save(table, "checked.csv")
        return cli("audit", "checked.csv", *flags)

    return run


def put(row, column, value):
    def change(table):
        table.loc[row, column] = value
        return table

    return change


EDITS = {
    "an answer": put(50, "label", "yes"),
    "a new class": put(50, "label", "maybe"),
    "a correction": put(0, "label", {"yes": "no", "no": "yes"}[TRUTH[0]]),
    "a prediction": put(50, "predicted", "ask"),
    "a remark": put(50, "remark", "odd"),
}


@pytest.mark.parametrize("edit", EDITS)
@pytest.mark.parametrize("flags", [["--audit", 100], ["--suggest", 5, "--explain"]])
@pytest.mark.parametrize("name", ["m.csv", "m.xlsx"])
def test_a_result_is_replaced_only_until_the_user_types_in_it(label, name, flags, edit):
    def run():
        return label(TABLE.to_csv(index=False), *flags, "-o", name)

    assert run().status == 0
    save(read(name).sample(frac=1, random_state=0), name)  # Sorting loses nothing.
    assert run().status == 0
    save(EDITS[edit](read(name)), name)
    typed, done = Path(name).read_bytes(), run()
    assert (done.status, Path(name).read_bytes()) == (2, typed)
    assert f"{name} is an earlier result that was edited" in done.err


def test_no_output_of_any_command_replaces_the_answers(cli, label, checked):
    label(TABLE.to_csv(index=False), "--save", "model.npz")
    save(checked, "checked.csv")
    checked.drop(columns=["predicted", "source"]).to_csv("m.csv", index=False, sep=";")
    typed = Path("m.csv").read_bytes()
    for command in (
        ("label", "in.csv", "--report"),
        ("label", "in.csv", "--save"),
        ("apply", "model.npz", "in.csv", "-o"),
        ("audit", "checked.csv", "-o"),
    ):
        assert (cli(*command, "m.csv").status, Path("m.csv").read_bytes()) == (2, typed)


@pytest.mark.parametrize("marker", ["", "todo", "-"])
def test_an_untouched_result_of_any_command_is_replaced(cli, label, checked, marker):
    save(checked, "checked.csv")
    save(TABLE.replace("", marker), "in.csv")
    for command in 2 * [
        ("label", "in.csv", "--save", "model.npz", "--confidence", "--explain"),
        ("apply", "model.npz", "in.csv", "--confidence", "--allow-unseen"),
        ("audit", "checked.csv", "--target", "90%"),
        ("label", "in.csv", "--audit", 10),
    ]:
        done = cli(*command, "-o", "out.csv")
        assert done.status == 0, done.err


def test_a_target_that_was_typed_into_an_svmlight_result_is_kept(label):
    text = "1 1:5\n-1 7:2\n0 7:1\n0 1:4\n"
    assert [label(text, "-o", "out.txt").status for _ in range(2)] == [0, 0]
    Path("out.txt").write_text(Path("out.txt").read_text().replace("0 1:4", "1 1:4"))
    assert label(text, "-o", "out.txt").status == 2


def unmarked(table):
    return table["label"] == ""


def under_a_filter(table, change):
    labels, shown = table["label"].copy(), table["audit"] == "check"
    labels[shown] = change(labels[shown])
    return labels


SPOILED = {
    "sorted up": lambda t: sorted(t["label"], key=lambda cell: cell or "~"),
    "sorted down": lambda t: sorted(t["label"], reverse=True),
    "shifted": lambda t: [*t["label"][:12], "", *t["label"][12:-1]],
    "filled down": lambda t: t["label"].replace("", None).ffill(),
    "partly filled down": lambda t: t["label"].where(
        t.index > 60, t["label"].replace("", None).ffill()
    ),
    "sorted under a filter": lambda t: under_a_filter(t, sorted),
    "filled down under a filter": lambda t: under_a_filter(t, lambda answers: "yes"),
    "one class pasted": lambda t: t["label"].replace("", "yes"),
    "predictions pasted": lambda t: t["label"].mask(unmarked(t), t["predicted"]),
}


@pytest.mark.parametrize("how", SPOILED)
def test_a_label_column_that_was_not_typed_is_refused_unless_it_is_meant(checked, audit, how):
    spoiled = checked.assign(label=SPOILED[how](checked))
    done = audit(spoiled)
    assert (done.status, done.out, "--as-typed" in done.err) == (2, "", True)
    assert "--as-typed" not in audit(spoiled, "--as-typed").err


def test_answers_that_are_one_row_off_or_copied_get_a_warning(checked, audit):
    assert "warning" not in audit(checked).err
    shifted = under_a_filter(checked, lambda answers: np.roll(answers, 1))
    assert "no better than by chance" in audit(checked.assign(label=shifted)).err
    assert "the audit is void" in audit(checked.assign(label=checked["predicted"])).err


def test_a_dash_skips_a_row(checked, audit):
    checked.loc[checked.index[checked["audit"] == "check"][:4], "label"] = "-"
    assert "4 of the 100 marked rows have no label" in audit(checked).err


@pytest.mark.parametrize("column", ["audit", "notes"])
def test_typing_elsewhere_in_a_marked_file_is_kept(label, column):
    command = TABLE.assign(notes="").to_csv(index=False), "--audit", 10, "-o", "m.csv"
    assert label(*command).status == 0
    save(put(50, column, "yes")(read("m.csv")), "m.csv")
    assert label(*command).status == 2


def test_a_sheet_that_was_added_is_kept(label):
    command = TABLE.to_csv(index=False), "--audit", 10, "-o", "m.xlsx"
    label(*command)
    book = load_workbook("m.xlsx")
    book.create_sheet("Thoughts")
    book.save("m.xlsx")
    assert "it has the sheet 'Thoughts'" in label(*command).err


@pytest.mark.parametrize("further", ["all", "the first", "the wrong", "sorted by prediction"])
def test_true_answers_in_further_rows_are_taken(checked, audit, further):
    table = checked.assign(truth=TRUTH)
    if further == "sorted by prediction":
        table = table.sort_values("predicted").reset_index(drop=True)
    rows = {"all": True, "the wrong": table["predicted"] != table["truth"]}.get(
        further, table.index < 150
    )
    table["label"] = table["label"].mask(unmarked(table) & rows, table["truth"])
    assert audit(table.drop(columns="truth")).status == 0


@pytest.mark.parametrize("words", [("0", "1"), ("FALSE", "TRUE"), ("bad", "good")])
def test_answers_in_other_words_are_refused(checked, audit, words):
    checked["label"] = np.where(
        checked["audit"] == "check", np.array(words)[CLASSES], TABLE["label"]
    )
    done = audit(checked)
    assert done.status == 2
    assert all(repr(word) in done.err for word in (*words, "yes", "no"))
    assert audit(checked, "--new-class", words[0], "--new-class", words[1]).status == 0


@pytest.mark.parametrize(
    ("names", "flags"),
    [
        (("1.1", "1.10"), []),
        (("K", "Na"), []),
        (("A", "a"), ["--exact-text"]),
        (("EU", "NA"), ["--class", "NA"]),
    ],
)
def test_classes_that_look_alike_stay_apart_in_an_audit(label, audit, names, flags):
    text = TABLE.replace({"no": names[0], "yes": names[1]}).to_csv(index=False)
    table, truth = (
        read(io.StringIO(label(text, "--audit", 388, *flags).out)),
        np.take(names, CLASSES),
    )
    done = audit(table.assign(label=truth))
    assert read(io.StringIO(done.out))["predicted"].tolist() == truth.tolist()
    assert "warning" not in done.err


def test_going_back_to_the_svm_says_what_it_may_cost(label, audit):
    flags = "--method", "propagation", "--graph-width", 0.5, "--audit", 30
    table = read(io.StringIO(label(TABLE.to_csv(index=False), *flags).out))
    done = audit(table.assign(label=np.where(table["audit"] == "check", TRUTH, table["label"])))
    assert re.search(r"drops a lead of \S+ points, .* from \S+ to \S+ An audit of about", done.err)


def test_the_rows_that_are_said_to_settle_a_lead_mostly_do():
    rng, outcomes = np.random.default_rng(0), []
    truth = rng.integers(26, size=4000)
    labels, baseline = (
        np.where(rng.random(4000) < p, truth, truth + k) for p, k in ((0.5, 1), (0.43, 2))
    )
    lead = np.mean(labels == truth) - np.mean(baseline == truth)
    for seed in range(12):
        plan = plan_audit(labels, baseline, 100, seed=seed)
        verdict = plan.conclude(truth[plan.rows])
        assert verdict.lead.low < lead < verdict.lead.high
        if not verdict.trusted:
            assert 100 < verdict.rows_to_settle <= 4000
            plan = plan_audit(labels, baseline, verdict.rows_to_settle, seed=seed)
            outcomes.append(plan.conclude(truth[plan.rows]).trusted)
    assert np.mean(outcomes) > 0.5

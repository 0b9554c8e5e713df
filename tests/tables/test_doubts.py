"""Where a table could mean something else, the summary says how it was read."""

import pytest


@pytest.mark.parametrize(
    ("first", "note"),
    [
        ("A", "Read as one class: 'A', 'a'."),
        ("+1.1", "Read as one class: '+1.1', '1.1'."),
        ("NA", "Read as no label: '', 'NA'."),
    ],
)
def test_spellings_that_were_read_alike_are_listed(label, first, note):
    text = "x,label\n0,{}\n1,a\n9,1.1\n7,\n"
    assert note in label(text.format(first)).err
    assert "Read as" not in label(text.format(" a")).err


def test_long_codes_are_different_classes(examples):
    codes = [str(2**53), str(2**53 + 1)]
    assert examples("x,label\n0,{}\n9,{}\n1,\n".format(*codes)).classes.names == codes


def test_an_empty_last_column_may_be_the_wrong_one(label):
    assert "--label-column" in label("x,kind,notes\n0,a,\n1,,\n9,b,\n").err
    assert "--label-column" not in label("1 1:0\n0 1:9\n").err


@pytest.mark.parametrize(
    "text",
    [
        "kind,x,y\na,0,0\n,1,1\nb,9,9.5\n,7,\n",
        "x,kind,notes\n0,a,\n1,,check\n9,b,\n8,,odd\n7,,\n2,b,\n",
    ],
)
def test_a_gap_in_the_last_column_does_not_hide_a_likelier_one(label, text):
    done = label(text)
    assert (done.status, "columns 'kind' and" in done.err, "--label-column" in done.err) == (
        2,
        1,
        1,
    )
    assert label(text, "--label-column", "#3").status == 0


def test_a_feature_with_a_few_gaps_is_no_rival(label):
    assert "could also" not in label("x,kind\n0,a\n9,b\n,a\n2,\n7,\n").err


@pytest.mark.parametrize("order", [[4, 5, 0, 1, 2, 3], [0, 5, 2, 3, 1, 4]])
def test_earlier_columns_are_known_after_they_are_moved_and_capitalised(label, examples, order):
    out = label("t,label\n0,a\n9,b\n1,\n7,\n", "--confidence", "--suggest", 1).out
    header, *rows = (",".join(row.split(",")[j] for j in order) for row in out.splitlines())
    assert examples("\n".join([header.title(), *rows])).columns.names == ["T"]


def test_numbers_and_a_word_that_all_recur_are_categories(label):
    text = "doors,label\n2,a\n{0},b\n4,\n2,\n{1},\n4,\n"
    err = label(text.format("5more", "5more")).err
    assert "one-hot encoded: 2, 4, 5more" in err
    assert "warning: column 'doors' has words" in err
    for cells in (("5more", "4"), ("-", "-"), ("#DIV/0!", "#DIV/0!")):
        assert "line 3, column 'doors'" in label(text.format(*cells)).err


def test_a_later_column_named_by_a_capital_letter_is_the_users(examples):
    text = "x,label,predicted,source,N\n0,a,a,given,1\n9,b,b,given,5\n1,,a,svm,2\n"
    assert examples(text).columns.names == ["x", "N"]


def test_dates_are_texts(label):
    text = "day,label\n2024-01-01,a\n2024-01-02,b\n2024-01-0{},\n2024-01-02,\n"
    assert "one-hot encoded: 2024-01-01, 2024-01-02" in label(text.format(1)).err
    assert "--ignore day" in label(text.format(3)).err


@pytest.mark.parametrize(("others", "warned"), [((1, 2), True), ((60, 80), False)])
def test_a_code_for_missing_among_the_classes_is_named(label, others, warned):
    done = label("x,label\n1,{}\n5,{}\n3,99\n2,\n".format(*others))
    assert ("add --unlabeled 99" in done.err) == warned


@pytest.mark.parametrize("gap", ["NA", "NULL"])
def test_earlier_columns_are_known_when_their_gaps_are_spelled(label, gap):
    text = "x,label\n1,a\n5,b\n2,?\n4,?\n"
    rows = label(text, "--confidence", "--suggest", 1, "--explain").out.splitlines()
    saved = "\n".join(",".join(cell or gap for cell in row.split(",")) for row in rows)
    assert label(saved).out == label(text).out


@pytest.mark.parametrize(("name", "cell"), [("review", "yes"), ("audit", "check"), ("unseen", "x")])
def test_remarks_under_a_name_of_ours_are_kept(label, name, cell):
    done = label(f"x,label,predicted,source,{name}\n1,a,a,given,\n5,b,b,given,\n2,,a,svm,{cell}\n")
    assert done.out.splitlines()[-1] == f"2,,{cell},a,svm"


def test_a_new_column_that_gives_way_to_the_users_is_named(label):
    assert "our source is source_new" in label("source,label\n1,a\n5,b\n2,\n").err

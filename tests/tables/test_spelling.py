import pytest

from s3vm_ref.tables.cells.spelling import likely_typos, resembled


@pytest.mark.parametrize(
    "pair",
    [
        "Gentto/Gentoo",
        "gento/Gentoo",
        "Gentooo/Gentoo",
        "Jentoo/Gentoo",
        "yse/yes",
        "Y/yes",
        "pos/positive",
        "Adélie/Adelie",
        "not-spam/not spam",
        "virsicolour/versicolor",
        "grade 1./grade 1",
    ],
)
def test_a_slip_is_traced_to_its_class(pair):
    typed, meant = pair.split("/")
    assert resembled(typed, ["Chinstrap", meant, "no"]) == meant


@pytest.mark.parametrize(
    "pair",
    [
        "11/1",
        "-1/1",
        "0.5/05",
        "AB/A",
        "A/AB",
        "type A/type B",
        "stage II/stage I",
        "grade 2/grade 1",
        "HIV+/HIV-",
        "female/male",
        "irrelevant/relevant",
        "virginica/versicolor",
        "<=50K/>50K",
    ],
)
def test_names_that_differ_on_purpose_are_no_slips(pair):
    assert resembled(pair.split("/")[0], pair.split("/")[1:]) is None


def test_only_a_rare_spelling_of_a_common_class_is_doubted():
    assert list(likely_typos({"cat": 9, "car": 1, "cap": 3, "dog": 1, "dot": 1})) == [
        ("car", "cat")
    ]

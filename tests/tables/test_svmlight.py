import pytest


def test_zero_is_unlabeled_and_the_result_is_a_comment(label, examples):
    text = "# made up\n1 1:5\n0 2:1 # a remark\n\n-1 2:2\n"
    assert examples(text).X.toarray().tolist() == [[5, 0], [0, 1], [0, 2]]
    assert label(text).out.splitlines() == [
        "# made up",
        "1 1:5 # predicted=1 source=given",
        "0 2:1 # a remark # predicted=-1 source=svm",
        "",
        "-1 2:2 # predicted=-1 source=given",
    ]


@pytest.mark.parametrize(
    ("targets", "markers", "classes", "warned"),
    [
        ("0 0 1 2 -1", ["-1"], "0 1 2", False),
        ("0 1 -1", ["-1"], "0 1", False),
        ("0 1 ?", ["?"], "0 1", False),
        ("-1 +1 0 9", ["9"], "-1 +1", False),
        ("-1 1 0", [], "-1 1", False),
        ("1 2 0", [], "1 2", True),
        ("1 2 ?", [], "1 2", False),
        ("0 1 2 ?", [], "0 1 2", False),
    ],
)
def test_what_target_zero_means(examples, targets, markers, classes, warned):
    text = "".join(f"{target} 1:{i}\n" for i, target in enumerate(targets.split()))
    found = examples(text, unlabeled=markers)
    assert found.classes.names == classes.split()
    assert ("0 was taken as no label" in " ".join(found.notes)) == warned


@pytest.mark.parametrize(
    "content",
    [
        "1 0:1 1:0\n-1 0:9 1:9\n0 0:2\n",
        "\ufeff1 1:1\r\n-1 1:9 2:9\r\n0 1:2\r\n",
        "1 1:1\n-1 1:9 2:9\n0 1:2".encode("utf-16"),
        "1 qid:3 1:1\n-1 qid:3 2:9 1:9\n0 qid:4 1:2\n",
        "1\t7:1\n-1\t7:9\t2000000000:9\n0\t7:2\n",
        "1 7:1\n-1 7:9 90000000000:9\n0 7:2\n",
    ],
)
def test_each_form_gives_the_same_unscaled_features(document, content):
    assert document(content).examples(None).X.toarray().tolist() == [[1, 0], [9, 9], [2, 0]]


def test_scaling_is_done_on_request(document):
    X = document("1 1:2\n-1 1:8 2:4\n0\n").examples("minmax").X
    assert X.toarray().tolist() == [[0.25, 0], [1, 1], [0, 0]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1 cost:2 1:0\n-1 1:1\n", "line 1 has 'cost:2'"),
        ("1 1:0\n-1 1:1\n0 1:x\n", "line 3 of the SVMlight file: '1:x'"),
        ("1 1:0\n-1 1:1e999\n", "line 2 of the SVMlight file: '1:1e999'"),
        ("1 1:0\n-1 1:1 1:2\n", "line 2 of the SVMlight file has index 1 twice"),
        ("1,2 1:0\n3 1:1\n", "line 1 of the SVMlight file starts with '1,2'"),
        ("1 1:0\n1:1 2:2\n", "line 2 of the SVMlight file starts with '1:1'"),
        ("1 1:0\n0 1:1\n", "0 was taken as no label"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(label, text, cause):
    done = label(text)
    assert (done.status, done.out) == (2, "")
    assert cause in done.err


def test_a_second_run_replaces_its_own_comments(label):
    text = "1 1:0 # mine\n-1 1:9\n0 1:1\n"
    assert label(label(text, "--explain").out).out == label(text).out


@pytest.mark.parametrize("header", ["label\t08:00\t09:00", "kind\t10:00\t11:00", "kind 1:10 1:20"])
def test_a_header_of_times_is_a_table(examples, header):
    body = "a\t0\t1\nb\t9\t8\n?\t1\t1\n"
    text = f"{header}\n" + (body if "\t" in header else body.replace("\t", " "))
    assert examples(text, label_column=header.split()[0]).X.tolist() == [[0, 1], [9, 8], [1, 1]]


def test_libsvms_precomputed_form_is_named(label):
    text = "1 0:1 1:4 2:6 3:1\n-1 0:2 1:6 2:18 3:0\n0 0:3 1:1 2:0 3:1\n"
    assert "error: index 0 numbers the rows, as in LIBSVM's form for a precomp" in label(text).err
    assert label(text, "--keep", 0).status == 0
    assert "precomputed" in label(text.replace("0:3", "0:?")).err
    assert "precomputed" not in label(text.replace("0:3", "0:2")).err


def test_it_needs_scipy_and_not_scikit_learn(label, monkeypatch):
    for absent, status in (("sklearn", 0), ("scipy", 2)):
        monkeypatch.setattr(
            "s3vm_ref.base.extras.find_spec", lambda m, gone=absent: m != gone or None
        )
        assert label("1 1:0\n-1 1:9\n0 1:1\n").status == status

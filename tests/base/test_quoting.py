import shlex
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from s3vm_ref.base.quoting import as_argument, with_value


@given(st.text(" a'\"$#\\&;é-"))
def test_a_posix_shell_reads_an_argument_back(text):
    assert shlex.split(as_argument(text), comments=True) == [text]


@pytest.mark.parametrize("platform", ["linux", "win32"])
def test_an_ordinary_name_gets_the_quotes_that_cmd_knows(monkeypatch, platform):
    monkeypatch.setattr(sys, "platform", platform)
    assert list(map(as_argument, ["a.csv", "my file.csv", "#3"])) == [
        "a.csv",
        '"my file.csv"',
        '"#3"',
    ]
    assert [with_value("--x", value) for value in ("-1", "-ve")] == ["--x -1", "--x=-ve"]


def test_a_windows_path_gets_no_single_quotes(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert as_argument(r"C:\data\m.npz") == r'"C:\data\m.npz"'

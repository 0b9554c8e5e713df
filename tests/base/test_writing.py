"""No output takes the place of a file that the user still needs."""

import os
from pathlib import Path

import pytest

from s3vm_ref.base.writing import check_outputs, write_whole, writing


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in.csv").write_text("mine")
    Path("sub").mkdir()
    Path("soft.csv").symlink_to("in.csv")
    Path("here").symlink_to(".")
    os.link("in.csv", "hard.csv")


@pytest.mark.parametrize("name", ["in.csv", "sub/../in.csv", "soft.csv", "hard.csv", "here/in.csv"])
def test_an_input_is_known_by_any_of_its_names(name):
    for output, source in ((name, "in.csv"), ("in.csv", name)):
        with pytest.raises(ValueError, match="never overwritten: give --out another name"):
            check_outputs({"--plot": None, "--out": output}, [None, "gone.csv", source])


@pytest.mark.parametrize("name", ["new/", "new/.", "in.csv/", "", "sub", "new/x", "new/../in.csv"])
def test_a_folder_or_a_file_in_a_missing_one_is_refused(name):
    for attempt in (lambda: check_outputs({"--out": name}), lambda: write_whole(name, b"ours")):
        with pytest.raises(ValueError, match="cannot write"):
            attempt()
    assert (Path("in.csv").read_text(), Path("new").exists()) == ("mine", False)


@pytest.mark.parametrize("names", [("new.csv", "here/new.csv"), ("in.csv", "hard.csv")])
def test_two_outputs_need_two_files(names):
    with pytest.raises(ValueError, match="--out and --save name the same file"):
        check_outputs(dict(zip(["--out", "--save"], names)))


def test_redirected_streams_count_as_files(monkeypatch):
    with open("in.csv", "r+") as stream:
        monkeypatch.setattr("sys.stdin", stream)
        monkeypatch.setattr("sys.stdout", stream)
        with pytest.raises(ValueError, match="is an input"):
            check_outputs({"--out": "in.csv"}, ["-"])
        with pytest.raises(ValueError, match="standard output and --save name the same file"):
            check_outputs({"--save": "in.csv"}, prints=True)


def test_an_interrupted_write_leaves_the_old_file_and_no_draft():
    before = sorted(os.listdir())
    with pytest.raises(KeyboardInterrupt), writing("in.csv") as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert (Path("in.csv").read_text(), sorted(os.listdir())) == ("mine", before)


def test_a_file_that_another_program_has_locked_is_refused_at_once(monkeypatch):
    def locked(*_):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(Path, "open", locked)
    with pytest.raises(ValueError, match=r"in\.csv: another program has it open"):
        check_outputs({"--out": "in.csv"})


def test_a_failure_names_the_file_and_not_its_draft(monkeypatch):
    with pytest.raises(OSError) as full, writing("out.csv"):
        raise OSError(28, "No space left on device")

    def locked(draft, target):
        raise PermissionError(13, "Access is denied", str(draft), None, str(target))

    monkeypatch.setattr(Path, "replace", locked)
    with pytest.raises(PermissionError) as denied:
        write_whole("out.csv", b"ours")
    assert full.value.filename == denied.value.filename == "out.csv"

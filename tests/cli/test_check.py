import json
import os
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from s3vm_ref.cli.flags import check as flags
from s3vm_ref.testing import COMPONENTS, search

from ..helpers import ROOT

STORED = ROOT / "tests" / "stored"


def program(code):
    return shlex.join([sys.executable, "-S", "-c", f"import os, subprocess, sys, time\n{code}"])


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout
    return state.strip()[:1] not in ("", "Z")


def test_the_command_offers_every_component():
    assert tuple(COMPONENTS) == flags.COMPONENTS


def test_a_python_candidate_in_the_current_folder_passes_though_it_prints(cli):
    Path("mine.py").write_text(
        "from s3vm_ref.testing.machines import TSVM\n"
        "def fit(*arguments):\n    print('working')\n    return TSVM.reference(*arguments)\n"
    )
    done = cli("check", "tsvm", "--python", "mine:fit", "--cases", 10)
    assert done.status == 0
    for said in (
        "PASSED: tsvm on 10 cases",
        "non-trivial",
        "times the reference",
        "global optimum",
    ):
        assert said in done.out
    assert set(os.listdir()) <= {"mine.py", "__pycache__"}


@pytest.mark.parametrize(
    ("code", "report"),
    [
        ("input(); sys.exit('out of cheese')", "ended with status 1\n              out of cheese"),
        ("input(); os.abort()", "ended with signal 6"),
        ("input(); print('hello')", "one JSON object on one line"),
        ("input(); print('[1]')", "one JSON object on one line"),
        ("""input(); print('{"Z": [[0, 1, NaN, 2], [2, 3, NaN, 3]]}')""", "nan"),
        ("""input(); print('{"Z": [1]}')""", "actual: shape (1,)"),
        ("""input(); print('{"z": 1}')""", "Z: finite numbers"),
        ("""input(); print('{"error": "no GPU"}')""", "no GPU"),
    ],
)
def test_a_broken_program_is_reported_and_its_input_saved(cli, code, report, monkeypatch):
    monkeypatch.setattr(search, "SHRINK_SECONDS", 0)
    done = cli("check", "linkage", "--command", program(code))
    assert done.status == 1
    assert report in done.out
    assert (
        cli(
            "check", "linkage", "--command", program(code), "--replay", "linkage-failure.jsonl"
        ).status
        == 1
    )


@pytest.mark.skipif(not shutil.which("ps"), reason="needs ps")
def test_a_hang_ends_the_program_and_its_children(cli):
    code = (
        "child = subprocess.Popen(['sleep', '99'])\n"
        "open('pids', 'w').write(f'{os.getpid()} {child.pid}')\ntime.sleep(99)"
    )
    done = cli("check", "linkage", "--command", program(code), "--timeout", 1.5)
    assert done.status == 1
    assert "none within 1.5 s" in done.out
    time.sleep(0.2)
    assert [is_running(pid) for pid in Path("pids").read_text().split()] == [False, False]


def test_a_command_never_meets_a_shell(cli, monkeypatch):
    monkeypatch.setattr(search, "SHRINK_SECONDS", 0)
    assert cli("check", "linkage", "--command", "echo x > made").status == 1
    assert not Path("made").exists()


def test_exported_vectors_follow_the_seed(cli):
    for name, seed in (("a", 0), ("b", 0), ("c", 1)):
        assert cli("check", "paths", "--export", name, "--cases", 8, "--seed", seed).status == 0
    assert Path("a").read_text() == Path("b").read_text() != Path("c").read_text()
    for record in map(json.loads, Path("a").read_text().splitlines()):
        assert (record["format"], list(record["input"]), list(record["expected"])) == (
            1,
            ["Z", "y"],
            ["p", "n"],
        )


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ([], "name a candidate"),
        (["--command", "./absent"], "No such file"),
        (["--python", "absent:f"], "No module named 'absent'"),
        (["--command", "cat", "--timeout", "0"], "--timeout"),
        (["--command", "cat", "--replay", "future"], "line 1 cannot be replayed: it has format 2"),
        (["--command", "cat", "--replay", STORED / "failure-1.jsonl"], "it is for s3vm-us"),
    ],
)
def test_bad_input_is_not_a_failed_check(cli, flags, cause):
    Path("future").write_text('{"format": 2}')
    done = cli("check", "linkage", *flags)
    assert done.status == 2
    assert cause in done.err

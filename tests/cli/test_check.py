import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from s3vm_ref.base.processes import TAIL_BYTES
from s3vm_ref.cli.candidate import split_command
from s3vm_ref.cli.check import flags as flags
from s3vm_ref.testing import COMPONENTS
from s3vm_ref.testing.engine import budget, shrink, timing
from s3vm_ref.testing.engine.invariants import Violation
from s3vm_ref.testing.engine.process import Child

from ..helpers import ROOT

STORED = ROOT / "tests" / "stored"
COMMAND = [sys.executable, "-m", "s3vm_ref"]


def program(code):
    return shlex.join([sys.executable, "-S", "-c", f"import os, subprocess, sys, time\n{code}"])


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout
    return state.strip()[:1] not in ("", "Z")


def test_the_command_offers_every_component():
    assert tuple(COMPONENTS) == flags.COMPONENTS


def test_the_command_offers_every_budget():
    assert tuple(budget.BUDGETS) == flags.BUDGETS


def test_a_python_candidate_in_the_current_folder_passes_though_it_prints(cli):
    Path("mine.py").write_text(
        "from s3vm_ref.testing.components.tsvm import COMPONENT as TSVM\n"
        "def fit(*arguments):\n    print('working')\n    return TSVM.reference(*arguments)\n"
    )
    done = cli("check", "tsvm", "--python", "mine:fit", "--cases", 10, "--budget", "tiny")
    assert done.status == 0
    for said in ("PASSED: tsvm on 10 cases", "non-trivial", "tiny: 10 cases", "Not covered"):
        assert said in done.out
    assert os.listdir() == ["mine.py"]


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
    monkeypatch.setattr(shrink, "SHRINK_SECONDS", 0)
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
    monkeypatch.setattr(shrink, "SHRINK_SECONDS", 0)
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
        (["--python", "typo:f"], "(typo.py, line 2)"),
        (["--command", "cat", "--timeout", "0"], "--timeout"),
        (["--command", "cat", "--replay", "future"], "line 1 cannot be replayed: it has format 2"),
        (["--command", "cat", "--replay", STORED / "failure-1.jsonl"], "it is for s3vm-us"),
    ],
)
def test_bad_input_is_not_a_failed_check(cli, flags, cause):
    Path("typo.py").write_text("\ndef f(D) return D")
    Path("future").write_text('{"format": 2}')
    done = cli("check", "linkage", *flags)
    assert done.status == 2
    assert cause in done.err


def test_a_detached_child_that_holds_the_pipe_does_not_hold_the_check(tmp_path):
    code = (
        "child = subprocess.Popen(['sleep', '99'], start_new_session=True)\n"
        "open('pid', 'w').write(str(child.pid))\ntime.sleep(99)"
    )
    argv = [*COMMAND, "check", "linkage", "--command", program(code), "--timeout", "2"]
    try:
        done = subprocess.run(argv, cwd=tmp_path, capture_output=True, text=True, timeout=60)
    finally:
        os.kill(int((tmp_path / "pid").read_text()), signal.SIGKILL)
    assert (done.returncode, done.stderr) == (1, "")
    assert "none within 2 s" in done.stdout


@pytest.mark.skipif(not shutil.which("ps"), reason="needs ps")
@pytest.mark.parametrize(
    ("name", "flags"),
    [
        ("SIGHUP", "check linkage --python stuck:wait"),
        ("SIGTERM", "reproduce --out out --datasets house --methods stuck:wait --jobs 1"),
    ],
)
def test_a_signal_ends_the_workers_too(tmp_path, name, flags):
    (tmp_path / "stuck.py").write_text(
        "import os, time\ndef wait(*_):\n"
        "    open('part', 'w').write(str(os.getpid()))\n"
        "    os.rename('part', 'pid')\n    time.sleep(99)\n"
    )
    number = getattr(signal, name)
    with subprocess.Popen(
        [*COMMAND, *flags.split()],
        cwd=tmp_path,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),  # The tests may be under nohup.
    ) as command:
        while command.poll() is None and not (tmp_path / "pid").exists():
            time.sleep(0.05)
        command.send_signal(number)
    assert command.returncode == 130
    assert not is_running((tmp_path / "pid").read_text())


def test_a_command_is_split_as_the_platform_does(monkeypatch):
    assert split_command(r"a\ b 'c d'") == ["a b", "c d"]
    monkeypatch.setattr(sys, "platform", "win32")
    assert split_command(r'C:\tools\a.exe "b c"') == r'C:\tools\a.exe "b c"'


def test_an_error_names_its_line_and_a_replay_shows_what_was_printed(tmp_path):
    (tmp_path / "mine.py").write_text("def fit(*_):\n    print('here')\n    return 1 / 0\n")
    flags = ["check", "s3vm-us", "--python", "mine:fit", "--replay", STORED / "failure-1.jsonl"]
    done = subprocess.run([*COMMAND, *flags], cwd=tmp_path, capture_output=True, text=True)
    assert "mine.py, line 3: return 1 / 0" in done.stdout
    assert "serve.py" not in done.stdout
    assert done.stderr == "here\n"


def test_state_between_calls_is_named_and_replayed(cli):
    Path("mine.py").write_text(
        "from s3vm_ref.testing import COMPONENTS\n"
        "solve, seen = COMPONENTS['dual'].taking('rows').reference, {}\n"
        "def fit(X, y, *rest):\n    return solve(seen.setdefault(len(X), X), y, *rest)\n"
    )
    flags = ["check", "dual", "--python", "mine:fit", "--inputs", "rows"]
    done = cli(*flags)
    assert done.status == 1
    assert "keeps state between calls" in done.out
    earlier, failing = Path("dual-failure.jsonl").read_text().splitlines()
    assert json.loads(earlier)["inputs"] == json.loads(failing)["inputs"] == "rows"
    assert cli(*flags, "--replay", "dual-failure.jsonl").status == 1
    assert "it is for --inputs rows" in cli(*flags[:-2], "--replay", "dual-failure.jsonl").err


def test_own_data_from_a_table_or_arrays_and_the_times(cli, monkeypatch):
    monkeypatch.setattr(timing, "SIZES", (24, 48, 95))
    Path("mine.py").write_text(
        "from s3vm_ref.testing.components.propagation import COMPONENT as PROPAGATION\n"
        "def fit(W, y):\n    F = PROPAGATION.reference(W, y)\n    W[:] = 0\n    return F\n"
    )
    Path("rows.csv").write_text("x,label\n1,\n0,a\n9,\n10,b\n5,c\n")
    flags = ["check", "propagation", "--python", "mine:fit", "--data"]
    done = cli(*flags, "rows.csv", "--time")
    assert done.status == 0
    assert "your data: 5 cases of 5 rows" in done.out
    assert "Growth exponents from 24 rows on" in done.out
    assert "warning: the candidate overwrites its input W" in done.err

    np.savez("arrays.npz", W=np.ones((4, 4)), y=[0, 1])
    assert cli("check", "propagation", "--data", "arrays.npz", "--export", "one").status == 0
    assert json.loads(Path("one").read_text())["expected"]["F"] == [[0.5, 0.5]] * 2
    Path("text.npz").write_text("x")
    assert "no .npz file" in cli(*flags, "text.npz").err


@pytest.mark.parametrize(
    "flags",
    [
        "--data rows.csv --export rows.csv",
        "--data rows.csv --python mine:fit --save rows.csv",
        "--python mine:fit --save mine.py",
        "--command ./mine.py --export mine.py",
        "--python mine:fit --save one --export one",
        "--python mine:fit --save absent/failure.jsonl",
    ],
)
def test_no_file_of_the_users_is_lost(cli, flags):
    files = {"rows.csv": "x,label\n0,a\n9,b\n1,a\n", "mine.py": "def fit(*_): pass\n"}
    for name, text in files.items():
        Path(name).write_text(text)
    assert cli("check", "dual", *flags.split()).status == 2
    assert {path.name: path.read_text() for path in Path().iterdir()} == files


def test_a_whole_method_fails_is_saved_and_is_replayed(cli, monkeypatch):
    monkeypatch.setattr(shrink, "SHRINK_SECONDS", 0)
    Path("mine.py").write_text(
        "from s3vm_ref import transduce\n"
        "def label(L, y, U, *, C, kernel, width, method='s3vm-us'):\n"
        "    return transduce(L, y, U, method, kernel=kernel, width=width, C=C).labels\n"
    )
    flags = ["check", "method", "--python", "mine:label", "--sparse", "--method"]
    done = cli(*flags, "svm", "--cases", 1)
    assert done.status == 1
    assert "FAILED: method svm breaks SVM_STAGE" in done.out
    record = json.loads(Path("method-failure.jsonl").read_text())
    assert (record["method"], record["claims"]) == ("svm", ["sparse"])
    assert set(record["input"]["X_labeled"]) == {"shape", "indptr", "indices", "data"}
    assert cli(*flags, "svm", "--replay", "method-failure.jsonl").status == 1
    assert "it is for --method svm" in cli(*flags, "tsvm", "--replay", "method-failure.jsonl").err
    assert "name the method" in cli(*flags[:-1]).err


def test_a_program_in_any_language_is_checked_as_a_whole_method(cli, monkeypatch):
    monkeypatch.setattr(shrink, "SHRINK_SECONDS", 0)
    code = (
        "import json\nfor line in sys.stdin:\n"
        "    rows = json.loads(line)['input']['X_unlabeled']\n"
        "    print(json.dumps({'labels': [1] * len(rows)}), flush=True)"
    )
    done = cli("check", "method", "--method", "tsvm", "--command", program(code))
    assert done.status == 1
    assert "TSVM_STAGE" in done.out
    assert "yours: labels = [1" in done.out


def test_a_function_of_rows_is_pointed_to_the_check_of_a_method(cli):
    Path("mine.py").write_text("def label(X_labeled, y, X_unlabeled): pass\n")
    done = cli("check", "s3vm-us", "--python", "mine:label")
    assert "a function of (y_svm, y_s3vm, y, D, epsilon)" in done.out
    assert "s3vm-ref check method --method NAME" in done.out


def test_a_folder_is_no_file_to_export_to(cli):
    with pytest.raises(SystemExit, match="2"):
        cli("check", "dual", "--export", "new/")
    assert not os.listdir()


def test_only_the_tail_of_a_flood_on_standard_error_is_kept():
    flood = "import sys; sys.stderr.write('x' * 10**7 + 'last words'); sys.exit(1)"
    child = Child(COMPONENTS["linkage"], [sys.executable, "-c", flood], timeout=60, served=False)
    with pytest.raises(Violation) as failure:
        child(np.zeros((1, 1)))
    assert failure.value.actual.endswith("xlast words")
    assert len(failure.value.actual.splitlines()[-1]) == TAIL_BYTES


def test_keeping_going_reports_saves_and_replays_each_kind_of_failure(cli, monkeypatch):
    monkeypatch.setattr(shrink, "SHRINK_SECONDS", 0)
    Path("mine.py").write_text(
        "import os\nfrom s3vm_ref.testing import COMPONENTS\n"
        "def fit(D):\n    if len(D) == 3:\n        print('\\x1b[31m<oh>')\n        os.abort()\n"
        "    return COMPONENTS['linkage'].reference(D if len(D) < 9 else D**2)\n"
    )
    flags = ["check", "linkage", "--python", "mine:fit", "--keep-going"]
    done = cli(*flags, "--budget", "tiny", "--cases", 16, "--json", "r.json", "--junit", "r.xml")
    assert (done.status, done.out.count("FAILED")) == (1, 2)
    assert "10 of its cases failed by COPHENETIC" in done.out
    record = json.loads(Path("r.json").read_text())
    assert [failure["invariant"] for failure in record["failures"]] == ["ANSWERS", "COPHENETIC"]
    assert (record["passed"], record["cases"], record["kinds"][0]["failed"]) == (False, 5, 11)
    suite = ElementTree.parse("r.xml").getroot()
    assert (suite.get("tests"), suite.get("failures")) == ("1", "1")
    assert "<oh>" in suite.find("testcase/failure").text
    assert cli(*flags, "--replay", "linkage-failure.jsonl").out.count("FAILED") == 2


def test_a_partial_run_passes_unless_all_cases_are_required(cli, monkeypatch):
    monkeypatch.setitem(budget.BUDGETS, "quick", budget.Budget(0, most_rows=40))
    Path("mine.py").write_text(
        "from s3vm_ref.testing import COMPONENTS\nfit = COMPONENTS['linkage'].reference\n"
    )
    flags = ["check", "linkage", "--python", "mine:fit", "--budget", "quick", "--cases", 5]
    assert cli(*flags, "--junit", "a.xml", "--json", "a.json").status == 0
    done = cli(*flags, "--junit", "b.xml", "--require-all")
    assert done.status == 1
    assert done.out.startswith("FAILED: linkage passed on only")
    a, b = (ElementTree.parse(name).getroot() for name in ("a.xml", "b.xml"))
    assert a.get("skipped") == b.get("failures") != "0" == a.get("failures")
    stored = json.loads((STORED / "check-report-1.json").read_text())
    written = json.loads(Path("a.json").read_text())
    assert (list(written), list(written["kinds"][0])) == (list(stored), list(stored["kinds"][0]))


def test_a_programs_time_is_its_processors_and_includes_its_children():
    def seconds(work):
        code = f"import subprocess, sys, time\ninput(); {work}; print('{{}}', flush=True); input()"
        child = Child(COMPONENTS["linkage"], [sys.executable, "-c", code], 60, served=False)
        try:
            child(np.zeros((1, 1)))
        finally:
            child.stop()
        return child.seconds

    busy = "import time\nwhile time.process_time() < 0.6: pass"
    assert (
        seconds("time.sleep(0.8)")
        < 0.5
        < seconds(f"subprocess.run([sys.executable, '-c', {busy!r}])")
    )

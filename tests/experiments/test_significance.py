import csv
import shutil
import subprocess

import numpy as np
import pytest
from scipy import stats

from s3vm_ref.experiments.figures import gain_against_loss, gain_by_set, learning_curve
from s3vm_ref.experiments.latex import as_latex
from s3vm_ref.experiments.markdown import as_markdown
from s3vm_ref.experiments.results import Compared, Setting
from s3vm_ref.experiments.significance import across_sets, holm, p_values_csv

METHODS = ["svm", "tsvm", "mine"]
SETS = "abcdefgh"
KERNELS = ("linear", "gaussian")
ODD = r"_ε & 5% #$x$ {|} ~^\ <é> 中 Ж ə"


def made_up(methods=METHODS, sets=SETS):
    """Each method is about one point better than the one before it."""
    rng = np.random.default_rng(0)
    return {
        Setting(name, 10, kernel): {
            m: list(rng.normal(70 + i, 2, 12)) for i, m in enumerate(methods)
        }
        for name in sets
        for kernel in KERNELS
    }


def test_holms_correction_by_hand():
    # Sorted, they are 0.005 x 4, 0.01 x 3, 0.03 x 2, and 0.04 x 1, which is raised to 0.06.
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert holm([0.6, 0.7]) == [1, 1]


def test_each_p_value_is_against_the_chosen_baseline():
    results = made_up()
    rows = list(csv.DictReader(p_values_csv(results, Compared(METHODS, "tsvm")).splitlines()))
    assert len(rows) == 2 * len(results)
    for row in rows:
        found = results[Setting(row["dataset"], 10, row["kernel"])]
        pair = found[row["method"]], found["tsvm"]
        assert float(row["p_value"]) == pytest.approx(stats.ttest_rel(*pair).pvalue, rel=1e-5)
        assert float(row["gain"]) == pytest.approx(np.subtract(*pair).mean(), abs=1e-6)


def test_a_data_set_counts_once_in_a_test_across_sets():
    results = made_up()
    tests = across_sets(results, Compared(METHODS, "tsvm"))
    assert [t.title for t in tests] == ["10 labels, linear", "10 labels, gaussian", "all settings"]
    for test, kernels in zip(tests, [["linear"], ["gaussian"], KERNELS]):
        svm, tsvm, mine = (
            [np.mean([results[name, 10, k][m] for k in kernels]) for name in SETS] for m in METHODS
        )
        assert test.friedman == pytest.approx(stats.friedmanchisquare(svm, tsvm, mine).pvalue)
        raw = [stats.wilcoxon(rival, tsvm).pvalue for rival in (svm, mine)]
        assert min(test.wilcoxon.values()) == pytest.approx(2 * min(raw))
        assert test.ranks["mine"] < test.ranks["tsvm"] < test.ranks["svm"]
        assert sum(test.ranks.values()) == pytest.approx(1 + 2 + 3)


def test_tests_that_are_undefined_are_ties_or_left_out():
    same = {setting: dict.fromkeys(METHODS, r["svm"]) for setting, r in made_up().items()}
    test = across_sets(same, Compared(METHODS))[0]
    assert (test.friedman, test.wilcoxon) == (1, {"tsvm": 1, "mine": 1})
    assert across_sets(made_up(), Compared(METHODS[:2]))[0].friedman is None
    assert across_sets(made_up(sets="a"), Compared(METHODS)) == []


def test_latex_has_the_papers_layout():
    results = {
        Setting("a", 10, "linear"): {"svm": [70, 72, 74], "tsvm": [68, 69, 70]},
        Setting("a", 10, "gaussian"): {"svm": [70, 72, 74], "tsvm": [75, 77, 80]},
    }
    lines = as_latex(results, Compared(["svm", "tsvm"])).splitlines()
    assert [line for line in lines if " & " in line] == [
        r"{Data} & SVM & TSVM \\",
        r"{} & (linear / gaussian) & (linear / gaussian) \\",
        r"{a} & 72.0$\pm$2.0 / 72.0$\pm$2.0"
        r" & \underline{69.0$\pm$1.0} / \textbf{77.3$\pm$2.5} \\",
        r"{Mean} & 72.0 / 72.0 & 69.0 / 77.3 \\",
        r"{Win/tie/loss} &  & 1/0/1 \\",
    ]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX")
def test_latex_compiles_whatever_the_names(tmp_path):
    methods = ["svm", *(f"own:rule_{i}" for i in range(7))]
    results = made_up(methods, sets=["[a]", "*b", ODD])
    text = as_latex(results, Compared(methods, "own:rule_0", {"own:rule_0": ODD}))
    (tmp_path / "tables.tex").write_text(text, encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "tables.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    assert "Overfull" not in done.stdout
    assert all(rf"own:rule\_{i}" in text for i in range(1, 7))


def test_a_name_shows_in_every_table_and_legend():
    results, compared = made_up(), Compared(METHODS, names={"mine": "_A|B"})
    text = as_markdown(results, compared, "tables")
    assert r"| _A\|B |" in text
    assert "mine" not in text + as_latex(results, compared)
    for draw in (gain_by_set, gain_against_loss, learning_curve):
        (legend,) = draw(results, compared).legends
        assert [entry.get_text() for entry in legend.get_texts()][-2:] == ["tsvm", "_A|B"]

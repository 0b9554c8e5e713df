"""The accuracies as a LaTeX document, in the layout of the paper's Tables 1 and 2."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np
from pylatexenc import latexencode

from .results import Accuracies, Compared, Results, mean_accuracy, only, values_of
from .significance import across_sets, across_sets_caption, across_sets_table, verdict, win_tie_loss

PAPERS_SPELLING = {
    "svm": "SVM",
    "tsvm": "TSVM",
    "s3vm-c": "S3VM-c",
    "s3vm-p": "S3VM-p",
    "s3vm-us": "S3VM-us",
}
RIVALS_A_TABLE = 5  # beside the baseline. With more, the print would be too small to read.
# Cyrillic, and a few rare letters, which LaTeX prints only with further packages.
NO_FONT = re.compile("[\u0400-\u052f\u0149\u0195\u019e\u0259\u025b\u0278\u0294\u029e\u0390\u03d2]")
DOCUMENT = r"""\documentclass{article}
\usepackage[T1]{fontenc}
\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
\usepackage[margin=2cm]{geometry}
\usepackage{amssymb,graphicx}
\begin{document}

%s

\end{document}
"""
# The table is set in a box, which is shrunk only if it is wider than the text.
TABLE = r"""\begin{table*}[!ht]
\centering
\caption{%s}
\smallskip
\resizebox{\ifdim\width>\linewidth \linewidth\else \width\fi}{!}{%%
\begin{tabular}{%s}
\hline
%s
\end{tabular}}
\end{table*}"""


def as_latex(results: Results, compared: Compared) -> str:
    """The tables for each number of labels, and one of the tests across data sets."""
    compared = replace(compared, names={**PAPERS_SPELLING, **compared.names})
    rivals, tables = compared.rivals, []
    for n_labeled in values_of(results, "n_labeled"):
        for first in range(0, max(1, len(rivals)), RIVALS_A_TABLE):  # at least one table
            shown = [compared.baseline, *rivals[first : first + RIVALS_A_TABLE]]
            part = replace(compared, methods=shown)
            tables.append(_accuracies(only(results, n_labeled=n_labeled), n_labeled, part))
    if tests := across_sets(results, compared):
        header, *rows = [list(map(_text, row)) for row in across_sets_table(tests, compared)]
        tables.append(_table(across_sets_caption(tests, compared), [header], rows))
    return DOCUMENT % "\n\\clearpage\n\n".join(tables)


def _accuracies(results: Results, n_labeled: int, compared: Compared) -> str:
    """A row for each data set and a column for each method. The kernels share a cell."""
    methods, baseline, kernels = compared.methods, compared.baseline, values_of(results, "kernel")

    def entry(accuracies: Accuracies, method: str) -> str:
        text = rf"{np.mean(accuracies[method]):.1f}$\pm${np.std(accuracies[method], ddof=1):.1f}"
        marked = {1: rf"\textbf{{{text}}}", 0: text, -1: rf"\underline{{{text}}}"}
        return marked[verdict(accuracies, method, baseline)]

    def row(dataset: str) -> list[str]:
        by_kernel = only(results, dataset=dataset).values()
        return [_text(dataset), *(" / ".join(entry(r, m) for r in by_kernel) for m in methods)]

    def average(method: str) -> str:
        return " / ".join(f"{mean_accuracy(only(results, kernel=k), method):.1f}" for k in kernels)

    header = [
        ["Data", *(_text(compared.name(method)) for method in methods)],
        ["", *[f"({' / '.join(kernels)})"] * len(methods)],
    ]
    counts = ["" if m == baseline else win_tie_loss(results, m, baseline) for m in methods]
    footer = [["Mean", *map(average, methods)], ["Win/tie/loss", *counts]]
    caption = (
        f"Accuracy in percent with {n_labeled} labels: mean and standard deviation over the "
        f"splits. A bold entry is significantly better than {compared.baseline_in_words}, and an "
        "underlined one worse (paired t-test, 95%)."
    )
    return _table(caption, header, [row(name) for name in values_of(results, "dataset")], footer)


def _table(caption: str, *parts: Sequence[Sequence[str]]) -> str:
    """Each part is a list of rows, and has a line under it."""
    lines = []
    for rows in parts:
        # The braces keep a first cell such as [a] or * from being read as an option of \\.
        lines += [" & ".join([f"{{{first}}}", *others]) + r" \\" for first, *others in rows]
        lines.append(r"\hline")
    columns = "l" + "|c" * (len(parts[0][0]) - 1)
    return TABLE % (_text(caption), columns, "\n".join(lines))


def _text(text: str) -> str:
    """So that LaTeX prints it as it is."""
    return str(_encoder().unicode_to_latex(text))


@cache
def _encoder() -> latexencode.UnicodeToLatexEncoder:
    """It shows a letter that LaTeX's fonts lack by its number."""
    spellings = latexencode.get_builtin_uni2latex_dict()
    known = {code: tex for code, tex in spellings.items() if not NO_FONT.match(chr(code))}
    rule = latexencode.UnicodeToLatexConversionRule(latexencode.RULE_DICT, known)
    return latexencode.UnicodeToLatexEncoder(
        conversion_rules=[rule], unknown_char_policy="unihex", unknown_char_warning=False
    )

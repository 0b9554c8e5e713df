"""The pictures of the three rules."""

import numpy as np

from s3vm_ref.course.marks import crosses, labeled, rings, rows
from s3vm_ref.textbook import predict
from s3vm_ref.textbook.rules import s3vm_c, s3vm_p, s3vm_us


def rules(figure, X, y, y_svm, y_s3vm, clusters, W, D):
    answers = {
        "SVM": y_svm,
        "S3VM": y_s3vm,
        "S3VM-c": s3vm_c(y_svm, y_s3vm, y, clusters),
        "S3VM-p": s3vm_p(y_svm, y_s3vm, y, W, eta=0.8),
        "S3VM-us": s3vm_us(y_svm, y_s3vm, y, D, epsilon=0.25),
    }
    ax = figure.subplots()
    for line, (name, labels) in enumerate(answers.items()):
        L, U = np.split(np.c_[X, np.full(len(X), line)], [len(y)])
        labeled(ax, L, y)
        rows(ax, U, labels, size=7)
        if name.startswith("S3VM-"):
            rings(ax, U[labels != y_svm])
    ax.axhline(1.5, color="0.6", lw=1)
    ax.set_yticks(range(len(answers)), answers)
    ax.set(xticks=X[:, 0], ylim=(4.6, -0.6))
    figure.supxlabel("A ring marks a row on which a rule overrules the SVM.", fontsize="medium")


def safety(figure, U, gains, declines, fooled):
    cases = {"It gains": gains, "It declines": declines, "It is fooled": fooled}
    methods = {"SVM": "svm", "TSVM": "tsvm", "S3VM-us": "s3vm-us"}
    for panels, (case, (L, y, truth)) in zip(figure.subplots(3, 4), cases.items()):
        answers = {name: predict(L, y, U, method) for name, method in methods.items()}
        for ax, (name, labels) in zip(panels, ({"the hidden labels": truth} | answers).items()):
            rows(ax, U, labels, size=4)
            labeled(ax, L, y)
            crosses(ax, U[labels != truth])
            title = f"{name}: {np.sum(labels != truth)} errors" if name in methods else name
            ax.set(title=title, xticks=[], yticks=[], ylim=(-1.7, 1.7))
        panels[0].set_ylabel(case, fontsize="large", fontweight="bold")
    figure.supxlabel("A cross marks an error. The data are made up.", fontsize="medium")

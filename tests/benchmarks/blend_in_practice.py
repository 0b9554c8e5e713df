"""Rare classes, business tables and probabilities: those sections' tables in docs/blend.md."""

import argparse
import warnings
from collections import defaultdict

import numpy as np
from development import BUSINESS_SETTINGS, RARE_SETTINGS, SETTINGS, rows_of, split
from scipy.stats import ttest_1samp
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, balanced_accuracy_score, log_loss
from sklearn.svm import SVC

from s3vm_ref import transduce
from s3vm_ref.estimators import Blend


def problems(settings, args):
    for name, labels in settings:
        X, y = rows_of(name)
        for number in range(args.splits):
            L, U = split(name, labels, number, args.seed)
            yield (name, labels), X[L], y[L], X[U], y[U]


def rare(args):
    """Gains over the default SVM."""
    found = defaultdict(lambda: defaultdict(list))
    peers = {
        "LogisticRegression, balanced": LogisticRegression(C=10, class_weight="balanced"),
        "SVC, balanced": SVC(class_weight="balanced"),
    }
    for setting, L, y, U, truth in problems(RARE_SETTINGS, args):
        plain = transduce(L, y, U, "blend")
        balanced = transduce(L, y, U, "blend", class_weight="balanced")
        labels = {"blend": plain.labels, "blend, balanced": balanced.labels}
        labels["svm, balanced"] = balanced.svm_labels
        labels |= {name: peer.fit(L, y).predict(U) for name, peer in peers.items()}
        for name, predicted in labels.items():
            gains = [
                100 * (score(truth, predicted) - score(truth, plain.svm_labels))
                for score in (balanced_accuracy_score, accuracy_score)
            ]
            found[name][setting].append(gains)
    for name, by_setting in found.items():
        balanced, plain = np.moveaxis(np.array(list(by_setting.values())), 2, 0)
        sure = balanced.mean(axis=1)[ttest_1samp(balanced, 0, axis=1).pvalue < 0.05]
        print(
            f"| {name} | {balanced.mean():+.2f} | {np.sum(sure > 0)} / {np.sum(sure < 0)} "
            f"| {balanced.mean(axis=1).min():+.2f} | {plain.mean():+.2f} |"
        )


def business(args):
    """Accuracy on each table, its mean, and the mean balanced accuracy."""
    found = defaultdict(lambda: defaultdict(list))
    peers = {
        "the commonest class": DummyClassifier(),
        "RandomForestClassifier": RandomForestClassifier(random_state=0),
        "LogisticRegression": LogisticRegression(C=10),
    }
    for (table, _), L, y, U, truth in problems(BUSINESS_SETTINGS, args):
        labels = {name: peer.fit(L, y).predict(U) for name, peer in peers.items()}
        labels |= {name: transduce(L, y, U, name).labels for name in ("svm", "s3vm-us", "blend")}
        labels["blend, balanced"] = transduce(L, y, U, "blend", class_weight="balanced").labels
        for name, predicted in labels.items():
            scores = accuracy_score(truth, predicted), balanced_accuracy_score(truth, predicted)
            found[name][table].append(scores)
    print("| Method |", " | ".join(found["blend"]), "| Mean | Balanced accuracy |")
    for name, by_table in found.items():
        means = 100 * np.mean(list(by_table.values()), axis=1)
        print(f"| {name} |", *(f"{value:.1f} |" for value in (*means[:, 0], *means.mean(axis=0))))


def calibration_error(truth, probabilities):
    """The mean distance between confidence and accuracy, in ten bins of confidence."""
    confidence, right = probabilities.max(axis=1), probabilities.argmax(axis=1) == truth
    bins = np.minimum(10 * confidence, 9).astype(int)
    return abs(np.bincount(bins, confidence - right)).sum() / len(truth)


def probabilities(args):
    """Half of the unlabeled rows take part in `fit`, and the others are new."""
    found = defaultdict(list)
    for _, L, y, U, truth in problems(SETTINGS, args):
        seen, new = slice(0, None, 2), slice(1, None, 2)
        blend = Blend().fit(np.vstack([L, U[seen]]), np.append(y, np.full(len(U[seen]), -1)))
        runs = {"blend, rows of fit": (blend, seen), "blend, new rows": (blend, new)}
        for C in (1, 10, 100):
            runs[f"LogisticRegression, C = {C}"] = LogisticRegression(C=C).fit(L, y), new
        for name, (model, rows) in runs.items():
            p, classes = model.predict_proba(U[rows]), truth[rows]
            brier = np.mean(np.sum((p - np.eye(p.shape[1])[classes]) ** 2, axis=1))
            loss = log_loss(classes, p, labels=model.classes_)
            found[name].append((loss, brier, calibration_error(classes, p)))
    for name, figures in found.items():
        print(f"| {name} |", *(f"{value:.3f} |" for value in np.mean(figures, axis=0)))


if __name__ == "__main__":
    tables = {table.__name__: table for table in (rare, business, probabilities)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=tables)
    parser.add_argument("--splits", type=int, default=10)
    parser.add_argument("--seed", type=int, default=0, help="blend was developed on seed 1")
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    tables[args.table](args)

"""The files that a release reads and writes: a table of loans, its results, and saved models."""

import csv

import numpy as np
import openpyxl

from s3vm_ref.cli.main import main
from s3vm_ref.pipeline import METHODS

EVERY_COLUMN = ("--explain", "--confidence", "--suggest", "3")
FORMATS = ("csv", "xlsx")


def loans(count, labeled, seed):
    """Made-up rows, of which the first have a label. The rate, a share from 0 to 1, decides it."""
    rng = np.random.default_rng(seed)
    for row in range(count):
        risk = ("low", "high")[row % 2]
        rate = round(rng.normal(0.35 if risk == "low" else 0.65, 0.12), 2)
        home = str(rng.choice(["own", "rent", "other"]))
        yield [rate, int(rng.integers(10, 90)), home, risk if row < labeled else None]


def write_table(path, rows):
    """The rate is shown as a percentage, in text and in a workbook alike."""
    header = ["rate", "amount", "home", "label"]
    if path.suffix == ".csv":
        with path.open("w", newline="") as file:
            shown = [[f"{rate:.0%}", *others] for rate, *others in rows]
            csv.writer(file, lineterminator="\n").writerows([header, *shown])
        return
    book = openpyxl.Workbook()
    for row in [header, *rows]:
        book.active.append(row)
    for cell in book.active["A"][1:]:
        cell.number_format = "0%"
    book.save(path)


def run(*arguments):
    assert main([str(argument) for argument in arguments]) == 0


def record(folder):
    for form in FORMATS:
        table, new = folder / f"loans.{form}", folder / f"new-loans.{form}"
        model = folder / f"model-from-{form}.npz"
        write_table(table, loans(60, labeled=8, seed=0))
        write_table(new, loans(20, labeled=0, seed=1))
        run("label", table, "-o", folder / f"labeled.{form}", "--save", model, *EVERY_COLUMN)
        run("apply", model, new, "-o", folder / f"applied-from-{form}.csv", "--confidence")
    for method in METHODS:
        out = folder / f"labeled-by-{method}.csv"
        run("label", folder / "loans.csv", "--method", method, "-o", out, *EVERY_COLUMN)

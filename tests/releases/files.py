"""The files that a release reads and writes: a table of loans, its results, and saved models."""

import csv

import numpy as np
import openpyxl
import pandas as pd

from s3vm_ref.cli.main import main
from s3vm_ref.pipeline import METHODS

EVERY_COLUMN = ("--explain", "--confidence", "--suggest", "3")
FORMATS = ("csv", "xlsx")
MODEL_METHODS = ("svm", "s3vm-us", "propagation", "blend")


def loans(count, labeled, seed):
    """Made-up rows, of which the first have a label. The rate, a share from 0 to 1, decides it."""
    rng = np.random.default_rng(seed)
    for row in range(count):
        risk = ("low", "high")[row % 2]
        rate = round(rng.normal(0.35 if risk == "low" else 0.65, 0.12), 2)
        home = str(rng.choice(["own", "rent", "other"]))
        yield [rate, int(rng.integers(10, 90)), home, risk if row < labeled else None]


def parcels(count, labeled, seed):
    """Made-up rows with every kind of cell whose reading a saved model has to remember."""
    rng = np.random.default_rng(seed)
    for row in range(count):
        heavy = row % 2
        yield {
            "id": row + 1,
            "weight": {7: 9999, 9: -999, 11: 4321}.get(
                row, round(rng.normal(10 + 5 * heavy, 2), 1)
            ),
            "price": int(rng.choice([0, 5, 9, 12])) if row % 10 else (99, 999)[row // 10 % 2],
            "size": f"{rng.integers(1, 4) + 2 * heavy}M",
            "gene": str(rng.choice(["AA", "Aa", "aa"])),
            "metal": str(rng.choice(["Na", "K", "Cl", ""])),
            "release": str(rng.choice(["1.1", "1.10", "beta", "rc", "final"])),
            "label": ("light", "heavy")[heavy] if row < labeled else None,
        }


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
    record_parcels(folder)


def record_parcels(folder):
    table, new = folder / "parcels.csv", folder / "new-parcels.csv"
    pd.DataFrame(parcels(120, labeled=12, seed=0)).to_csv(table, index=False)
    pd.DataFrame(parcels(40, labeled=0, seed=1)).to_csv(new, index=False)
    for method in MODEL_METHODS:
        model, applied = folder / f"parcels-{method}.npz", folder / f"parcels-{method}.csv"
        run("label", table, "--method", method, "--save", model, "-o", applied)
        run("apply", model, new, "-o", applied, "--confidence")

    # One class has two spellings, and some rows have a word for "no label".
    marked, checked = folder / "marked.csv", folder / "checked.csv"
    rows = pd.read_csv(table, dtype=str, keep_default_na=False)
    truth = np.where(np.arange(len(rows)) % 2, "heavy", "1.1")
    rows["label"] = np.where(rows["label"] == "", "", truth)
    rows.loc[0, "label"], rows.loc[20:25, "label"] = "1.10", "Na"
    rows.to_csv(checked, index=False)
    run("label", checked, "--method", "blend", "--audit", 40, "-o", marked)
    rows = pd.read_csv(marked, dtype=str, keep_default_na=False)
    rows["label"] = np.where(rows["audit"] == "check", truth, rows["label"])
    rows.to_csv(checked, index=False)
    run("audit", checked, "-o", folder / "final.csv")

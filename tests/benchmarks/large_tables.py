"""The whole `label` command on a large table, against pandas' read_csv and to_csv of that file.

Other flags, such as --method blend, go on to `label`. See docs/timings.md.
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

COLUMNS, LABELS, BLOCK = 20, 100, 10_000
PANDAS = """
import sys, time, pandas
wall, cpu = time.perf_counter(), time.process_time()
pandas.read_csv(sys.argv[1], dtype={"label": str}).to_csv(sys.argv[2], index=False)
print(time.perf_counter() - wall, time.process_time() - cpu)
"""


def write_table(path, rows, decimals):
    """Two clouds, a block at a time: a child's peak memory starts at its parent's."""
    rng = np.random.default_rng(0)
    with path.open("w") as file:
        print(*(f"x{j}" for j in range(COLUMNS)), "label", sep=",", file=file)
        for first in range(0, rows, BLOCK):
            y = np.arange(min(BLOCK, rows - first)) % 2
            X = rng.normal(size=(len(y), COLUMNS)) + y[:, None]
            X = X if decimals is None else X.round(decimals)
            for i, row in enumerate(X.tolist(), first):
                file.write(f"{','.join(map(repr, row))},{'ab'[i % 2] if i < LABELS else ''}\n")


def run(*command):
    """What the process printed, its wall-clock and processor seconds, and its peak in MB."""
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, *command], stdout=subprocess.PIPE) as process:
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"the command failed with status {process.returncode}")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return printed, time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak


def accuracy(path):
    with path.open() as file:
        column = next(file).split(",").index("predicted")
        return np.mean([line.split(",")[column] == "ab"[i % 2] for i, line in enumerate(file)])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[300_000, 1_000_000])
    args, flags = parser.parse_known_args()
    lines = ["| Rows | Numbers | File | pandas | label | Ratio | In CPU time | Peak | Right |"]
    with TemporaryDirectory() as folder:
        table, out = Path(folder, "in.csv"), Path(folder, "out.csv")
        for rows in args.rows:
            for digits, decimals in (("full precision", None), ("2 decimals", 2)):
                write_table(table, rows, decimals)
                # pandas is timed without its start-up, and `label` with it.
                wall, cpu = map(float, run("-c", PANDAS, table, out)[0].split())
                _, ours, our_cpu, peak = run("-m", "s3vm_ref", "label", table, "-o", out, *flags)
                lines.append(
                    f"| {rows:,} | {digits} | {table.stat().st_size / 1e6:.0f} MB | {wall:.1f} s "
                    f"| {ours:.1f} s | {ours / wall:.2f} | {our_cpu / cpu:.2f} | {peak:.0f} MB "
                    f"| {accuracy(out):.1%} |"
                )
    print("\n".join(lines))

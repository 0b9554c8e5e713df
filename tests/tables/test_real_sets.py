"""A real set gets the same labels in each form in which it is commonly saved."""

import io
import re

import numpy as np
import pytest
from sklearn.datasets import dump_svmlight_file

from s3vm_ref.experiments.data import load


@pytest.mark.parametrize("scale", ["minmax", "standard", "none"])
def test_without_a_header_from_r_and_as_libsvm(label, scale):
    data = load("heart-statlog")
    targets, given = np.zeros(len(data.y), dtype=int), data.split(10, 0)[0]
    targets[given] = data.y[given]
    names = [*(f"V{j}" for j in range(data.X.shape[1])), "disease"]
    rows = [[*map(str, x), str(y or "NA")] for x, y in zip(data.X.tolist(), targets)]
    body = "".join(",".join(row) + "\n" for row in rows)
    from_r = " ".join(f'"{name}"' for name in names) + "\n"
    from_r += "".join(f'"{i}" {" ".join(row)}\n' for i, row in enumerate(rows, 1))
    libsvm = io.BytesIO()
    dump_svmlight_file(data.X, targets, libsvm, zero_based=True)

    def predicted(content, *flags):
        out = label(content, "--scale", scale, *flags).out
        return re.findall(r"(-?1)[, ](?:source=)?(given|svm|s3vm)$", out, re.MULTILINE)

    clean = predicted(",".join(names) + "\n" + body)
    assert len(clean) == len(rows)
    assert predicted(body.replace("NA", "?"), "--no-header") == clean
    assert predicted(from_r) == clean
    assert predicted(libsvm.getvalue()) == clean

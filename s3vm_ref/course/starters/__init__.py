"""The course's exercises. Each module here is a starter file, which a student gets a copy of.

A function that is left to the student has the name and the signature of the textbook's answer.
"""

from typing import NamedTuple


class Exercise(NamedTuple):
    component: str  # what `check` grades it as
    function: str  # what `check` calls
    from_rows: bool = False  # It computes its own kernel.


EXERCISES = {
    "dual": Exercise("dual", "svm"),
    "kernels": Exercise("dual", "svm_on_rows", from_rows=True),
    "tsvm": Exercise("tsvm", "tsvm"),
    "kmeans": Exercise("kmeans", "kmeans"),
    "propagation": Exercise("propagation", "propagate"),
    "linkage": Exercise("linkage", "single_linkage"),
    "paths": Exercise("paths", "path_lengths"),
    "s3vm-c": Exercise("s3vm-c", "s3vm_c"),
    "s3vm-p": Exercise("s3vm-p", "s3vm_p"),
    "s3vm-us": Exercise("s3vm-us", "s3vm_us"),
    "repair": Exercise("s3vm-us", "s3vm_us"),
}

"""Fast programs for the nine components, with bugs that can be switched on one at a time.

They were written from the algorithms alone, without sight of the checker that they measure.
Each is right with `bug=None`. Each bug gives a wrong answer on some input of at most 3,000 rows;
those named "... between calls" need an earlier call in the same process.
"""

from . import dual, kmeans, linkage, paths, propagation, selection, tsvm

# (component, inputs, function, bugs)
PROGRAMS = [
    ("dual", "matrix", dual.from_matrix, dual.MATRIX_BUGS),
    ("dual", "rows", dual.from_rows, dual.ROW_BUGS),
    ("tsvm", "matrix", tsvm.tsvm, tsvm.BUGS),
    ("kmeans", "matrix", kmeans.hamerly, kmeans.BUGS),
    ("linkage", "matrix", linkage.prim, linkage.PRIM_BUGS),
    ("linkage", "rows", linkage.prim_rows, linkage.PRIM_ROW_BUGS),
    ("linkage", "rows", linkage.boruvka, linkage.BORUVKA_BUGS),
    ("paths", "matrix", paths.paths, paths.BUGS),
    ("propagation", "matrix", propagation.direct, propagation.DIRECT_BUGS),
    ("propagation", "matrix", propagation.iterative, propagation.ITERATIVE_BUGS),
    ("s3vm-c", "matrix", selection.s3vm_c, selection.C_BUGS),
    ("s3vm-p", "matrix", selection.s3vm_p, selection.P_BUGS),
    ("s3vm-us", "matrix", selection.s3vm_us, selection.US_BUGS),
]

"""Fast programs for every component, written from the algorithms alone, with bugs to switch on.

`PROGRAMS` lists `(component, inputs, function, bugs)`. A function is right when called plainly,
and has one fault when given `bug=` one of its `bugs`. `inputs` is "rows" where it takes X in place
of a kernel or distance matrix, and "matrix" for the component's standard signature.
"""

from . import dual, kernels, kmeans, linkage, paths, propagation, selection, tsvm

PROGRAMS = [
    ("dual", "matrix", dual.from_matrix, dual.BUGS),
    ("dual", "rows", dual.from_rows, kernels.ROW_BUGS),
    ("tsvm", "matrix", tsvm.annealed, tsvm.BUGS),
    ("kmeans", "matrix", kmeans.tiled, kmeans.TILED_BUGS),
    ("kmeans", "matrix", kmeans.bounded, kmeans.BOUNDED_BUGS),
    ("linkage", "matrix", linkage.from_matrix, linkage.MATRIX_BUGS),
    ("linkage", "rows", linkage.from_rows, linkage.ROW_BUGS),
    ("paths", "matrix", paths.pointer_jumping, paths.BUGS),
    ("propagation", "matrix", propagation.eliminated, propagation.ELIMINATED_BUGS),
    ("propagation", "matrix", propagation.iterated, propagation.ITERATED_BUGS),
    ("s3vm-c", "matrix", selection.by_clusters, selection.CLUSTER_BUGS),
    ("s3vm-p", "matrix", selection.by_propagation, selection.PROPAGATION_BUGS),
    ("s3vm-us", "matrix", selection.by_hierarchy, selection.HIERARCHY_BUGS),
]

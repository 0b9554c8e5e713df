"""Fast programs for the nine components: right as they are, and with one fault for each `bug`.

Most take rows. They too were written from the algorithms alone, without sight of the checker.
"""

from . import dual, kmeans, linkage, paths, propagation, s3vm_c, s3vm_p, s3vm_us, tsvm

PROGRAMS = [
    ("dual", "rows", dual.dual, dual.BUGS),
    ("tsvm", "rows", tsvm.tsvm, tsvm.BUGS),
    ("kmeans", "matrix", kmeans.kmeans, kmeans.BUGS),
    ("linkage", "rows", linkage.linkage, linkage.BUGS),
    ("paths", "matrix", paths.paths, paths.BUGS),
    ("propagation", "rows", propagation.propagation, propagation.BUGS),
    ("s3vm-c", "matrix", s3vm_c.s3vm_c, s3vm_c.BUGS),
    ("s3vm-p", "rows", s3vm_p.s3vm_p, s3vm_p.BUGS),
    ("s3vm-us", "rows", s3vm_us.s3vm_us, s3vm_us.BUGS),
]

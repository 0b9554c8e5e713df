"""The exercises, in the order of the chapters."""

from .beyond import AUDIT, BLEND
from .machines import DUAL, KERNELS, TSVM
from .rules import REPAIR, S3VM_C, S3VM_P, S3VM_US
from .structures import KMEANS, LINKAGE, PATHS, PROPAGATION
from .whole import WHOLE

EXERCISES = {
    exercise.name: exercise
    for exercise in (
        *(DUAL, KERNELS, TSVM),
        *(KMEANS, PROPAGATION, LINKAGE, PATHS),
        *(S3VM_C, S3VM_P, S3VM_US, REPAIR),
        *(BLEND, AUDIT, WHOLE),
    )
}

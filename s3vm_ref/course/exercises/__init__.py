"""The exercises, in the order of the chapters."""

from .beyond import AUDIT, BLEND
from .dual import DUAL
from .kernels import KERNELS
from .kmeans import KMEANS
from .propagation import PROPAGATION
from .rules import REPAIR, S3VM_C, S3VM_P, S3VM_US
from .trees import LINKAGE, PATHS
from .tsvm import TSVM
from .whole import WHOLE

PAPER = [DUAL, KERNELS, TSVM, KMEANS, PROPAGATION, LINKAGE, PATHS, S3VM_C, S3VM_P, S3VM_US]
EXERCISES = {exercise.name: exercise for exercise in [*PAPER, REPAIR, BLEND, AUDIT, WHOLE]}

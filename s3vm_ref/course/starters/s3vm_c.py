"""S3VM-c, the paper's Algorithm 1 (chapter 7).

The first l of m = l + u rows have the labels y. For the other u, the SVM predicts y_svm and the
S3VM predicts y_s3vm. All labels are -1 or +1.

1. `clusters` has the cluster of each of the m rows.
2. In each cluster, add up a machine's labels. A labeled row counts with its given label. The sign
   of the sum (-1, 0 or +1) is the machine's label bias lb, and its size is its confidence cf.
3. The S3VM labels a cluster in which it has the SVM's lb and a greater cf. The SVM labels the rest.
"""

import numpy as np


def s3vm_c(
    y_svm: np.ndarray, y_s3vm: np.ndarray, y: np.ndarray, clusters: np.ndarray
) -> np.ndarray:
    """The labels of the u unlabeled rows."""
    raise NotImplementedError("write s3vm_c")

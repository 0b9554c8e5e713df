"""Blend, this project's own method, in its fast form. Read textbook/beyond/blend.py first.

A table's size changes only how exactly that definition is computed.

sizes.py            the sizes past which each part is approximated
transforms.py       the rows whitened, and as their principal components
gaussian_kernels.py the Gaussian kernel and its fourth power
graph.py            each row's nearest neighbours; search.py finds them in a large table
graph_kernel.py     the kernel of that graph; laplacian.py and sparse.py solve for it
minimax.py          the longest hop from a row to each class; joining.py is a step of that
six_kernels.py      all the kernels together
regressions.py      a Gaussian process for each kernel, and their average
guard.py            when that average may overrule the SVM
probabilities.py    from its scores to probabilities
"""

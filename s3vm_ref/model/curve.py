"""A new row's confidence, from the difference between the model's best score and its second.

The model's scores are on another scale than the method's, yet a confidence of 0.8 should mean the
same in a new row as in a transduced one. So the two are matched by rank. If three transduced rows
have the confidences 0.6, 0.7 and 0.9, and the model gives them the differences 2, 1 and 3, then 1
stands for 0.6, 2 for 0.7, and 3 for 0.9. Between those points the curve is straight.

A curve is a 2 x n array: rising differences, and the confidence that each stands for.
"""

import numpy as np

from ..base.arrays import Floats
from ..pipeline.result import confidence_of

TIE = 0.5  # the confidence of a difference of 0


def plain_curve() -> Floats:
    """For a model without a transduced row to match. It is nearly flat past a difference of 20."""
    differences = np.linspace(0, 20, 201)
    return np.array([differences, confidence_of(differences)])


def matching_curve(differences: Floats, confidence: Floats) -> Floats:
    """From each transduced row's difference in the model, and its confidence in the method."""
    if len(differences) == 0:
        return plain_curve()
    # Equal confidences make one point, so that the curve is nowhere flat.
    confidence, ranks = np.unique(np.sort(confidence), return_index=True)
    differences = np.sort(differences)[ranks]
    # Below and above the differences that were seen, confidence still grows with the difference.
    start = TIE if confidence[0] > TIE else confidence[0] / 2
    # Past the last point it follows the plain curve, squeezed into the room that is left below 1.
    further, plain = plain_curve()[:, 1:]
    gained = (plain - TIE) / (1 - TIE)  # from 0 towards 1
    return np.array(
        [
            np.concatenate([[0], differences, differences[-1] + further]),
            np.concatenate([[start], confidence, confidence[-1] + gained * (1 - confidence[-1])]),
        ]
    )

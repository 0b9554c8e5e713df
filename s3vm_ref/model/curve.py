"""A new row's confidence, from its lead: by how much the model's best class beats the second.

The model's scores are on another scale than the method's, yet a confidence of 0.8 should mean the
same in a new row as in a transduced one. So the two are matched by rank. If three transduced rows
have the confidences 0.6, 0.7 and 0.9, and the model gives them the leads 2, 1 and 3, then a lead
of 1 stands for 0.6, of 2 for 0.7, and of 3 for 0.9. Between those points the curve is straight.

A curve is a 2 x n array: rising leads, and the confidence that each stands for.
"""

import numpy as np

from ..base.arrays import Floats
from ..pipeline.result import confidence_of

TIE = 0.5  # the confidence of a lead of 0


def plain_curve() -> Floats:
    """For a model without a transduced row to match. It is nearly flat past a lead of 20."""
    leads = np.linspace(0, 20, 201)
    return np.array([leads, confidence_of(leads)])


def matching_curve(leads: Floats, confidence: Floats) -> Floats:
    """From the model's lead in each transduced row, and the confidence that the method gave it."""
    if len(leads) == 0:
        return plain_curve()
    # Equal confidences make one point, so that the curve is nowhere flat.
    confidence, ranks = np.unique(np.sort(confidence), return_index=True)
    leads = np.sort(leads)[ranks]
    # Below and above the leads that were seen, confidence still grows with the lead.
    start = TIE if confidence[0] > TIE else confidence[0] / 2
    further, plain = plain_curve()[:, 1:]
    gained = (plain - TIE) / (1 - TIE)  # from 0 towards 1
    return np.array(
        [
            np.concatenate([[0], leads, leads[-1] + further]),
            np.concatenate([[start], confidence, confidence[-1] + gained * (1 - confidence[-1])]),
        ]
    )

"""The audit: a few labels, checked at random, give guarantees for the whole table.

A row is *disputed* if the labels and the baseline differ on it, and *agreed* if not. Only disputed
rows decide which of the two is better, so more of them are drawn than their share.
textbook/beyond/audit.py is the plain form, and docs/audit.md has the proofs.
"""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Real
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Array, Floats, Ints, Mask
from ..base.validation import as_floats, check_count, check_range, with_default_float_errors
from .answers import as_answers, as_label_vectors, corrected
from .bounds import Tally, fewest_right, least_lead
from .interval import Interval
from .no_review import certify

ENOUGH_DISPUTED = 20  # So many show a lead of three to one.
OVERSAMPLING = 1.5  # Disputed rows are right about half of the time, so they vary most.
POWER = 0.8  # the usual chance with which a study is planned to show an effect that is there
STREAM = 0xA0D17  # Keeps this draw apart from any other that was made with the same seed.


@dataclass(frozen=True)
class Verdict:
    """What an audit found. Each interval has a `value` and the ends `low` and `high`, as shares."""

    trusted: bool  # whether `labels` was kept; if not, `baseline` was
    labels: Array  # the final labels, in which the checked rows have their true ones
    accuracy: Interval  # of the final labels, on all rows
    gain: Interval  # that accuracy less the accuracy of `baseline` as it was given
    risk: float  # the chance, at most, with which each of these claims is wrong
    wins: int  # drawn disputed rows on which `labels` was right
    losses: int  # those on which `baseline` was right
    skipped: Ints  # the drawn rows that got no label, which counted against each claim
    _plan: "AuditPlan" = field(repr=False)
    _right: Mask = field(repr=False)  # for each drawn row, whether `labels` was shown to be right
    # The accuracy of `labels` less that of `baseline`, both uncorrected, whichever was kept.
    lead: Interval | None = None

    @property
    def rows_to_settle(self) -> int:
        """About how many rows an audit needs to show a lead like the one that was drawn.

        If none was drawn, only checking every disputed row would settle it.
        """
        is_disputed = self._plan.disputed
        disputed, agreed = int(is_disputed.sum()), int(np.sum(~is_disputed))
        needed = float(disputed)
        if self.wins > self.losses:
            # A disputed row adds 1, 0 or -1 to the lead. The mean of n such rows, drawn without
            # replacement, has this variance times 1 / n - 1 / disputed.
            drawn = is_disputed[self._plan.rows].sum()
            mean = (self.wins - self.losses) / drawn
            variance = (self.wins + self.losses) / drawn - mean**2
            deviations = NormalDist().inv_cdf(1 - self.risk) + NormalDist().inv_cdf(POWER)
            # The n at which the mean is `deviations` standard errors, if `disputed` were infinite.
            among_many = deviations**2 * variance / mean**2
            # The lead that was drawn fell short, so it takes clearly more rows than were drawn.
            needed = max(among_many / (1 + among_many / disputed), min(2 * drawn, disputed))
        # The smallest audit that draws so many disputed rows.
        sizes = range(len(is_disputed) + 1)
        return bisect_left(sizes, needed, lo=1, key=lambda n: disputed_to_draw(n, disputed, agreed))

    @with_default_float_errors
    def certified(self, target: float) -> Ints:
        """The most confident rows of which, taken together, at least the share `target` is right.

        It may be none. They are agreed rows, and without a confidence they are all those or none.
        """
        check_range("target", target, 0, 1)
        plan, caught = self._plan, np.full(len(self.labels), False)
        caught[plan.rows] = ~self._right
        agreed = np.flatnonzero(~plan.disputed)
        drawn = int(np.sum(~plan.disputed[plan.rows]))
        return agreed[certify(plan.confidence[agreed], caught[agreed], drawn, target, self.risk)]


@dataclass(frozen=True)
class AuditPlan:
    """The rows to check. Find their true labels, and pass them to `conclude`."""

    rows: Ints  # in the table's order, which does not show the disputed ones
    labels: Array = field(repr=False)
    baseline: Array = field(repr=False)
    confidence: Floats = field(repr=False)

    @property
    def disputed(self) -> Mask:
        return np.asarray(self.labels != self.baseline)

    @with_default_float_errors
    def conclude(
        self, truth: ArrayLike, risk: float = 0.05, *, others: Mapping[int, Any] | None = None
    ) -> Verdict:
        """The verdict, from the true label of each of `rows`; None or NaN skips a row.

        `others` has the true labels of any further rows. They are corrected too, but they are no
        evidence, since they were not drawn at random.
        """
        if not (isinstance(risk, Real) and 0 < risk < 1):
            raise ValueError(f"risk must be a number between 0 and 1, such as 0.05, not {risk!r}")
        risk, disputed = float(risk), self.disputed
        checked, answers = as_answers(self.labels, self.rows, truth, others or {})
        is_checked, by_method, by_baseline = np.full((3, len(disputed)), False)
        is_checked[checked] = True
        by_method[checked] = self.labels[checked].astype(object) == answers
        by_baseline[checked] = self.baseline[checked].astype(object) == answers

        def tally(group: Mask, right: Mask) -> Tally:
            drawn = self.rows[group[self.rows]]
            found, answered = int(right[drawn].sum()), int(is_checked[drawn].sum())
            return Tally(int(group.sum()), len(drawn), found, answered - found)

        method, baseline = tally(disputed, by_method), tally(disputed, by_baseline)
        checked_lead = int(by_method.sum() - by_baseline.sum())
        if is_checked[disputed].all():  # The choice then changes no label.
            trusted = checked_lead > 0
        else:
            # Checked rows are corrected either way, so the lead must show among the others.
            trusted = _least_lead(method, baseline, risk) > checked_lead

        kept, right = (self.labels, by_method) if trusted else (self.baseline, by_baseline)
        corrections = len(checked) - int(right.sum())
        right_rows = _right_rows(tally(~disputed, right), tally(disputed, right), risk)
        lead = _lead(method, baseline, risk)
        return Verdict(
            trusted=trusted,
            labels=corrected(kept, checked, answers),
            accuracy=_as_shares(right_rows, corrections, len(kept)),
            gain=_as_shares(lead if trusted else (0.0, 0, 0), corrections, len(kept)),
            risk=risk,
            wins=method.right,
            losses=baseline.right,
            skipped=self.rows[~is_checked[self.rows]],
            _plan=self,
            _right=by_method[self.rows],
            lead=_as_shares(lead, 0, len(kept)),
        )


def plan_audit(
    labels: ArrayLike,
    baseline: ArrayLike,
    n: int,
    confidence: ArrayLike | None = None,
    seed: int = 0,
) -> AuditPlan:
    """Draw n rows to check, or all if there are fewer, to learn whether `labels` beats `baseline`.

    The two may come from any methods, and nothing is assumed of them or of the data. `confidence`
    ranks the rows for `Verdict.certified`, and does not change the draw.
    """
    labels, baseline = as_label_vectors(labels, baseline)
    check_count("n", n)
    check_count("seed", seed, least=0)
    sure = np.zeros(len(labels)) if confidence is None else as_floats("confidence", confidence, 1)
    if len(sure) != len(labels) or np.isnan(sure).any():
        raise ValueError(f"confidence must have a number for each of the {len(labels)} labels")

    disputed, agreed = np.flatnonzero(labels != baseline), np.flatnonzero(labels == baseline)
    n = min(int(n), len(labels))
    d = disputed_to_draw(n, len(disputed), len(agreed))
    # With the size in the seed, a second audit, of the rows that the first left, is a fresh draw.
    rng = np.random.default_rng([STREAM, len(labels), seed])
    rows = [rng.choice(disputed, d, replace=False), rng.choice(agreed, n - d, replace=False)]
    return AuditPlan(np.sort(np.concatenate(rows)), labels, baseline, sure.copy())


def disputed_to_draw(n: int, disputed: int, agreed: int) -> int:
    """How many of the n rows to take from the disputed ones. The guarantees hold for any number."""
    for_accuracy = int(n * OVERSAMPLING * disputed / (OVERSAMPLING * disputed + agreed))
    for_the_choice = min(max(ENOUGH_DISPUTED, n // 5), n // 2)
    # With too few agreed rows to fill the audit, the other n - agreed must be disputed ones.
    return min(disputed, max(for_accuracy, for_the_choice, n - agreed))


def _least_lead(ahead: Tally, behind: Tally, risk: float) -> int:
    """A lower bound on the right rows of `ahead` less those of `behind`, among the disputed."""
    ties = ahead.wrong - behind.right  # Both are wrong, which takes a third class.
    return least_lead(ahead.size, ahead.drawn, ahead.right, behind.right, ties, risk)


def _lead(method: Tally, baseline: Tally, risk: float) -> tuple[float, int, int]:
    """The estimate and the bounds for the method's right rows less the baseline's."""
    low, high = _least_lead(method, baseline, risk / 2), -_least_lead(baseline, method, risk / 2)
    return method.estimate() - baseline.estimate(), low, high


def _right_rows(agreed: Tally, disputed: Tally, risk: float) -> tuple[float, int, int]:
    """The estimate and the bounds for the right rows of the labels that were kept."""
    low = fewest_right(agreed, disputed, risk / 2)
    fewest_wrong = fewest_right(agreed.reversed(), disputed.reversed(), risk / 2)
    return agreed.estimate() + disputed.estimate(), low, agreed.size + disputed.size - fewest_wrong


def _as_shares(counts: tuple[float, int, int], corrections: int, rows: int) -> Interval:
    """Each checked row that was corrected is one more right row."""
    value, low, high = (min(count + corrections, rows) / rows for count in counts)
    return Interval(min(max(value, low), high), low, high)

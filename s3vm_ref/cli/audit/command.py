"""s3vm-ref audit: judge all the labels by the random rows that a user has checked by hand."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import asdict

import numpy as np

from ...advice.audit import AuditPlan, Verdict
from ...advice.bounds import ROUNDING
from ...base.arrays import Array, Ints
from ...base.writing import check_outputs
from ...tables.audit.answers import AS_TYPED, UNLIKELY
from ...tables.audit.files import CheckedFile, read_checked
from ...tables.documents.table_document import TableDocument
from ..file_flags import add_file_flags, read_input
from ..record import Record, add_report_flag
from ..terminal import DEFAULT, progress_bar
from . import words

PURPOSE = "conclude an audit: what the rows that you checked show of all the labels"


def add_flags(parser: ArgumentParser) -> None:
    add_file_flags(parser)
    add = parser.add_argument
    add("--risk", type=share, default=0.05, help="the chance that a claim is wrong" + DEFAULT)
    add("--target", type=share, metavar="95%", help="find the rows that are at least so accurate")
    add(
        "--new-class",
        action="append",
        default=[],
        metavar="NAME",
        help="accept this answer as a further class; otherwise it may be refused as a typo",
    )
    add("--label-column", metavar="NAME", help="needed only if it was renamed")
    add("--unlabeled", action="append", default=[], metavar="VALUE", help="marks a skipped row")
    add(
        "--as-typed",
        action="store_true",
        help="accept answers that are refused because they seem to have been sorted apart from "
        "their rows, or copied down the column",
    )
    add_report_flag(parser)


def share(text: str) -> float:
    try:
        value = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        value = np.nan
    if not 0 < value < 1:
        raise ArgumentTypeError(f"give a share between 0 and 1, as in 0.05 or 95%, not {text}")
    return value


def run(args: Namespace) -> int:
    outputs = {"--out": args.out, "--report": args.report}
    check_outputs(outputs, [args.file], prints=not args.out)
    document = read_input(args, outputs)
    if not isinstance(document, TableDocument):
        raise ValueError("an SVMlight file has no audit: give the table that label --audit wrote")
    file = read_checked(document, args.new_class, args.as_typed)

    # The audit is of the rows that had no label. From here on they are numbered among themselves.
    result, U = file.result, np.flatnonzero(~file.result.given)
    answers, marked = file.answers[U], result.marked[U]
    if not np.any(answers[marked] >= 0):
        raise ValueError(
            f"none of the {marked.sum()} marked rows has a label yet: fill in column "
            f"{result.label_column!r} wherever column 'audit' says check"
        )
    plan = AuditPlan(
        np.flatnonzero(marked), result.labels[U], result.baseline[U], result.confidence[U]
    )
    others = {int(row): answers[row] for row in np.flatnonzero((answers >= 0) & ~marked)}
    truth = np.where(answers[marked] >= 0, answers[marked], np.nan)
    if others and not args.as_typed:
        # Answers in unmarked rows may have been pasted there by mistake. So first conclude from the
        # marked rows alone, with a tiny risk, and refuse other answers that contradict even that.
        _check_others(plan.conclude(truth, risk=UNLIKELY), others, int(np.sum(answers < 0)))
    verdict = plan.conclude(truth, args.risk, others=others)
    certified = verdict.certified(args.target) if args.target else None

    with progress_bar("writing") as progress:
        notes = document.write(_final_columns(file, verdict, certified), args.out, progress)
    record, confusion = Record(), words.confusion(file, verdict.trusted)
    record.say([*notes, *words.about_answers(file, document.table)])
    record.say(words.verdict_in_words(result.method, plan, verdict))
    record.say(words.confusion_table(confusion, file.names))
    if certified is not None:
        record.say([words.certified_in_words(certified, args.target, plan)])
    record.facts["columns"] = {"label": result.label_column}
    record.facts["figures"] = {
        "method": result.method,
        "rows": len(U),
        "disputed": int(plan.disputed.sum()),
        "drawn": len(plan.rows),
        "skipped": len(verdict.skipped),
        "wins": verdict.wins,
        "losses": verdict.losses,
        "trusted": verdict.trusted,
        "accuracy": asdict(verdict.accuracy),
        "gain": asdict(verdict.gain),
        "lead": None if verdict.lead is None else asdict(verdict.lead),
        "certified": None if certified is None else len(certified),
        "new_classes": file.names[len(result.names) :],
        "confusion": [
            {"true": file.names[true], "predicted": file.names[predicted], "rows": count}
            for (true, predicted), count in sorted(confusion.items())
        ],
    }
    record.write_report(args)
    return 0


def _check_others(drawn: Verdict, others: dict[int, int], unanswered: int) -> None:
    """Refuse the answers in unmarked rows if they rule out the accuracy that `drawn` found."""
    wrong = sum(drawn.labels[row] != answer for row, answer in others.items())
    most = 1 - wrong / len(drawn.labels)  # the accuracy, if every unanswered row is right
    least = 1 - (wrong + unanswered) / len(drawn.labels)  # and if every one is wrong
    if most < drawn.accuracy.low - ROUNDING or least > drawn.accuracy.high + ROUNDING:
        differ = f"{wrong:,} of those differ from" if wrong else "those are all copies of"
        raise ValueError(
            f"{len(others):,} rows that were not marked have a label, and {differ} the "
            "predictions. That contradicts the checked rows, which put the accuracy near "
            f"{drawn.accuracy.value:.0%}. If the column was filled down or pasted over, empty "
            f"the cells that are no answers. {AS_TYPED}"
        )


def _final_columns(file: CheckedFile, verdict: Verdict, certified: Ints | None) -> dict[str, Array]:
    """The columns `predicted`, `source` and, with --target, `review`, for every row of the file."""
    result, answered = file.result, file.answers >= 0
    labels = np.where(answered, file.answers, result.labels)  # A given one may have been corrected.
    labels[~result.given] = verdict.labels
    source = np.select(
        [result.given, answered, labels == result.baseline],
        ["given", "checked", "svm"],
        result.source,
    )
    columns = {"predicted": np.array(file.names, object)[labels], "source": source.astype(object)}
    if certified is not None:
        review = np.select([result.given, answered], ["", "no"], "yes")
        review[np.flatnonzero(~result.given)[certified]] = "no"
        columns["review"] = review.astype(object)
    return columns

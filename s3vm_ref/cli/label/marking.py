"""`label --audit`: draw the rows to check, and say what to do with them."""

from argparse import Namespace

import numpy as np

from ...advice.audit import plan_audit
from ...base.arrays import Array
from ...base.quoting import as_argument
from ...model.induction import Induction
from ...pipeline import METHODS
from ...tables.audit.files import audit_columns
from ...tables.audit.keys import MarkedResult
from ...tables.documents.reading import Document
from ...tables.documents.table_document import TableDocument
from .task import Task


def mark_for_audit(
    args: Namespace, task: Task, found: Induction, document: Document
) -> dict[str, Array]:
    """The columns `audit` and `audit_key`."""
    assert isinstance(document, TableDocument)  # check_can_mark has refused any other.
    codes, svm = task.examples.classes.codes, found.svm_labels
    plan = plan_audit(found.labels, svm, args.audit, seed=args.seed)
    # For every row of the file. A row with a given label has it in `labels` and in `baseline`.
    labels, baseline, confidence = codes.copy(), codes.copy(), np.zeros(len(codes))
    labels[task.U], baseline[task.U], confidence[task.U] = found.labels, svm, found.confidence
    result = MarkedResult(
        method=task.method,
        source=METHODS[task.method].sources[-1],  # The first is "svm", and the last its own.
        label_column=str(task.examples.label_column),
        unlabeled=task.examples.classes.markers,
        ignored=[document.table.names[j] for j in sorted(document.ignored)],
        names=task.examples.classes.names,
        given=codes >= 0,
        marked=np.isin(np.arange(len(codes)), task.U[plan.rows]),
        labels=labels,
        baseline=baseline,
        confidence=confidence,
    )
    return audit_columns(result)


def instructions(args: Namespace, task: Task) -> list[str]:
    suffix = ".xlsx" if args.out and args.out.suffix.lower() == ".xlsx" else ".csv"
    file = as_argument(args.out) if args.out else "FILE"
    return [
        f"Marked {min(args.audit, len(task.U)):,} rows with 'check' in the audit column. "
        f"Put the true label of each in {task.examples.label_column!r}, and skip none.",
        "Hide 'predicted' and 'source' meanwhile, since seeing them sways an answer. You may sort.",
        f"Then run: s3vm-ref audit {file} -o final{suffix}",
    ]

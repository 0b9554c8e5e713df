"""s3vm-ref label"""

from argparse import Namespace
from dataclasses import replace

from ...base.extras import require
from ...base.quoting import as_argument
from ...base.writing import check_outputs
from ...model.induction import Induction, induce
from ...model.saving import save_model
from ...pipeline import METHODS
from ...tables.audit.files import check_can_mark
from ..file_flags import read_input
from ..record import Record
from ..terminal import progress_bar
from . import picture, summary
from .added import added_columns
from .estimating import report_estimate
from .forecast import forecast, naming_sample_if_memory_runs_out
from .marking import instructions, mark_for_audit
from .task import Task, library_options, make_task, sample_size


def run(args: Namespace) -> int:
    # Refuse whatever can be refused before the long work.
    outputs = {"--out": args.out, "--plot": args.plot, "--save": args.save, "--report": args.report}
    check_outputs(outputs, [args.file], prints=args.out is None)
    if args.plot:
        require("paper", "--plot")
    options, record = library_options(args), Record()
    document = read_input(args, outputs)
    sample = sample_size(args, options, document.rows)
    if args.audit:
        check_can_mark(document, args.out)
    with progress_bar("encoding") as progress:
        examples = document.examples(args.scale, progress)
    record.say(examples.notes)
    task = make_task(args, examples, options, sample)

    record.say(forecast(task))
    with naming_sample_if_memory_runs_out(task):
        found = _label(task, record)
        explanation = METHODS[task.method].explain(found.transduction, task.names)
        added = added_columns(args, task, found, explanation)
        if args.audit and len(task.U):
            added |= mark_for_audit(args, task, found, document)
        earlier = document.earlier_predictions()
        with progress_bar("writing") as progress:
            notes = document.write(added, args.out, progress)
        record.facts |= summary.facts(task, found, earlier)
        record.say(summary.in_words(task, found, explanation, earlier))
        record.say(notes)

        if args.save:
            save_model(args.save, replace(found.model, classes=task.names), examples.columns)
            model = as_argument(args.save)
            record.say([f"Saved the model. To label new rows: s3vm-ref apply {model} FILE"])
        if args.plot:
            picture.draw(args.plot, task, found)
        if args.estimate:
            report_estimate(task, found, document, record)
    if args.audit and len(task.U):
        record.say(instructions(args, task))
    record.write_report(args)
    return 0


def _label(task: Task, record: Record) -> Induction:
    with record.saying_warnings(), progress_bar(task.method) as progress:
        problem = task.X_labeled, task.y, task.X_unlabeled, task.method
        return induce(*problem, sample=task.sample, progress=progress, **task.options)

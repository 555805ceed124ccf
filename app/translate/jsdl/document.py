"""A whole document to a batch of jobs."""

from collections.abc import Iterator

from app.translate.batch import Batch, Member
from app.translate.jsdl.allowance import Allowance
from app.translate.jsdl.components import join
from app.translate.jsdl.definitions import Definition, find_definitions
from app.translate.jsdl.description import Context, translate_description
from app.translate.jsdl.expansion import Expansion, Job
from app.translate.jsdl.reader import Reader
from app.translate.jsdl.report import Report
from app.translate.jsdl.tree import Node
from schemas.errors import InvalidArgument, TooLarge
from schemas.template import JobTemplate

_MAX_COMPONENTS = 32


def translate(root: Node, context: Context) -> Batch:
    report = Report(context.options.ignore or ())
    definitions = find_definitions(root, report)
    if len(definitions) > 1 and _start_together(root, context, report):
        return _batch([_joined(root, definitions, context, report)], False, context, report)
    allowance = Allowance()
    sources: list[JobTemplate | Expansion] = []
    for description, sweeps in definitions:
        if sweeps:
            sources.append(expansion := Expansion(report, description, sweeps, context, allowance))
            expansion.sample(share=1 / len(definitions))
        else:
            sources.append(translate_description(Reader(report), description, context).template)
    is_array = len(definitions) > 1 or any(definition.sweeps for definition in definitions)
    return _batch(sources, is_array, context, report)


def _start_together(root: Node, context: Context, report: Report) -> bool:
    if context.options.together is not None:
        return context.options.together
    if root.key != "components":
        report.problem(
            root,
            "It holds several jobs. Pass together=true to start them together as the parts of one job, "
            "or together=false to run each by itself in an array.",
        )
    return root.key == "components"


def _joined(root: Node, definitions: list[Definition], context: Context, report: Report) -> JobTemplate:
    if len(definitions) > _MAX_COMPONENTS:
        raise TooLarge(f"A job may have {_MAX_COMPONENTS} parts. For separate jobs, pass together=false.")
    parts = []
    for description, sweeps in definitions:
        for sweep in sweeps:
            report.waivable(sweep, "A part of a job cannot have a Sweep.")
        translation = translate_description(Reader(report), description, context, needs_command=False)
        parts.append((description, translation.template))
    return join(root, parts, report)


def _batch(sources: list[JobTemplate | Expansion], is_array: bool, context: Context, report: Report) -> Batch:
    problems = report.problems

    def jobs() -> Iterator[Job]:
        for source in sources:
            yield from source.jobs() if isinstance(source, Expansion) else [Job(source, None)]

    def members() -> Iterator[Member]:
        for index, (template, values, faults) in enumerate(jobs(), 1):
            # A batch with problems is only ever shown, and then as far as it goes.
            if faults and not problems:
                error = InvalidArgument.of(faults.problems)
                raise InvalidArgument(f"Job {index} of the sweep: {error.detail}", error.problems)
            yield Member(index, template, values)

    only = sources[0] if sources and not is_array else None
    return Batch(
        count=sum(source.count if isinstance(source, Expansion) else 1 for source in sources),
        members=members,
        is_array=is_array,
        shared=only if isinstance(only, JobTemplate) else None,
        max_parallel=context.options.max_parallel,
        warnings=report.warnings,
        problems=problems,
    )

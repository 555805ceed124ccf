"""Several job definitions as the parts of one job."""

from typing import Any

from app.translate.jsdl.draft import Draft
from app.translate.jsdl.report import Report
from app.translate.jsdl.tree import Node
from schemas.template import Component, JobTemplate


def join(root: Node, parts: list[tuple[Node, JobTemplate]], report: Report) -> JobTemplate:
    """Each part keeps its program and its resources. All else belongs to the job, so the parts must agree."""
    draft = Draft(root)
    components = []
    for description, template in parts:
        own = {}
        for field, value in template:
            if value is None or (field == "job_name" and field in draft.fields):
                continue
            if field in Component.model_fields:
                own[field] = value
            elif field == "application" and template.remote_command:
                report.warn(description, "A part with an Executable takes nothing from its ApplicationName.")
            elif field != "components" and (merged := _merged(field, draft.fields.get(field), value)) is not None:
                draft.put(field, merged, description)
            else:
                name = JobTemplate.model_fields[field].alias
                message = f"The parts of one job share their {name}, and this differs. Make them agree."
                report.problem(description, message)
        components.append(Component(**own))
    if not {"application", "script"} & draft.fields.keys():
        # The job's own program serves the parts that name none.
        first = next((part for part in components if part.remote_command), None)
        if first is None:
            report.problem(root, "There is nothing to run. Give an Executable or an ApplicationName.")
        else:
            draft.put("remote_command", first.remote_command)
            draft.put("args", first.args)
    draft.put("components", components)
    return draft.finish(report)


def _merged(field: str, earlier: Any, value: Any) -> Any:
    if earlier is None or earlier == value:
        return value
    if field == "staging":
        return list({entry.to_json(): entry for entry in earlier + value}.values())
    if isinstance(value, dict) and all(earlier.get(key, item) == item for key, item in value.items()):
        return earlier | value
    return None

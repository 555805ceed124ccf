"""What a template runs."""

import math
import posixpath

from adapters.launch.script import Task
from app.config.drms import DrmsSettings
from app.translate.needs import application_of, category_of, parts_of
from schemas.placeholders import Places
from schemas.template import Component, JobTemplate


def places_of(template: JobTemplate, home: str, session: str, folder: str, index: int | None) -> Places:
    """In `workingDirectory` itself, its placeholder stands for the job's own folder."""
    places = Places(home, session, folder, index or 1)
    if template.working_directory is None:
        return places
    return places._replace(working=places.in_working(template.working_directory))


def stream_paths(template: JobTemplate, places: Places, folder: str) -> tuple[str, str]:
    """Standard output and standard error."""
    stdout = places.in_working(template.output_path) if template.output_path else f"{folder}/stdout"
    if template.join_files:
        return stdout, stdout
    return stdout, places.in_working(template.error_path) if template.error_path else f"{folder}/stderr"


def plain_script(script: str) -> str:
    """As a Windows editor saves it, a script would fail in ways that nobody can read."""
    return script.removeprefix("\ufeff").replace("\r\n", "\n")


def task_of(
    template: JobTemplate, settings: DrmsSettings, job_id: str, folder: str, places: Places, index: int | None
) -> Task:
    application = application_of(template, settings)
    first, *others = parts_of(template)
    main = first if first.remote_command else template
    argv = _argv(main, places)
    if application and not main.remote_command and template.script is None:
        argv[:0] = application.command, *application.args
    environment = dict(application.environment) if application else {}
    if template.job_environment:
        environment |= {name: places.expand(value) for name, value in template.job_environment.items()}
    commands = [(at, part, _argv(part, places)) for at, part in enumerate(others, 1) if part.remote_command]
    streams = stream_paths(template, places, folder)
    texts = (places.working, *streams, *argv, *environment.values(), *(" ".join(words) for *_, words in commands))

    def run_by(part: Component, words: list[str], script: str | None) -> Task:
        category = category_of(part, application, settings)
        prologues = (settings.prologue, category.prologue, application and application.prologue)
        return Task(
            job_id,
            folder,
            posixpath.normpath(places.working) if places.working.endswith(("/", "/.")) else places.working,
            places.in_working(template.input_path) if template.input_path else "/dev/null",
            *streams,
            words,
            script=None if script is None else plain_script(script),
            session_directory=places.session if places.session in "".join(texts) else None,
            array_index=index,
            environment=environment | category.environment,
            limits=template.resource_limits or {},
            deadline=math.ceil(template.deadline_time.timestamp()) if template.deadline_time else None,
            prologues=[text for text in prologues if text],
            launcher=category.launcher,
        )

    task = run_by(first, argv, template.script)
    if not commands:
        return task
    return task._replace(components=[(at, run_by(part, words, None)) for at, part, words in commands])


def _argv(part: Component, places: Places) -> list[str]:
    return [places.expand(word) for word in (part.remote_command, *(part.args or ())) if word is not None]

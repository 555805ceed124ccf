"""Generates the launch script: the fixed shell functions, and a case for each task of a group."""

from collections.abc import Mapping, Sequence
from importlib.resources import files
from typing import NamedTuple

from schemas.template import Limit

RESERVED_PREFIX = "_bg_"

# The option of ulimit, and its units for each of ours.
_RLIMITS = {
    Limit.CORE_FILE_SIZE: ("-c", 2),
    Limit.DATA_SIZE: ("-d", 1),
    Limit.FILE_SIZE: ("-f", 2),
    Limit.OPEN_FILES: ("-n", 1),
    Limit.STACK_SIZE: ("-s", 1),
    Limit.VIRTUAL_MEMORY: ("-v", 1),
}


def shell_source(name: str, package: str = __package__) -> str:
    """Without comments, which a scheduler might take for directives."""
    lines = (line.strip() for line in (files(package) / name).read_text().splitlines())
    return "".join(f"{line}\n" for line in lines if line and not line.startswith("#"))


PROCESS_FUNCTIONS = shell_source("processes.sh")
_FUNCTIONS = PROCESS_FUNCTIONS + shell_source("launch.sh")
_TOGETHER = shell_source("together.sh")
_START = """#!/bin/sh
_bg_n='
'
_bg_job= _bg_wallclock= _bg_cpu= _bg_deadline= _bg_limits= _bg_stopped=0
"""
_CARRIAGE_RETURN = "_bg_r=$(printf '\\r')\n"


class Dialect(NamedTuple):
    """How a script learns where it is. Each is shell text, which is put in double quotes."""

    task: str
    """The task's number in its group, from 1."""
    native_id: str
    """The same id that `submit` returned for the task."""
    placement: str
    """Host, slots and queue, with a space between them."""
    reserved_statuses: tuple[int, ...] = ()
    """Exit statuses that the scheduler would act on, and so must not see."""
    setup: str = ""
    """A line to run first."""
    component_launcher: str = ""
    """For heterogeneous jobs: it defines `_bg_component INDEX TEXT`, which runs shell text on a component.

    The text calls `_bg_adjust` after its prologues.
    """


class Task(NamedTuple):
    """One job's program, with absolute paths and no placeholders."""

    job_id: str
    directory: str
    working_directory: str
    stdin: str
    stdout: str
    stderr: str
    argv: Sequence[str]
    """With a `script`, only its arguments."""
    script: str | None = None
    session_directory: str | None = None
    """To be created, if the job refers to it."""
    array_index: int | None = None
    environment: Mapping[str, str] = {}
    limits: Mapping[Limit, int] = {}
    deadline: int | None = None
    prologues: Sequence[str] = ()
    launcher: Sequence[str] = ()
    components: Sequence[tuple[int, "Task"]] = ()
    """The programs of other components, which the job waits for."""


def quote(text: str) -> str:
    """One shell word on one line: schedulers find directives even inside quotes, and some refuse CR."""
    text = text.replace("'", "'\\''").replace("\n", "'\"$_bg_n\"'").replace("\r", "'\"$_bg_r\"'")
    return f"'{text}'"


def _words(texts: Sequence[str]) -> str:
    return " ".join(map(quote, texts))


class LaunchScript:
    """The script of one group, to which tasks are added until it is full."""

    def __init__(self, dialect: Dialect, tag: str, work_root: str, hints: str, rerunnable: bool) -> None:
        self._dialect = dialect
        self._head = (
            f"{dialect.setup}\n"
            f"_bg_root={quote(work_root)} _bg_hints={quote(hints)} _bg_tag={tag}\n"
            f"_bg_rerunnable={'1' if rerunnable else ''}\n"
            f"_bg_reserved='{' '.join(map(str, dialect.reserved_statuses))}'\n"
            f'_bg_task="{dialect.task}"\n'
            f'_bg_native="{dialect.native_id}" _bg_placement="{dialect.placement}"\n'
        )
        self.work_root = work_root
        self.job_ids: list[str] = []
        self._cases: list[tuple[str, str]] = []
        self._texts: dict[str, tuple[str, str]] = {}
        self._bytes = len(_FUNCTIONS) + len(self._head.encode()) + 1000

    @property
    def size(self) -> int:
        return len(self.job_ids)

    def add(self, task: Task, max_bytes: int) -> bool:
        """Add a task, unless the script would grow past the limit."""
        name = definition = ""
        grows = 0
        if task.script is not None:  # The members of an array mostly share theirs.
            if task.script not in self._texts:
                name = f"_bg_text{len(self._texts)}"
                definition = f"{name}() {{ _bg_text={quote(task.script)}; }}\n"
                grows = len(definition.encode())
            name, definition = self._texts.get(task.script, (name, definition))
        case = f"{self.size + 1}) {_settings(task)}\n_bg_program() {{\n{self._program(task, name)}\n}};;\n"
        grows += len(case.encode())
        if self._bytes + grows > max_bytes:
            return False
        if task.script is not None:
            self._texts[task.script] = name, definition
        self._bytes += grows
        self._cases.append((definition, case))
        self.job_ids.append(task.job_id)
        return True

    def text(self, only: int | None = None) -> str:
        """The script for all tasks, or for one. Nothing runs before its last line."""
        chosen = self._cases if only is None else [self._cases[only - 1]]
        definitions = "".join(dict.fromkeys(definition for definition, _ in chosen))
        cases = "".join(case for _, case in chosen)
        own = f"{self._head}{definitions}case $_bg_task in\n{cases}esac\n"
        start = _START + _CARRIAGE_RETURN if '"$_bg_r"' in own else _START
        return f"{start}{_FUNCTIONS}{own}_bg_main\n"

    def _program(self, task: Task, load_script: str) -> str:
        lines = []
        if task.session_directory:
            lines.append(f"(umask 077 && mkdir -p {quote(task.session_directory)})")
        if task.working_directory.startswith(f"{task.directory}/"):
            lines.append(f"mkdir -p {quote(task.working_directory)}")
        paths = (task.working_directory, task.stdin, task.stdout, task.stderr)
        lines.append("_bg_enter " + " ".join(_path(path, task.directory) for path in paths))
        own = _start(task, load_script)
        return "\n".join(lines + (self._together(task, own) if task.components else own))

    def _together(self, task: Task, own: list[str]) -> list[str]:
        lines = [_TOGETHER, self._dialect.component_launcher, "_bg_part0() {", *own, "}"]
        for index, part in task.components:
            *setup, find, run = _start(part, "")
            steps = "\n".join([f"_bg_job={task.job_id}", "exec 9>/dev/null", *setup, "_bg_adjust", find, run])
            text = quote(f"{_START}{_CARRIAGE_RETURN}{_FUNCTIONS}{steps}")
            lines.append(f"_bg_part{index}() {{ _bg_component {index} {text}; }}")
        return [*lines, f"_bg_together 0 {' '.join(str(index) for index, _ in task.components)}"]


def _start(task: Task, load_script: str) -> list[str]:
    """The lines from the limits to the program."""
    lines = []
    for limit, value in task.limits.items():
        if limit in _RLIMITS:
            option, units = _RLIMITS[limit]
            lines.append(f"_bg_limit {option} {value * units} {limit}")
    if task.script is None:
        command, arguments = task.argv[0], _words(task.argv[1:])
    else:
        lines.append(f"{load_script}; _bg_script")
        command, *options = _interpreter(task.script)
        arguments = f'{_words(options)} "$_bg_record.script" {_words(task.argv)}'
    lines.append(_exports(task))
    for prologue in task.prologues:
        lines.append(f'eval {quote(prologue)} || _bg_fail "The site\'s prologue failed."')
    return [*lines, f"_bg_find {quote(command)}", f'_bg_run {_words(task.launcher)} "$_bg_command" {arguments}']


def _path(path: str, directory: str) -> str:
    if path == directory:
        return '"$_bg_dir"'
    return f'"$_bg_dir"{quote(path[len(directory) :])}' if path.startswith(directory) else quote(path)


def _settings(task: Task) -> str:
    settings = f"_bg_job={task.job_id} _bg_dir={quote(task.directory)}"
    if task.limits:
        settings += f" _bg_wallclock={task.limits.get(Limit.WALLCLOCK_TIME, '')}"
        settings += f" _bg_cpu={task.limits.get(Limit.CPU_TIME, '')}"
    return settings if task.deadline is None else f"{settings} _bg_deadline={task.deadline}"


def _exports(task: Task) -> str:
    exports = "export DRMAA_JOB_ID=BATCHGATE_JOB_ID"
    if task.array_index is not None:
        exports += f" DRMAA_INDEX_VAR=BATCHGATE_INDEX BATCHGATE_INDEX={task.array_index}"
    for name, value in task.environment.items():
        exports += f" {name}={quote(value)}"
    return f'{exports} BATCHGATE_JOB_ID="$_bg_job"'


def _interpreter(script: str) -> list[str]:
    """Read the #! line as the kernel would, so that the script's folder may be mounted noexec."""
    first = script.partition("\n")[0]
    return (first[2:].strip().split(None, 1) if first.startswith("#!") else []) or ["/bin/sh"]

"""What the POSIX, HPC Profile and SPMD applications share: the program, its streams and its limits."""

from collections.abc import Callable

from pydantic import TypeAdapter

from app.translate.jsdl.draft import Draft
from app.translate.jsdl.filesystems import FileSystems
from app.translate.jsdl.ranges import divide_up
from app.translate.jsdl.reader import PATH, Reader, Slot
from app.translate.jsdl.report import quoted
from app.translate.jsdl.tree import Node
from schemas.base import MAX_AMOUNT
from schemas.template import WORKING_DIR, Limit, VariableName

PATHS = {
    "Executable": "remote_command",
    "Input": "input_path",
    "Output": "output_path",
    "Error": "error_path",
}
# Each with how many of JSDL's units make one of the template's.
LIMITS = {
    "WallTimeLimit": (Limit.WALLCLOCK_TIME, 1),
    "FileSizeLimit": (Limit.FILE_SIZE, 1024),
    "CoreDumpLimit": (Limit.CORE_FILE_SIZE, 1024),
    "DataSegmentLimit": (Limit.DATA_SIZE, 1024),
    "OpenDescriptorsLimit": (Limit.OPEN_FILES, 1),
    "StackSizeLimit": (Limit.STACK_SIZE, 1024),
    "CPUTimeLimit": (Limit.CPU_TIME, 1),
    "VirtualMemoryLimit": (Limit.VIRTUAL_MEMORY, 1024),
}
_UNSUPPORTED = {
    "LockedMemoryLimit": "Locked memory cannot be limited.",
    "MemoryLimit": "Physical memory cannot be limited, only asked for with IndividualPhysicalMemory.",
    "PipeSizeLimit": "The size of pipes cannot be limited.",
    "ProcessCountLimit": "The number of processes cannot be limited.",
    "ThreadCountLimit": "The number of threads cannot be limited.",
    "UserName": "A job runs under the account that your token maps to, so it cannot name a user.",
    "GroupName": "A job runs in the groups of your own account, so it cannot name a group.",
}
_VARIABLE: TypeAdapter[str] = TypeAdapter(VariableName)
_TO_SPACES = str.maketrans("\t\r\n", "   ")


def read_program(reader: Reader, program: Node, file_systems: FileSystems, draft: Draft) -> None:
    def converter(node: Node) -> Callable[[str], str]:
        trim, resolve = reader.trimmer(node), file_systems.resolver(reader.one(node, "@filesystemName"))
        return lambda text: resolve(trim(text))

    if node := reader.one(program, "WorkingDirectory"):
        convert = converter(node)
        folder = reader.checked(node, PATH, convert(reader.raw(node)))
        if folder and (reader.text(node) or folder != WORKING_DIR):
            draft.put("working_directory", folder, node)
            reader.slots[node] = Slot(("working_directory",), _as_path(convert))
            file_systems.start_in(node, folder)

    for name, field in PATHS.items():
        if node := reader.one(program, name):
            convert = converter(node)
            if reader.text(node) and (path := reader.checked(node, PATH, convert(reader.raw(node)))):
                draft.put(field, path, node)
                reader.slots[node] = Slot((field,), _as_path(convert))
                if name == "Executable" and len(path.split()) > 1:
                    reader.report.warn(
                        node, "No shell reads Executable, so all of it is the program's name. Use Argument."
                    )

    args = []
    for position, node in enumerate(reader.all(program, "Argument")):
        convert = converter(node)
        if program.key != "hpcprofileapplication" and not reader.keeps_padding(node):
            convert = _normalising(convert)
            if (text := reader.text(node)) != text.translate(_TO_SPACES):
                reader.report.warn(node, 'Its tabs and line ends become spaces. Set xml:space="preserve" to keep them.')
        args.append(convert(reader.raw(node)))
        reader.slots[node] = Slot(("args", position), convert)
    draft.put("args", args or None, program)

    environment: dict[str, str] = {}
    for node in reader.all(program, "Environment"):
        convert = converter(node)
        variable, value = reader.word(reader.one(node, "@name")), convert(reader.raw(node))
        if not _VARIABLE.validator.isinstance_python(variable):
            reader.refuse(node, f"{quoted(variable)} is no name for a variable: use letters, digits and _.")
        elif variable not in environment:
            environment[variable] = value
            reader.slots[node] = Slot(("job_environment", variable), convert)
        elif environment[variable] != value:
            reader.refuse(node, f"The variable {variable} already has another value.")
    draft.put("job_environment", environment or None, program)

    _read_limits(reader, program, draft)


def _read_limits(reader: Reader, program: Node, draft: Draft) -> None:
    for name, (limit, unit) in LIMITS.items():
        node = reader.one(program, name)
        if (amount := reader.whole(node, most=MAX_AMOUNT * unit)) is not None:
            draft.limit(limit, divide_up(amount, unit), node)
    for name, cause in _UNSUPPORTED.items():
        if (node := reader.one(program, name)) and reader.word(node):
            reader.refuse(node, cause)


def _as_path(convert: Callable[[str], str]) -> Callable[[str], str | None]:
    return lambda text: PATH.validate_python(convert(text)) if text.strip() else None


def _normalising(convert: Callable[[str], str]) -> Callable[[str], str]:
    """A POSIX Argument is an xsd:normalizedString."""
    return lambda text: convert(text if text.isprintable() else text.translate(_TO_SPACES))

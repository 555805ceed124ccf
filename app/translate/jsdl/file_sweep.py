"""FileSweep: the tokens that are replaced in each job's own copy of a file."""

import posixpath

from app.translate.jsdl.chains import Chain, Values, as_text
from app.translate.jsdl.description import Translation
from app.translate.jsdl.filesystems import is_absolute
from app.translate.jsdl.reader import PATH, Reader
from app.translate.jsdl.report import quoted
from app.translate.jsdl.sweeps import TemplateFile, TokenParameter
from schemas.template import INDEX, WORKING_DIR, CreationFlag, JobTemplate, Staging, Substitution


class TemplateFiles:
    """The template files of a document, as one translation of it places them."""

    def __init__(self, reader: Reader, translation: Translation, tokens: list[TokenParameter]) -> None:
        self._paths: dict[TemplateFile, str] = {}
        self._defaults: dict[str, dict[str, str]] = {}
        self.template = translation.template
        """With a stage-in for each file that had none."""
        for token in tokens:
            if token.file not in self._paths:
                self._paths[token.file] = self._place(reader, translation, token.file)
            if token.default is not None:
                self._defaults.setdefault(self._paths[token.file], {}).setdefault(token.label, token.default)

    def substitutions(self, chain: Chain, values: Values) -> list[Substitution] | None:
        files = {path: dict(tokens) for path, tokens in self._defaults.items()}
        for token, position in chain.tokens:
            files.setdefault(self._paths[token.file], {})[token.label] = as_text(values[position])
        made = [Substitution(file_name=path, tokens=tokens) for path, tokens in files.items()]
        return (self.template.substitutions or []) + made or None

    def _place(self, reader: Reader, translation: Translation, file: TemplateFile) -> str:
        written = translation.file_systems.resolver(file.file_system)(file.name)
        path = posixpath.normpath(reader.checked(file.node, PATH, written) or "unnamed")
        if _is_shared(self.template, path):
            reader.report.problem(
                file.node,
                f"All jobs would share {quoted(path)}, and each needs a copy of its own. Stage it in "
                "under a relative FileName, with no absolute WorkingDirectory, and name that here.",
            )
        elif not _is_staged(self.template, path):
            reader.report.warn(file.node, "No DataStaging brings it, so it is taken from the session's folder.")
            entry = Staging(file_name=path, source=path, creation_flag=CreationFlag.OVERWRITE)
            self.template = self.template.model_copy(update={"staging": [*(self.template.staging or []), entry]})
        return path


def _is_shared(template: JobTemplate, path: str) -> bool:
    """Whether it lies outside the job's own folder, and has the same name for all jobs."""
    path = path.removeprefix(f"{WORKING_DIR}/")
    full = path if is_absolute(path) else posixpath.join(template.working_directory or "", path)
    return (is_absolute(full) or posixpath.normpath(full).startswith("../")) and INDEX not in full


def _is_staged(template: JobTemplate, path: str) -> bool:
    names = [entry.file_name for entry in template.staging or [] if entry.source or entry.content is not None]
    names += (template.stage_in_files or {}).values()
    return any(name == "." or f"{path}/".startswith(f"{name}/") for name in map(posixpath.normpath, names))

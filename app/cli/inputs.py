"""The files that go with a job."""

import hashlib
from collections.abc import Sequence

from app.cli.client import gateway
from app.cli.failures import Json
from app.cli.places import Place, file_path
from app.cli.uploads import local_files, upload_files


class Inputs:
    """With a key they get a folder of their own in the session's, so that no later upload changes a job that waits.

    Without one they go to the top of it, which is where a JSDL document's relative sources start.
    """

    def __init__(self, place: Place, paths: Sequence[str], key: str | None) -> None:
        self.files = local_files(paths)
        self._place = place
        self._folder = f"inputs/{hashlib.sha256(key.encode()).hexdigest()[:20]}" if key else ""

    def staging(self) -> list[Json]:
        # In a file's name, what looks like a placeholder is text.
        names = (file.name.replace("$", "$DRMAA2_DOLLAR$") for file in self.files)
        return [{"fileName": name, "source": f"{self._folder}/{name}"} for name in names]

    def upload(self) -> None:
        upload_files(self._place.session, self._folder, self.files)

    def discard(self) -> None:
        if self.files and self._folder:
            gateway().delete(file_path(self._place.session, self._folder))

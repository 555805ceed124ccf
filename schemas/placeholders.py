"""The placeholders in a template's paths, command, arguments and environment."""

import posixpath
import re
from typing import NamedTuple

from schemas.template import DOLLAR, HOME_DIR, INDEX, SESSION_DIR, WORKING_DIR

_TOKENS = re.compile("|".join(map(re.escape, (HOME_DIR, WORKING_DIR, INDEX, SESSION_DIR, DOLLAR))))


class Places(NamedTuple):
    """What the placeholders stand for, for one job."""

    home: str
    session: str
    working: str
    array_index: int

    def expand(self, text: str) -> str:
        if "$" not in text:
            return text
        values = {
            HOME_DIR: self.home,
            WORKING_DIR: self.working,
            INDEX: str(self.array_index),
            SESSION_DIR: self.session,
            DOLLAR: "$",
        }
        return _TOKENS.sub(lambda found: values[found[0]], text)

    def in_working(self, path: str) -> str:
        """A path on the job's side, made absolute."""
        return posixpath.join(self.working, self.expand(path))

    def in_session(self, path: str) -> str:
        """A path on the submitter's side, made absolute."""
        return posixpath.join(self.session, self.expand(path))

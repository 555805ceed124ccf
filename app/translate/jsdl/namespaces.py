"""The namespaces that we write, and those that we read as JSDL's own."""

import re

CORE = "http://schemas.ggf.org/jsdl/2005/11/jsdl"
POSIX = "http://schemas.ggf.org/jsdl/2005/11/jsdl-posix"
OURS = "urn:batchgate:jsdl:1"

# Drafts and typing errors vary the date, the host and the ending, so the family is matched and not a list.
_FAMILY = re.compile(
    r"\b(ggf|ogf|gridforum)\.org\b|jsdl-(posix|hpcp|spmd|sweep)|oasis-open\.org/wss|^urn:batchgate:", re.I
)


def is_standard(namespace: str) -> bool:
    return not namespace or _FAMILY.search(namespace) is not None

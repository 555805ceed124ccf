"""An index of the names, labels and machines of jobs. A term is a hash, so whatever it finds is compared again."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from functools import lru_cache

from sqlalchemy import bindparam as bind
from sqlmodel import SQLModel

from app.store.sql import Prepared, Tx, Values
from app.store.tables import key_field, table_of

Named = tuple[int, int, str | None, str | None, str | None]
"""A job's id, session, name, encoded labels and encoded machines."""


class Term(SQLModel, table=True):
    __tablename__ = "job_terms"
    __table_args__ = ({"sqlite_with_rowid": False},)

    term: int = key_field()
    job_id: int = key_field()


terms = table_of(Term)

_DELETE = Prepared(terms.delete().where(terms.c.term == bind("term"), terms.c.job_id == bind("job_id")))


def wanted_terms(session_id: int, name: str | None, labels: Sequence[str], hosts: Iterable[str]) -> list[int]:
    """For a name, labels given as KEY or KEY=VALUE, and hosts. Those that are likely to be rare come first."""
    texts = [*([f"={name}"] if name else []), *sorted(labels, key=lambda label: "=" not in label)]
    texts += (f"\0{host}" for host in hosts)
    digests = (hashlib.blake2b(f"{session_id} {text}".encode(), digest_size=8).digest() for text in texts)
    return [int.from_bytes(digest, signed=True) for digest in digests]


@lru_cache(16)
def _own_terms(session_id: int, name: str | None, labels: str | None, machines: str | None) -> set[int]:
    pairs = json.loads(labels or "{}")
    spellings = [*pairs, *(f"{key}={value}" for key, value in pairs.items())]
    return set(wanted_terms(session_id, name, spellings, json.loads(machines or "{}")))


def _rows(jobs: Iterable[Named]) -> list[Values]:
    return [
        {"term": term, "job_id": job_id}
        for job_id, session_id, name, labels, machines in jobs
        if name or labels or machines
        for term in _own_terms(session_id, name, labels, machines)
    ]


def add_terms(tx: Tx, jobs: Iterable[Named]) -> None:
    tx.insert(terms, _rows(jobs))


def remove_terms(tx: Tx, jobs: Iterable[Named]) -> None:
    tx.run_many(_DELETE, _rows(jobs))

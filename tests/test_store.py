"""The schema, and changes that no scheduler of the lab can be made to cause."""

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlmodel import SQLModel

import app.gateway  # noqa: F401  It defines every table.
from app.store import changes, events, jobs, search, sessions
from app.store.connect import open_engine
from app.store.schema import migrate
from app.store.sql import Tx
from app.store.terms import terms
from schemas.jobs import JobFilter


@pytest.fixture
def tx(tmp_path):
    migrate(engine := open_engine(tmp_path, None))
    with engine.connect() as connection:
        yield Tx(connection)


def test_the_migrations_make_the_tables_that_the_code_describes(tx):
    assert compare_metadata(MigrationContext.configure(tx.connection), SQLModel.metadata) == []


def test_a_job_that_moves_is_announced_and_is_found_only_on_its_new_machines(tx):
    owner = {"owner": "alice", "drms": "pool"}
    place = {"account": "alice", "work_root": "/", "pack_jobs": False, "created_at": 0}
    sessions.insert_session(tx, {"id": 1, **owner, **place})
    start = {"state": "RUNNING", "history": "", "submission_machine": "gate", "submission_time": 0}
    changes.insert_jobs(tx, [{"id": 2, "session_id": 1, "lane": 1, "job_name": "n1", **owner, **start}])

    def hosts_after_moving_to(*hosts):
        changes.amend(tx, [2], lambda job: {"machines": jobs.encode_pairs(dict.fromkeys(hosts, 1))})
        filters = {host: JobFilter(allocated_machines=[host]) for host in ("n1", "n2", "n3")}
        return [host for host, wanted in filters.items() if search.session_jobs(tx, 1, wanted, None)]

    assert hosts_after_moving_to("n1", "n2") == ["n1", "n2"]
    assert hosts_after_moving_to("n2", "n3") == ["n2", "n3"]
    assert [event.kind for event in events.events_after(tx, "alice", 0, {}, 10).events] == ["MIGRATED"]
    assert len(search.session_jobs(tx, 1, JobFilter(job_name="n1"), None)) == 1
    jobs.delete_jobs(tx, [2])
    assert tx.rows(terms.select()) == []

"""A short run of the fault harness, and the proof that its checker can fail."""

import os

import pytest

from tests.faults.harness import Run
from tests.faults.workload import plan_orders
from tests.faults.world import running_world
from tests.support.labs import need_lab_users

pytestmark = pytest.mark.timeout(400)


def test_a_short_run_under_faults_breaks_no_promise():
    need_lab_users()
    with running_world(os.environ.get("TEST_DATABASE", "sqlite")) as world:
        run = Run(world, seed=1, orders=plan_orders(1, jobs=120), faults=8)
        findings, evidence = run.findings()
    assert dict(findings.violations) == {}
    assert len(evidence.jobs) == 120
    assert run.injected.total() >= 4


def test_without_the_claim_the_checker_finds_doubled_jobs():
    need_lab_users()
    with running_world("sqlite") as world:
        world.cluster.sbatch.edit_scripts(r"s/^_bg_won=.*/_bg_won=0/")
        world.cluster.sbatch.order("late")
        orders = [order for order in plan_orders(1, jobs=60) if (order.drms, order.kind) == ("slurm", "plain")]
        findings, _ = Run(world, seed=1, orders=orders, faults=1, only=["gateway_paused"]).findings()
    assert list(findings.violations) == ["doubled"]

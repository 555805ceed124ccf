import subprocess
import tomllib

from tests.support.client import body, outcome
from tests.support.gateway import BATCHGATE, running_gateway
from tests.support.labs import new_database
from tests.support.servers import listening, until


def move(gateway, *arguments):
    return subprocess.run([*BATCHGATE, "move-database", *arguments], env=gateway.env, capture_output=True, text=True)


def events_until_end(api, job, after=0):
    with listening(api, after) as messages:
        return until(messages, lambda event: (event["jobId"], event["jobState"]) == (job["jobId"], "DONE"))


def test_an_installation_moves_with_its_live_jobs_keys_and_events(witness):
    with new_database() as url, running_gateway(database="sqlite") as gateway:
        api = gateway.client()
        request = {"json": {"script": witness.waiting}, "headers": {"Idempotency-Key": "k"}}
        running = api.reaches(body(api.post(f"{api.session}/jobs", **request), 201, 202), "RUNNING")
        held = api.submit(witness.script, submitAsHold=True, labels={"ünï": "cödé"})
        ended = api.run("true")
        events = events_until_end(api, ended)
        assert "Stop it first" in move(gateway, url).stderr

        gateway.stop()
        assert "Moved 3 jobs" in move(gateway, url).stdout
        assert "is in use" in move(gateway).stderr
        settings = tomllib.loads((gateway.home / "batchgate.toml").read_text())
        assert settings == gateway.settings | {"database_url": url}
        gateway.settings = settings
        (gateway.home / "batchgate.db").unlink()
        gateway.start()

        assert api.read(ended) == ended
        assert api.read(held)["labels"] == {"ünï": "cödé"}
        assert body(api.post(f"{api.session}/jobs", **request), 201)["jobId"] == running["jobId"]
        api.act(held, "release")
        witness.let_go()
        assert {(outcome(api.wait(job))[0], witness.starts(job)) for job in (running, held)} == {("DONE", 1)}
        assert events_until_end(api, ended) == events
        assert events_until_end(api, held, after=events[-1]["id"])

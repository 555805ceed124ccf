"""The API as the tests use it."""

import secrets
import time
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import httpx

PATIENCE = 90
ENDED = ("DONE", "FAILED", "UNDETERMINED")


def eventually(condition, timeout=PATIENCE):
    """Wait until it gives something true, and return that."""
    until, pause = time.monotonic() + timeout, 0.02
    while not (found := condition()):
        assert time.monotonic() < until, f"still not so after {timeout} s"
        time.sleep(pause)
        pause = min(pause * 1.3, 0.3)
    return found


def body(response, *statuses):
    assert response.status_code in (statuses or (200,)), f"{response.status_code} {response.text}"
    return response.json() if response.content else None


def problem(response, status, code=None):
    """The detail of an error."""
    document = body(response, status)
    assert response.headers["content-type"] == "application/problem+json"
    assert document["status"] == status
    assert code in (None, document["code"]), document
    return document["detail"]


def path_of(resource):
    return f"/v1/jobs/{resource['jobId']}" if "jobId" in resource else f"/v1/arrays/{resource['jobArrayId']}"


def outcome(job):
    return job["jobState"], job.get("jobSubState"), job.get("exitStatus"), job.get("terminatingSignal")


def stdout_of(job):
    return (Path(job["workingDirectory"]) / "stdout").read_bytes().decode()


class Client(httpx.Client):
    def __init__(self, url, token, user, drms, session=None):
        headers = {"Authorization": f"Bearer {token}"}
        super().__init__(base_url=url, headers=headers, timeout=PATIENCE + 30, verify=False, trust_env=False)
        self.token = token
        self.user = user
        self.drms_name = drms
        self.drms = f"/v1/drms/{drms}"
        self.session_name = session or f"test-{secrets.token_hex(6)}"

    @cached_property
    def session(self):
        """The session's path. The session is created on first use."""
        body(self.post(f"{self.drms}/sessions", json={"sessionName": self.session_name}), 201, 409)
        return f"{self.drms}/sessions/{self.session_name}"

    def submit(self, script=None, **template):
        template |= {"script": script} if script else {}
        return body(self.post(f"{self.session}/jobs", json=template), 201, 202)

    def submit_array(self, **request):
        return body(self.post(f"{self.session}/arrays", json=request), 201, 202)

    def read(self, resource):
        return body(self.get(path_of(resource)))

    def wait(self, resource, until="terminated"):
        answer = body(self.get(f"{path_of(resource)}/wait", params={"until": until, "timeout": PATIENCE}))
        assert not answer["timedOut"], answer
        return answer.get("job") or answer["array"]

    def run(self, script=None, **template):
        return self.wait(self.submit(script, **template))

    def act(self, resource, action):
        return body(self.post(f"{path_of(resource)}/{action}"), 200, 201, 202)

    def reaches(self, job, state, sub_state=None):
        def there():
            now = self.read(job)
            assert now["jobState"] == state or now["jobState"] not in ENDED, now
            return now["jobState"] == state and sub_state in (None, now.get("jobSubState")) and now

        return eventually(there)

    def states(self, job):
        return [change["jobState"] for change in body(self.get(f"{path_of(job)}/history"))["items"]]

    def everything(self, path, **params):
        """The items of all pages."""
        items = []
        while True:
            page = body(self.get(path, params={"limit": 1000} | params))
            items += page["items"]
            if "next" not in page:
                return items
            params["cursor"] = page["next"]

    def jobs(self, **params):
        return self.everything(f"{self.session}/jobs", **params)

    def members(self, array, **params):
        return self.everything(f"{path_of(array)}/jobs", **params)

    def close(self):
        """Leave no job behind in a scheduler that other tests use."""
        if not self.is_closed and "session" in vars(self):
            with suppress(httpx.TransportError, AssertionError):
                live = self.jobs(jobState=["QUEUED", "QUEUED_HELD", "RUNNING", "SUSPENDED", "REQUEUED"])
                for path in {
                    path_of({"jobArrayId": job["jobArrayId"]} if "jobArrayId" in job else job) for job in live
                }:
                    self.post(f"{path}/terminate")
        super().close()

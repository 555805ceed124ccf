from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import quote

from tests.support.client import body, eventually, path_of, problem


def test_a_name_is_generated_or_kept_and_taken_once(local):
    sessions = f"{local.drms}/sessions"
    assert body(local.post(sessions), 201)["sessionName"].startswith("session-")
    name = f"Größe 50% #{local.session_name}?"
    response = local.post(sessions, json={"sessionName": name})
    assert response.headers["location"] == f"{sessions}/{quote(name)}"
    assert body(local.get(response.headers["location"])) == body(response, 201)
    assert name not in response.json()["directory"]
    assert "already have" in problem(local.post(sessions, json={"sessionName": name}), 409)
    assert name in [session["sessionName"] for session in local.everything(sessions, limit=2)]
    for unusable in ("a/b", "..", "", "a\nb"):
        assert "sessionName" in problem(local.post(sessions, json={"sessionName": unusable}), 422)
    problem(local.get(f"{sessions}/absent"), 404, "InvalidSession")
    assert body(local.get(f"{sessions}/default"))["sessionName"] == "default"


def test_another_user_may_use_the_name_and_finds_nothing_of_ours(gateway, local, bob):
    job = local.submit("true", submitAsHold=True)
    array = local.submit_array(jobTemplates=[{"script": "true", "submitAsHold": True}])
    problem(bob.get(local.session), 404)
    bob.session_name = local.session_name
    assert bob.session == local.session
    assert bob.jobs() == []
    for path in (path_of(job), path_of(array)):
        for method, tail in [("GET", ""), ("GET", "/wait"), ("DELETE", ""), ("POST", "/terminate"), ("POST", "/retry")]:
            problem(bob.request(method, path + tail), 404)
    problem(bob.post(f"{bob.session}/jobs", json={"script": "true", "dependencies": [{"jobId": job["jobId"]}]}), 422)
    assert local.read(job)["jobState"] == "QUEUED_HELD"


def test_a_lease_holds_a_session_until_it_is_closed_or_lapses(local):
    response = local.post(f"{local.session}/leases", json={"holder": "portal"})
    brief = body(local.post(f"{local.session}/leases", json={"holder": "script", "ttl": 1}), 201)
    eventually(lambda: len(body(local.get(local.session))["leases"]) == 1)
    problem(local.put(f"{local.session}/leases/{brief['leaseId']}"), 404)
    assert body(local.put(response.headers["location"]))["expiresAt"] > response.json()["expiresAt"]
    assert "portal" in problem(local.delete(local.session), 409, "InvalidState")
    body(local.delete(response.headers["location"]), 204)
    body(local.delete(local.session), 204)


def test_jobs_and_their_files_outlive_a_destroyed_session(local):
    body(local.post(f"{local.session}/leases"), 201)
    folder = Path(body(local.get(local.session))["directory"])
    local.run('echo kept >"$1/input"', args=["$SESSION_DIR$"])
    job = local.submit('cat "$1/input"', args=["$SESSION_DIR$"], submitAsHold=True)
    (first,) = (other for other in local.jobs() if other["jobId"] != job["jobId"])
    with ThreadPoolExecutor() as pool:
        waiter = pool.submit(local.post, f"{local.session}/wait", json={"mode": "all", "timeout": 60})
        body(local.delete(local.session, params={"force": True}), 204)
        problem(waiter.result(), 404, "InvalidSession")
    job = local.wait(local.act(job, "release"))
    assert job["jobState"] == "DONE"
    assert "sessionName" not in job
    body(local.post(f"{local.drms}/sessions", json={"sessionName": local.session_name}), 201)
    assert local.jobs() == []
    body(local.delete(path_of(job)), 204)
    assert folder.exists()
    body(local.delete(path_of(first)), 204)
    assert not folder.exists()

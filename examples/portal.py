"""A portal's whole work: upload, sweep, watch, retry, merge and download, with no polling.

BATCHGATE_URL=... BATCHGATE_TOKEN=... python examples/portal.py DRMS [TASKS]
"""

import json
import os
import sys
import uuid

import httpx

drms, tasks = sys.argv[1], int(sys.argv[2]) if len(sys.argv) > 2 else 20
api = httpx.Client(
    base_url=os.environ["BATCHGATE_URL"],
    headers={"Authorization": f"Bearer {os.environ['BATCHGATE_TOKEN']}"},
    timeout=None,
)


def post(path: str, document: object = None) -> dict:
    """With a key, a request that got no answer could safely be sent again."""
    return api.post(path, json=document, headers={"Idempotency-Key": str(uuid.uuid4())}).raise_for_status().json()


def watch(array_id: str) -> dict:
    """Show the array's counts as they are pushed, until no member is live."""
    with api.stream("GET", "/v1/events", params={"jobArrayId": array_id, "coalesce": True}) as stream:
        for line in stream.iter_lines():
            if line.startswith("data:"):
                counts = json.loads(line[5:])["counts"]
                print(counts)
                if counts.keys() <= {"DONE", "FAILED", "UNDETERMINED"}:
                    return counts
    sys.exit("The gateway closed the stream.")


sessions = f"/v1/drms/{drms}/sessions"
session = f"{sessions}/{post(sessions)['sessionName']}"
api.put(f"{session}/files/factor", content="3\n").raise_for_status()

# Every seventh task fails the first time.
task = """
if [ $(($1 % 7)) = 0 ] && [ ! -e tried ]; then : >tried; exit 1; fi
read factor <"$2/factor"
echo $(($1 * factor)) >result
"""
template = {"script": task, "args": ["$DRMAA2_INDEX$", "$SESSION_DIR$"]}
sweep = post(f"{session}/arrays", {"jobTemplate": template, "beginIndex": 1, "endIndex": tasks})
if "FAILED" in watch(sweep["jobArrayId"]):
    post(f"/v1/arrays/{sweep['jobArrayId']}/retry")

merge = post(
    f"{session}/jobs",
    {
        "script": "echo merging; find \"$1\" -name result -exec cat {} + | awk '{ s += $1 } END { print s }' >total",
        "args": [sweep["directory"]],
        "dependencies": [{"jobArrayId": sweep["jobArrayId"], "condition": "succeeded"}],
        "stageOutFiles": {"total": "results/total"},
    },
)
watch(sweep["jobArrayId"])
with api.stream("GET", f"/v1/jobs/{merge['jobId']}/stdout", params={"follow": True}) as log:
    for text in log.iter_text():
        print(text, end="")
print("merge:", api.get(f"/v1/jobs/{merge['jobId']}/wait").json()["job"]["jobState"])
print("total:", api.get(f"{session}/files/results/total").raise_for_status().text, end="")

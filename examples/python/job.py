"""Uploads a file, sorts it in a job, and prints the result. Needs BATCHGATE_URL and BATCHGATE_TOKEN.

pip install openapi-python-client
openapi-python-client generate --path ../../openapi.yaml --config generator.yaml --meta none
python job.py
"""

import io
import os
import sys
import uuid
from typing import TypeVar

from batchgate_client import AuthenticatedClient
from batchgate_client.api.drms import list_drms
from batchgate_client.api.files import download_job_file, upload_session_file
from batchgate_client.api.jobs import submit_job, wait_for_job
from batchgate_client.models import JobState, JobTemplate, JobTemplateResourceLimits, Problem
from batchgate_client.types import File

Answer = TypeVar("Answer")


def ok(answer: Answer | Problem | None) -> Answer:
    if answer is None or isinstance(answer, Problem):
        sys.exit(answer.detail if answer else "The answer was not the gateway's.")
    return answer


client = AuthenticatedClient(os.environ["BATCHGATE_URL"], os.environ["BATCHGATE_TOKEN"])
drms = ok(list_drms.sync(client=client)).items[0].name

fruit = File(io.BytesIO(b"pear\napple\nfig\n"))
ok(upload_session_file.sync(drms, "default", "python/fruit.txt", client=client, body=fruit))

template = JobTemplate(
    remote_command="sort",
    args=["-o", "sorted.txt", "$SESSION_DIR$/python/fruit.txt"],
    resource_limits=JobTemplateResourceLimits(wallclock_time=60),
)
# If the answer is lost, send the same key again: it gives the same job.
job = ok(submit_job.sync(drms, "default", client=client, body=template, idempotency_key=str(uuid.uuid4())))

while (wait := ok(wait_for_job.sync(job.job_id, client=client))).timed_out:
    pass
if wait.job.job_state != JobState.DONE:
    sys.exit(wait.job.annotation or wait.job.job_state)

result = ok(download_job_file.sync(job.job_id, "sorted.txt", client=client))
sys.stdout.buffer.write(result.payload.read())

// Uploads a file, sorts it in a job, and prints the result. Needs BATCHGATE_URL and BATCHGATE_TOKEN.
//
//     npm ci && npm run generate && npm start
import createClient from "openapi-fetch";
import type { components, paths } from "./api.js";

type Problem = components["schemas"]["Problem"];

const api = createClient<paths>({
  baseUrl: process.env.BATCHGATE_URL,
  headers: { Authorization: `Bearer ${process.env.BATCHGATE_TOKEN}` },
});

function ok<Data>({ data, error }: { data?: Data; error?: Problem }): Data {
  if (data === undefined) throw new Error(error?.detail);
  return data;
}

const { items } = ok(await api.GET("/v1/drms"));
const session = { drms: items[0].name, sessionName: "default" };

ok(
  await api.PUT("/v1/drms/{drms}/sessions/{sessionName}/files/{path}", {
    params: { path: { ...session, path: "typescript/fruit.txt" } },
    body: "pear\napple\nfig\n",
    bodySerializer: (body) => body, // It may return a Blob too.
    headers: { "Content-Type": "application/octet-stream" },
  }),
);

let job = ok(
  await api.POST("/v1/drms/{drms}/sessions/{sessionName}/jobs", {
    // If the answer is lost, send the same key again: it gives the same job.
    params: { path: session, header: { "Idempotency-Key": crypto.randomUUID() } },
    body: {
      remoteCommand: "sort",
      args: ["-o", "sorted.txt", "$SESSION_DIR$/typescript/fruit.txt"],
      resourceLimits: { WALLCLOCK_TIME: 60 },
    },
  }),
);
const { jobId } = job;

for (let timedOut = true; timedOut; ) {
  ({ job, timedOut } = ok(await api.GET("/v1/jobs/{jobId}/wait", { params: { path: { jobId } } })));
}
if (job.jobState !== "DONE") throw new Error(job.annotation);

const result = await api.GET("/v1/jobs/{jobId}/files/{path}", {
  params: { path: { jobId, path: "sorted.txt" } },
  parseAs: "text",
});
process.stdout.write(ok(result));

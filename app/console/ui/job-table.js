import { h } from "../lib/dom.js";
import { jobLink } from "../lib/routes.js";
import { causeOf } from "../lib/states.js";
import { runTime, timeAgo } from "./clock.js";
import { statePill, table, twoLines } from "./layout.js";

export function titleOf({ jobName, jobId, arrayIndex }) {
  if (arrayIndex === undefined) return jobName || jobId;
  return jobName ? `${jobName} [${arrayIndex}]` : `Task ${arrayIndex}`;
}

function hostsOf({ allocatedMachines: hosts = [] }) {
  return hosts.length > 1 ? `${hosts[0].machineName} +${hosts.length - 1}` : hosts[0]?.machineName;
}

function name(job) {
  const values = Object.entries(job.sweepValues ?? {}).map(([, value]) => value);
  const title = h("a.row-link", { href: jobLink(job), title: titleOf(job) }, titleOf(job));
  return twoLines(title, h("code", [job.jobId, ...values].join(" · ")));
}

const COLUMNS = [
  { title: "Job", kind: "main", cell: name },
  { title: "State", cell: (job) => twoLines(statePill(job.jobState), causeOf(job)) },
  { title: "Session", kind: "minor", cell: (job) => h(".line", job.sessionName ?? "–") },
  { title: "Queue and hosts", kind: "minor", cell: (job) => twoLines(job.queueName ?? "–", hostsOf(job)) },
  { title: "Run time", kind: "number minor", cell: (job) => runTime(job) ?? "–" },
  { title: "Submitted", kind: "number", cell: (job) => timeAgo(job.submissionTime) },
];

export const jobTable = (jobs) => table(COLUMNS, jobs, (job) => job.jobId);

import { h } from "../lib/dom.js";
import { legible } from "../lib/format.js";
import { jobLink } from "../lib/routes.js";
import { causeOf } from "../lib/states.js";
import { runTime, timeAgo } from "./clock.js";
import { statePill, table, twoLines } from "./layout.js";

export function titleOf({ jobName, jobId, arrayIndex }) {
  const name = legible(jobName);
  if (arrayIndex === undefined) return name || jobId;
  return name ? `${name} [${arrayIndex}]` : `Task ${arrayIndex}`;
}

function hostsOf({ allocatedMachines: hosts = [] }) {
  return hosts.length > 1 ? `${hosts[0].machineName} +${hosts.length - 1}` : hosts[0]?.machineName;
}

function name(job) {
  // The gateway only sees such a job in the scheduler's queue, and has no page for it.
  if (job.jobId === job.nativeId)
    return twoLines(h("strong", titleOf(job)), [h("code", job.jobId), " · submitted elsewhere"]);
  const values = Object.values(job.sweepValues ?? {});
  const title = h("a.row-link", { href: jobLink(job), title: titleOf(job) }, titleOf(job));
  return twoLines(title, h("code", [job.jobId, ...values].join(" · ")));
}

const columnsFor = (me) => [
  { title: "Job", kind: "main", cell: name },
  { title: "State", cell: (job) => twoLines(statePill(job.jobState), causeOf(job)) },
  { title: "Session", kind: "minor", cell: (job) => twoLines(job.sessionName ?? "–", me.can("admin") && job.jobOwner) },
  { title: "Queue and hosts", kind: "minor", cell: (job) => twoLines(job.queueName ?? "–", hostsOf(job)) },
  { title: "Run time", kind: "number minor", cell: (job) => runTime(job) ?? "–" },
  { title: "Submitted", kind: "number", cell: (job) => timeAgo(job.submissionTime) },
];

export const jobTable = (jobs, me) => table(columnsFor(me), jobs, (job) => job.jobId);

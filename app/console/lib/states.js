// What the console knows of job states: their names, their colours and the actions that each allows.

import { sentence } from "./format.js";

export const STATES = {
  DONE: { label: "Done", tone: "good", actions: ["retry", "delete"] },
  FAILED: { label: "Failed", tone: "bad", actions: ["retry", "delete"] },
  UNDETERMINED: { label: "Undetermined", tone: "odd", actions: ["retry", "delete"] },
  RUNNING: { label: "Running", tone: "busy", actions: ["suspend", "terminate"] },
  SUSPENDED: { label: "Suspended", tone: "paused", actions: ["resume", "terminate"] },
  QUEUED_HELD: { label: "Held", tone: "paused", actions: ["release", "terminate"] },
  REQUEUED_HELD: { label: "Requeued, held", tone: "paused", actions: ["release", "terminate"] },
  REQUEUED: { label: "Requeued", tone: "idle", actions: ["hold", "terminate"] },
  QUEUED: { label: "Queued", tone: "idle", actions: ["hold", "terminate"] },
};

export const GROUPS = {
  waiting: ["QUEUED", "QUEUED_HELD", "REQUEUED", "REQUEUED_HELD"],
  running: ["RUNNING", "SUSPENDED"],
  done: ["DONE"],
  failed: ["FAILED", "UNDETERMINED"],
};

export const hasEnded = (state) => [...GROUPS.done, ...GROUPS.failed].includes(state);

const CAUSES = {
  drms_unavailable: "Scheduler away",
  throttled: "Awaiting its turn",
  resources: "Awaiting resources",
  priority: "Others are ahead",
  start_time: "Awaiting start time",
  user_hold: "Held by you",
  system_hold: "Held by the site",
  wallclock_limit: "Time limit",
  cpu_limit: "CPU limit",
};

/** The sub-state in two or three words. */
export function causeOf({ jobState, jobSubState, exitStatus, terminatingSignal }) {
  if (!jobSubState || jobState === "DONE") return undefined;
  if (jobSubState === "exit_status" && exitStatus) return `Exit status ${exitStatus}`;
  if (jobSubState === "signal" && terminatingSignal) return terminatingSignal;
  return CAUSES[jobSubState] ?? sentence(jobSubState);
}

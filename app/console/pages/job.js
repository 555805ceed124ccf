import { call, create, get, jobPath } from "../lib/api.js";
import { fill, h, update } from "../lib/dom.js";
import { dateAndTime, duration } from "../lib/format.js";
import { arrayLink, go, jobLink, link } from "../lib/routes.js";
import { STATES, causeOf, hasEnded } from "../lib/states.js";
import { actionButtons } from "../ui/actions.js";
import { runTime, timeAgo } from "../ui/clock.js";
import { linkButton } from "../ui/controls.js";
import { notice, toast } from "../ui/feedback.js";
import { fileBrowser } from "../ui/files.js";
import { titleOf } from "../ui/job-table.js";
import { card, cardHead, empty, facts, pageHead, pairChips, statePill } from "../ui/layout.js";
import { logViewer, mostTellingStream } from "../ui/log.js";
import { codeBlock, templateView } from "../ui/template.js";
import { liveView } from "../ui/view.js";

function reason(job) {
  const title = causeOf(job);
  if (job.jobState === "DONE" || !(title || job.annotation)) return undefined;
  return notice(STATES[job.jobState].tone, title, job.annotation && h("p", job.annotation));
}

function timeline(changes) {
  const step = (change, at) => {
    const next = changes[at + 1];
    const lasted = next && duration((new Date(next.time) - new Date(change.time)) / 1000);
    return h(
      "li",
      { "data-tone": STATES[change.jobState].tone },
      h(".step", h("strong", STATES[change.jobState].label), h("span", lasted)),
      h("time", { datetime: change.time }, dateAndTime(change.time)),
      h("p", change.annotation ?? causeOf(change)),
    );
  };
  return h("ol.timeline", changes.map(step));
}

function details(job) {
  const { drms, sessionName } = job;
  const host = ({ machineName, slots }) => (slots > 1 ? `${machineName} ×${slots}` : machineName);
  return facts({
    Session: sessionName && h("a", { href: link(drms, "jobs", null, { session: sessionName }) }, sessionName),
    Array: job.jobArrayId && h("a", { href: arrayLink(job) }, h("code", job.jobArrayId)),
    "Retry of": job.retryOf && h("a", { href: jobLink({ drms, jobId: job.retryOf }) }, h("code", job.retryOf)),
    Account: job.jobOwner,
    Queue: job.queueName,
    Hosts: job.allocatedMachines?.map(host).join(", "),
    Slots: job.slots,
    "Run time": runTime(job),
    "CPU time": job.cpuTime !== undefined && duration(job.cpuTime),
    "Exit status": job.exitStatus,
    Signal: job.terminatingSignal,
    "Scheduler's id": job.nativeId && h("code", job.nativeId),
    "Scheduler's state": job.nativeState && h("code", job.nativeState),
    Confirmed: !hasEnded(job.jobState) && timeAgo(job.confirmedAt),
    Labels: pairChips(job.labels),
    Parameters: pairChips(job.sweepValues),
    Folder: job.workingDirectory && h("code", job.workingDirectory),
  });
}

function templateCard({ drms, jobId, sessionName }, me, signal) {
  const text = h("div");
  get(`${jobPath(jobId)}/template`, {}, signal).then(
    (template) => fill(text, templateView(template)),
    (error) => fill(text, codeBlock(error.message)),
  );
  // Its inputs are in its session's folder.
  const copy = link(drms, "submit", null, { from: jobId, session: sessionName });
  const again = linkButton("Edit as a new job", "copy", copy);
  return h("section.card", cardHead("Template", me.can("compute.create") && again), text);
}

export function jobPage({ id, me, signal }) {
  const path = jobPath(id);
  const [top, main, side] = [h(".stack"), h(".stack"), h("aside.stack")];
  let job, log, files;

  async function perform(action) {
    if (action === "retry") return go(jobLink(await create(`${path}/retry`)));
    if (action === "delete") {
      await call("DELETE", path);
      toast("The job is deleted.");
      return go(link(job.drms, "jobs"));
    }
    await call("POST", `${path}/${action}`).finally(view.refresh);
  }

  function head(isOwn) {
    const allowed = STATES[job.jobState].actions.filter((action) => isOwn || action === "terminate");
    const back = job.jobArrayId
      ? { href: arrayLink(job), label: "Array" }
      : { href: link(job.drms, "jobs"), label: "Jobs" };
    return pageHead({
      title: titleOf(job),
      badge: statePill(job.jobState),
      about: [
        h("code", job.jobId),
        ` on ${job.drms}`,
        job.submissionTime && [", submitted ", timeAgo(job.submissionTime)],
      ],
      back,
      actions: actionButtons(allowed, { me, noun: "job", perform }),
    });
  }

  /** Null for an administrator who looks at somebody else's job. */
  const readHistory = () =>
    get(`${path}/history`, {}, signal).catch((error) =>
      me.can("admin") && [403, 404].includes(error.status) ? null : Promise.reject(error),
    );

  async function load() {
    const before = job;
    const [now, history] = await Promise.all([get(path, {}, signal), readHistory()]);
    job = now;
    update(top, head(Boolean(history)), reason(job));
    if (!history) {
      update(side, card("Details", details(job)));
      return update(
        main,
        h(".card", empty("folder", `A job of ${job.jobOwner}`, "Its log, files and history are its owner's alone.")),
      );
    }
    update(side, card("Timeline", timeline(history.items)), card("Details", details(job)));
    if (!before) {
      log = logViewer(path, job, await mostTellingStream(path, job, signal), signal);
      files = fileBrowser(path, me, signal, "The job's folder is made when the job starts.");
      fill(main, log.element, files.element, templateCard(job, me, signal));
    } else if (before.jobState !== job.jobState) files.refresh();
    log.tell(job);
  }

  const concerns = (event) => event.jobId === id || (!event.jobId && event.jobArrayId === job?.jobArrayId);
  const view = liveView(signal, h(".stack", top, h(".columns", main, side)), load, { concerns, isPage: true });
  return view.element;
}

import { arrayPath, call, create, get } from "../lib/api.js";
import { fill, h, update } from "../lib/dom.js";
import { count, number } from "../lib/format.js";
import { go, link } from "../lib/routes.js";
import { GROUPS, STATES } from "../lib/states.js";
import { actionButtons } from "../ui/actions.js";
import { timeAgo } from "../ui/clock.js";
import { toast } from "../ui/feedback.js";
import { fileBrowser } from "../ui/files.js";
import { jobList, stateFilter } from "../ui/job-list.js";
import { cardHead, empty, pageHead } from "../ui/layout.js";
import { arrayPill, countOf, endedOf, legend, progressBar } from "../ui/progress.js";
import { taskGrid } from "../ui/task-grid.js";
import { liveView } from "../ui/view.js";
import { arrayTitle } from "./arrays.js";

function actionsOf(array) {
  const names = new Set(Object.keys(array.counts).flatMap((state) => STATES[state].actions));
  if (!array.counts.FAILED) names.delete("retry");
  if (countOf(array, "waiting", "running")) names.delete("delete");
  return [...names];
}

function report({ items }) {
  const refused = items.filter((member) => member.outcome === "refused");
  const affected = items.filter((member) => ["applied", "pending"].includes(member.outcome));
  if (refused.length) toast(`Refused for ${count(refused.length, "task")}. ${refused[0].detail ?? ""}`, "bad");
  if (affected.length || !refused.length) toast(`Accepted for ${count(affected.length, "task")}.`);
}

function taskList(path, me, signal, concerns) {
  let group = "";
  const list = jobList(me, signal, {
    source: () => [`${path}/jobs`, { limit: 10, jobState: GROUPS[group] }],
    whenEmpty: () => empty("search", "No task matches", "No task is in this state now."),
    pageLabels: ["Previous", "Next"],
    concerns,
  });
  const filter = stateFilter(group, (value) => {
    group = value;
    list.restart();
  });
  return h("section.card", cardHead("Tasks", filter), list.element);
}

export function arrayPage({ id, me, signal }) {
  const path = arrayPath(id);
  const concerns = (event) => event.jobArrayId === id;
  const [top, summary, rest] = [h("div"), h(".array-summary"), h(".stack")];
  let array, grid;

  async function perform(action) {
    if (action === "delete") {
      const survivors = await call("DELETE", path);
      if (!survivors) return go(link(array.drms, "arrays", null, { session: array.sessionName }));
      report(survivors);
    } else report(await (action === "retry" ? create(`${path}/retry`) : call("POST", `${path}/${action}`)));
    view.refresh();
    grid.reload();
  }

  function head() {
    const limit = array.maxParallel && `, at most ${number(array.maxParallel)} at once`;
    return pageHead({
      title: arrayTitle(array),
      badge: arrayPill(array),
      about: [h("code", id), ` on ${array.drms}`, limit, ", submitted ", timeAgo(array.submissionTime)],
      back: { href: link(array.drms, "arrays", null, { session: array.sessionName }), label: "Arrays" },
      actions: actionButtons(actionsOf(array), { me, noun: "array", perform, labels: { retry: "Retry failed" } }),
    });
  }

  async function load() {
    const before = array;
    array = await get(path, {}, signal);
    update(top, head());
    update(summary, h(".summary-line", h("h2", endedOf(array)), legend(array)), progressBar(array));
    if (!before) {
      grid = taskGrid(array, signal);
      const files = fileBrowser(path, me, signal, "Each task's folder is made when the task starts.");
      fill(rest, h("section.card", summary, grid.element), taskList(path, me, signal, concerns), files.element);
    } else if (before.size !== array.size) grid.reload();
  }

  const view = liveView(signal, h(".stack", top, rest), load, { concerns, isPage: true });
  return view.element;
}

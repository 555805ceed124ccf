import { drmsPath, get, sessionPath } from "../lib/api.js";
import { h, update } from "../lib/dom.js";
import { count, legible } from "../lib/format.js";
import { arrayLink, remember, submitLink } from "../lib/routes.js";
import { timeAgo } from "../ui/clock.js";
import { linkButton } from "../ui/controls.js";
import { empty, pageHead, table, twoLines } from "../ui/layout.js";
import { sessionPicker } from "../ui/pickers.js";
import { arrayPill, endedOf, progressBar } from "../ui/progress.js";
import { Pager, liveView } from "../ui/view.js";

export const arrayTitle = (array) => legible(array.jobName) || `Array of ${count(array.size, "task")}`;

const name = (array) =>
  twoLines(h("a.row-link", { href: arrayLink(array) }, arrayTitle(array)), h("code", array.jobArrayId));
const COLUMNS = [
  { title: "Array", kind: "main", cell: name },
  { title: "State", kind: "minor", cell: arrayPill },
  { title: "Progress", kind: "gauge", cell: (array) => [progressBar(array), h(".line.second", endedOf(array))] },
  { title: "Submitted", kind: "number minor", cell: (array) => timeAgo(array.submissionTime) },
];

async function lastUsedSession(drms, signal) {
  const { items } = await get(`${drmsPath(drms.name)}/jobs`, { inArray: true, order: "newest", limit: 1 }, signal);
  return items[0]?.sessionName ?? "default";
}

export function arraysPage({ drms, me, query, signal }) {
  let session = query.session;
  const toolbar = h(".toolbar", h("span.about", "Session"));
  const content = h("div");
  const pager = new Pager(() => view.refresh());
  const submit = linkButton("New array", "plus", submitLink(drms, session), "primary");
  const actions = me.can("compute.create") && submit;
  const none = "An array runs one template for each index of a range, or a JSDL sweep for each of its values.";

  async function load() {
    session ||= await lastUsedSession(drms, signal);
    submit.href = submitLink(drms, session);
    if (!toolbar.querySelector("select")) toolbar.append(sessionPicker(drms, signal, { chosen: session, onChoice }));
    const wanted = { order: "newest", limit: 20, cursor: pager.cursor };
    const { items, next } = await get(`${sessionPath(drms.name, session)}/arrays`, wanted, signal);
    const list = items.length
      ? table(COLUMNS, items, (array) => array.jobArrayId)
      : empty("arrays", "No arrays in this session", none);
    update(content, list, pager.render(next));
  }
  function onChoice(chosen) {
    session = chosen;
    remember({ session });
    pager.reset();
    view.refresh();
  }

  const view = liveView(signal, content, load, { concerns: (event) => event.jobArrayId });

  return [
    pageHead({ title: "Arrays", about: "Many tasks that were submitted as one.", actions }),
    h("section.card", toolbar, view.element),
  ];
}

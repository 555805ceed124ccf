import { call, create, drmsPath, get, sessionPath } from "../lib/api.js";
import { fill, h, update } from "../lib/dom.js";
import { go, link } from "../lib/routes.js";
import { timeAgo } from "../ui/clock.js";
import { button, field, input, linkButton } from "../ui/controls.js";
import { ask, confirmed } from "../ui/feedback.js";
import { fileBrowser } from "../ui/files.js";
import { chips, empty, pageHead, table, twoLines } from "../ui/layout.js";
import { Pager, liveView } from "../ui/view.js";

const sessionLink = ({ drms, sessionName }) => link(drms, "sessions", sessionName);
const name = (session) =>
  twoLines(h("a.row-link", { href: sessionLink(session) }, session.sessionName), h("code", session.directory));
const holders = ({ leases }) => chips(leases.map((lease) => lease.holder ?? "unnamed")) || "–";
const COLUMNS = [
  { title: "Session", kind: "main", cell: name },
  { title: "Open in", kind: "minor", cell: holders },
  { title: "Created", kind: "number", cell: (session) => timeAgo(session.createdAt) },
];

export function sessionsPage({ drms, me, signal }) {
  const path = `${drmsPath(drms.name)}/sessions`;
  const content = h("div");
  const pager = new Pager(() => view.refresh(), ["Previous", "Next"]);

  async function load() {
    const { items, next } = await get(path, { limit: 50, cursor: pager.cursor }, signal);
    const none = empty("folder", "No sessions yet", "The session named default is made when you first submit a job.");
    update(content, items.length ? table(COLUMNS, items, (session) => session.sessionName) : none, pager.render(next));
  }
  async function add() {
    const box = input({ required: true, placeholder: "wing-study" });
    const act = () => create(path, { json: { sessionName: box.value.trim() } });
    const session = await ask({ title: "New session", content: field("Name", box), verb: "Create", act });
    if (session) go(sessionLink(session));
  }

  const view = liveView(signal, content, load);
  const about = "A session groups the jobs of one piece of work, and has a folder for the files that they share.";
  const actions = me.can("compute.create") && button("New session", "plus", add, { look: "primary" });
  return [pageHead({ title: "Sessions", about, actions }), h("section.card", view.element)];
}

export function sessionPage({ drms, id, me, signal }) {
  const path = sessionPath(drms.name, id);
  const [top, files] = [h("div"), h("div")];

  async function destroy() {
    const warning = "Its jobs go on. Its folder is removed, with all files in it, once no job needs it.";
    if (!(await confirmed("Destroy this session?", warning, "Destroy"))) return;
    await call("DELETE", path);
    go(link(drms.name, "sessions"));
  }
  async function load() {
    const session = await get(path, {}, signal);
    const about = ["Jobs know this folder as ", h("code", "$SESSION_DIR$"), ": ", h("code", session.directory)];
    const actions = [
      linkButton("Jobs", "jobs", link(drms.name, "jobs", null, { session: id })),
      linkButton("Arrays", "arrays", link(drms.name, "arrays", null, { session: id })),
      me.can("compute.cancel") && button("Destroy", "trash", destroy, { look: "danger" }),
    ];
    update(
      top,
      pageHead({ title: id, about, actions, back: { href: link(drms.name, "sessions"), label: "Sessions" } }),
    );
    if (!files.firstChild)
      fill(files, fileBrowser(path, me, signal, "Upload the inputs that your jobs share.").element);
  }
  return liveView(signal, h(".stack", top, files), load, { isPage: true }).element;
}

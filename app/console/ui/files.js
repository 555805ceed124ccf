// The folder of a session, a job or an array.

import { call, get, request } from "../lib/api.js";
import { fill, h, update } from "../lib/dom.js";
import { bytes } from "../lib/format.js";
import { download, upload } from "../lib/transfers.js";
import { timeAgo } from "./clock.js";
import { acceptDrops, button, fileButton, iconButton } from "./controls.js";
import { confirmed, toast } from "./feedback.js";
import { icon } from "./icons.js";
import { empty, meter, table } from "./layout.js";
import { Pager, liveView } from "./view.js";

const stepOf = (entry) => entry.encodedName ?? encodeURIComponent(entry.name);
const isFolder = (entry) => entry.type === "directory";
const exists = (path) =>
  request("HEAD", path).then(
    () => true,
    (error) => (error.status === 404 ? false : Promise.reject(error)),
  );

/** `owner` is the path of the resource. `whenEmpty` says what fills its folder. */
export function fileBrowser(owner, me, signal, whenEmpty) {
  const [crumbs, transfers, content] = [h("h2.crumbs"), h("div"), h("div")];
  const pager = new Pager(() => view.refresh(), ["Previous", "Next"]);
  let trail = [];
  const pathOf = (...below) => `${owner}/files/${[...trail, ...below].map(stepOf).join("/")}`;

  function enter(folders) {
    trail = folders;
    pager.reset();
    showTrail();
    fill(content); // The old rows' buttons would now act in the new folder.
    view.refresh();
  }
  function showTrail() {
    const crumb = ({ name }, depth) =>
      depth === trail.length
        ? h("span", name)
        : [h("button", { type: "button", onclick: () => enter(trail.slice(0, depth)) }, name), "/"];
    update(crumbs, [{ name: "Files" }, ...trail].map(crumb));
  }

  const save = (entry) => download(pathOf(entry), isFolder(entry) ? { archive: "zip" } : {});
  async function remove(entry) {
    const warning = isFolder(entry) ? "It is removed for good, with all that it holds." : "It is removed for good.";
    if (await confirmed(`Delete ${entry.name}?`, warning, "Delete"))
      await call("DELETE", pathOf(entry)).finally(view.refresh);
  }

  async function send(file, path) {
    if (
      (await exists(path)) &&
      !(await confirmed(`Replace ${file.name}?`, "The file that is there is lost.", "Replace"))
    )
      return;
    const row = h(".transfer");
    const show = (sent) =>
      update(
        row,
        h(".line", `${file.name}: ${bytes(sent)} of ${bytes(file.size)}`),
        meter(sent / (file.size || 1), "Upload"),
      );
    show(0);
    transfers.append(row);
    await upload(path, file, show).finally(() => row.remove());
    view.refresh();
  }
  async function sendAll(files) {
    for (const [file, path] of files.map((file) => [file, pathOf(file)])) {
      await send(file, path).catch((error) => toast(`${file.name} was not uploaded. ${error.message}`, "bad"));
    }
  }

  function name(entry) {
    const onclick = () =>
      isFolder(entry) ? enter([...trail, entry]) : save(entry).catch((error) => toast(error.message, "bad"));
    const target = entry.linkTarget && h("small", ` → ${entry.linkTarget}`);
    return h(
      ".line",
      icon(isFolder(entry) ? "folder" : "file"),
      h("button.row-link", { type: "button", onclick }, entry.name),
      target,
    );
  }
  const tools = (entry) => [
    iconButton(`Download ${entry.name}`, "download", () => save(entry)),
    me.can("compute.cancel") && iconButton(`Delete ${entry.name}`, "trash", () => remove(entry)),
  ];
  const columns = [
    { title: "Name", kind: "main", cell: name },
    { title: "Size", kind: "number", cell: (entry) => entry.size !== undefined && bytes(entry.size) },
    { title: "Changed", kind: "number minor", cell: (entry) => timeAgo(entry.modifiedAt) },
    { title: "Actions", kind: "tools", cell: tools },
  ];

  async function load() {
    const path = pathOf();
    const { items, next } = await get(path, { limit: 100, cursor: pager.cursor }, signal);
    if (path !== pathOf()) return;
    const none = empty("folder", "No files", trail.length ? "This folder is empty." : whenEmpty);
    update(content, items.length ? h(".listing", table(columns, items, stepOf)) : none, pager.render(next));
  }

  showTrail();
  const view = liveView(signal, content, load, { period: 10_000 });
  const canUpload = me.can("compute.create");
  const actions = h(
    ".actions",
    canUpload && fileButton("Upload", sendAll, { multiple: true }),
    button("Zip", "download", () => download(pathOf(), { archive: "zip" })),
  );
  const element = h("section.card.files", h("header.card-head", crumbs, actions), transfers, view.element);
  if (canUpload) acceptDrops(element, sendAll);
  return { element, refresh: view.refresh };
}

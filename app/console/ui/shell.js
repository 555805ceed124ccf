// What surrounds every page: the choice of cluster, the sections, and who is signed in.

import { h, update } from "../lib/dom.js";
import { currentRoute, go, link } from "../lib/routes.js";
import { switchTheme } from "../lib/theme.js";
import { signOut } from "../lib/token.js";
import { button, iconButton, select } from "./controls.js";
import { notice } from "./feedback.js";
import { icon } from "./icons.js";

export const brand = () => h(".brand", h("img", { src: "console/logo.svg", alt: "" }), "batchgate");

function troubles({ name, health, accepting }) {
  const away = "States are the last that it confirmed. New jobs are kept, and handed over when it is back.";
  return [
    !health.available &&
      notice("paused", `The scheduler of ${name} does not answer`, h("p", away), h("p", health.detail)),
    !accepting && notice("paused", `${name} takes no new jobs for now`, h("p", "Jobs that it already has go on.")),
  ];
}

export function createShell(me, clusters, sections) {
  const main = h("main.stack", { tabindex: -1 });
  const [nav, banners, scheduler] = [h("nav", { "aria-label": "Sections" }), h(".stack"), h("small")];
  const status = h("small.connection", { "data-tone": "idle", role: "status" }, "Connecting");
  const picker = select(
    clusters.map((drms) => drms.name),
    undefined,
    { "aria-label": "Cluster" },
  );
  picker.onchange = () => go(link(picker.value, currentRoute().section));

  const sidebar = h(
    "header.sidebar",
    brand(),
    h(".cluster", picker, scheduler),
    nav,
    h(
      ".account",
      h(".who", h("strong", { title: me.name }, me.name), status),
      iconButton("Switch between light and dark", "theme", switchTheme),
      iconButton("Sign out", "leave", signOut),
    ),
  );

  function show(drms, current) {
    const entry = ([name, { label, symbol }]) =>
      h("a", { href: link(drms.name, name), "aria-current": name === current && "page" }, icon(symbol), label);
    const offered = Object.entries(sections).filter(([, { scope }]) => !scope || me.can(scope));
    picker.value = drms.name;
    update(scheduler, drms.drmsName, drms.version && ` ${drms.version.major}.${drms.version.minor}`.replace(/\.$/, ""));
    update(nav, offered.map(entry), h("a.reference", { href: "docs" }, icon("code"), "API reference"));
    update(banners, troubles(drms));
  }

  function showConnection(isLive) {
    status.dataset.tone = isLive ? "good" : "paused";
    update(status, isLive ? "Live" : "Reconnecting");
  }

  const skip = button("Skip to content", null, () => main.focus(), { look: "skip" });
  return { element: h(".shell", skip, sidebar, h(".content.stack", banners, main)), main, show, showConnection };
}

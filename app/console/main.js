// Signs the user in, and shows the page that the address names.

import { call, drmsPath, get } from "./lib/api.js";
import { fill, h } from "./lib/dom.js";
import { connectNews, keepFresh } from "./lib/live.js";
import { currentRoute, link } from "./lib/routes.js";
import { applyTheme } from "./lib/theme.js";
import { askOtherTabs, dropToken, keepToken, signOut, token, tokenChanges } from "./lib/token.js";
import { SECTIONS } from "./pages/sections.js";
import { signInPage } from "./pages/sign-in.js";
import { button, linkButton } from "./ui/controls.js";
import { emptyPage } from "./ui/layout.js";
import { createShell } from "./ui/shell.js";

const root = document.getElementById("root");
const LAST_CLUSTER = "batchgate-cluster";
let signedIn = new AbortController();

function noSuchPage(drms) {
  const why = "The address names a page or a cluster that this gateway does not have.";
  return emptyPage("search", "No such page", why, linkButton("Go to your jobs", "jobs", link(drms.name, "jobs")));
}

function runConsole(me, clusters, signal) {
  const shell = createShell(me, clusters, SECTIONS);
  const named = (name) => clusters.find((drms) => drms.name === name);
  let visit, drms;

  function showPage() {
    if (signInCode()) return;
    visit?.abort();
    visit = new AbortController();
    const route = currentRoute();
    drms = named(route.drms) ?? named(localStorage.getItem(LAST_CLUSTER)) ?? clusters[0];
    localStorage.setItem(LAST_CLUSTER, drms.name);
    const section = (!route.drms || named(route.drms)) && SECTIONS[route.section];
    const page = route.id ? section?.item : section?.page;
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    shell.show(drms, route.section);
    const context = { ...route, drms, me, signal: AbortSignal.any([signal, visit.signal]) };
    fill(shell.main, page ? page(context) : noSuchPage(drms));
    shell.main.focus();
    scrollTo(0, 0);
  }

  async function showHealth() {
    const shown = drms;
    Object.assign(shown, await get(drmsPath(shown.name), {}, signal));
    shell.show(drms, currentRoute().section);
  }

  fill(root, shell.element);
  addEventListener("hashchange", showPage, { signal });
  showPage();
  connectNews(signal, shell.showConnection);
  keepFresh(signal, showHealth, { onError() {} }); // The page itself reports a gateway that is away.
}

async function start(reason) {
  signedIn.abort();
  signedIn = new AbortController();
  const { signal } = signedIn;
  if (!token()) return fill(root, signInPage(reason));
  try {
    const identity = await get("/v1/me", {}, signal);
    if (!identity.account) throw new Error(identity.explanation);
    const clusters = await get("/v1/drms", {}, signal);
    const me = { name: identity.account, can: (scope) => identity.scopes.includes(scope) };
    runConsole(me, clusters.items, signal);
  } catch (error) {
    if (signal.aborted) return;
    const ways = h(".actions", button("Try again", "retry", start), button("Sign out", "leave", signOut));
    fill(root, h("main.sign-in", emptyPage("alert", "The console cannot start", error.message, ways)));
  }
}

const signInCode = () => new URLSearchParams(location.hash.slice(1)).get("signin");

async function useSignInLink() {
  const code = signInCode();
  history.replaceState(null, "", location.pathname);
  try {
    keepToken((await call("POST", "/v1/sign-in", { json: { code }, bearer: null })).token);
  } catch (error) {
    if (token()) return start();
    dropToken(error.message);
    askOtherTabs();
  }
}

applyTheme();
tokenChanges.addEventListener("change", ({ detail }) => start(detail));
addEventListener("hashchange", () => signInCode() && setTimeout(useSignInLink));
if (signInCode()) useSignInLink();
else {
  start();
  if (!token()) askOtherTabs();
}

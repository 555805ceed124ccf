// The control buttons of jobs and arrays.

import { button } from "./controls.js";
import { confirmed } from "./feedback.js";

const ACTIONS = {
  hold: { label: "Hold", symbol: "pause", scope: "compute.modify" },
  release: { label: "Release", symbol: "play", scope: "compute.modify" },
  suspend: { label: "Suspend", symbol: "pause", scope: "compute.modify" },
  resume: { label: "Resume", symbol: "play", scope: "compute.modify" },
  retry: { label: "Retry", symbol: "retry", scope: "compute.create" },
  terminate: {
    label: "Terminate",
    symbol: "stop",
    scope: "compute.cancel",
    warning: "Work that has not been saved is lost. The files stay.",
  },
  delete: {
    label: "Delete",
    symbol: "trash",
    scope: "compute.cancel",
    warning: "The record and the folder, with the output in it, are removed for good.",
  },
};

/** Buttons for those of `names` that the token allows. `perform` gets the name of the one that was pressed. */
export function actionButtons(names, { me, noun, perform, labels = {} }) {
  const offered = Object.entries(ACTIONS).filter(
    ([name, { scope }]) => names.includes(name) && (me.can(scope) || (name === "terminate" && me.can("admin"))),
  );
  return offered.map(([name, { label, symbol, warning }]) => {
    async function act() {
      if (!warning || (await confirmed(`${label} this ${noun}?`, warning, label))) await perform(name);
    }
    return button(labels[name] ?? label, symbol, act, { look: warning ? "danger" : "plain" });
  });
}

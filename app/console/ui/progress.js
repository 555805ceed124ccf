// An array's members, counted by state.

import { h } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { GROUPS, STATES } from "../lib/states.js";
import { pill } from "./layout.js";

const present = (counts) => Object.entries(STATES).filter(([state]) => counts[state]);
export const countOf = ({ counts }, ...groups) =>
  groups.flatMap((group) => GROUPS[group]).reduce((sum, state) => sum + (counts[state] ?? 0), 0);
export const endedOf = (array) => `${number(countOf(array, "done", "failed"))} of ${number(array.size)} ended`;

export function progressBar(array) {
  const part = ([state, { tone }]) => h("i", { "data-key": state, "data-tone": tone, "--count": array.counts[state] });
  return h(".progress", { role: "img", "aria-label": endedOf(array) }, present(array.counts).map(part));
}

export function legend({ counts }) {
  const entry = ([state, { tone, label }]) =>
    h("li", { "data-key": state, "data-tone": tone }, h("b", number(counts[state])), ` ${label.toLowerCase()}`);
  return h("ul.legend", present(counts).map(entry));
}

export function arrayPill(array) {
  const state = ["RUNNING", "QUEUED", "REQUEUED", "SUSPENDED", "QUEUED_HELD", "REQUEUED_HELD"].find(
    (state) => array.counts[state],
  );
  if (state) return pill(STATES[state].tone, STATES[state].label);
  if (array.counts.FAILED) return pill("bad", `${number(array.counts.FAILED)} failed`);
  return array.counts.UNDETERMINED ? pill("odd", "Undetermined") : pill("good", "Done");
}

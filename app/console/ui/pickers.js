// Lists to choose from, whose options arrive after the page is shown.

import { drmsPath, getAll } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { select } from "./controls.js";

/** If `names` fails, the options that are there still work. */
export function lateSelect(options, chosen, names, attributes) {
  const picker = select(options, chosen, attributes);
  function add(found) {
    const present = new Set([...picker.options].map((option) => option.value));
    for (const value of found) if (!present.has(value)) picker.append(h("option", { value }, value));
  }
  names.then(add, () => {});
  return picker;
}

async function sessionNames(drms, signal) {
  const sessions = await getAll(`${drmsPath(drms.name)}/sessions`, {}, signal);
  return sessions.map((session) => session.sessionName).reverse();
}

export function sessionPicker(drms, signal, { chosen, first = ["default", "default"], onChoice }) {
  const options = chosen && chosen !== first[0] ? [first, chosen] : [first];
  const attributes = { "aria-label": "Session", onchange: (event) => onChoice(event.target.value) };
  return lateSelect(options, chosen, sessionNames(drms, signal), attributes);
}

// A live, paged list of jobs with a filter by state.

import { get } from "../lib/api.js";
import { h, update } from "../lib/dom.js";
import { sentence } from "../lib/format.js";
import { GROUPS } from "../lib/states.js";
import { segments } from "./controls.js";
import { jobTable } from "./job-table.js";
import { Pager, liveView } from "./view.js";

export const stateFilter = (chosen, onChoice) =>
  segments("State", [["", "All"], ...Object.keys(GROUPS).map((group) => [group, sentence(group)])], chosen, onChoice);

/** `source` gives the path and the query. Call `restart` when they change. */
export function jobList(me, signal, { source, concerns, whenEmpty, pageLabels }) {
  const content = h("div");
  const pager = new Pager(() => view.refresh(), pageLabels);
  async function load() {
    const [path, query] = source();
    const page = await get(path, { ...query, cursor: pager.cursor }, signal);
    update(content, page.items.length ? jobTable(page.items, me) : whenEmpty(), pager.render(page.next));
  }
  const view = liveView(signal, content, load, { concerns });
  function restart() {
    pager.reset();
    view.refresh();
  }
  return { element: view.element, restart };
}

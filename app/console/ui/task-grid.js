// An array's tasks as a grid of squares. It is read once, and then each event repaints one square.

import { arrayPath, get } from "../lib/api.js";
import { fill, h, update } from "../lib/dom.js";
import { followEvents } from "../lib/events.js";
import { jobLink } from "../lib/routes.js";
import { STATES, causeOf } from "../lib/states.js";
import { throttled } from "../lib/timing.js";
import { errorNotice } from "./feedback.js";
import { Pager } from "./view.js";

const PAGE = 1000;
const MOST_CELLS = 5000;
const HINT = "Choose a square to open its task. The arrow keys move between them.";

function paint(cell, task) {
  const words = [`Task ${task.arrayIndex}`, STATES[task.jobState].label, causeOf(task)];
  cell.dataset.tone = STATES[task.jobState].tone;
  cell.href = jobLink(task);
  cell.ariaLabel = words.filter(Boolean).join(" · ");
  return cell;
}

function moveFocus(event) {
  const grid = event.currentTarget;
  const cells = [...grid.children];
  const columns = getComputedStyle(grid).gridTemplateColumns.split(" ").length;
  const at = cells.indexOf(event.target);
  const goals = { ArrowLeft: at - 1, ArrowRight: at + 1, ArrowUp: at - columns, ArrowDown: at + columns };
  const goal = { ...goals, Home: 0, End: cells.length - 1 }[event.key];
  if (goal === undefined || event.altKey || event.metaKey) return;
  event.preventDefault();
  if (!cells[goal]) return;
  event.target.tabIndex = -1;
  cells[goal].tabIndex = 0;
  cells[goal].focus();
}

export function taskGrid({ jobArrayId, size }, signal) {
  const caption = h("p.grid-caption", HINT);
  const describe = ({ target }) => fill(caption, target.href ? target.ariaLabel : HINT);
  const side = size <= 200 ? 26 : size <= 1500 ? 16 : 10;
  const grid = h(".task-grid", { role: "group", "aria-label": "Tasks", "--side": `${side}px`, onkeydown: moveFocus });
  grid.addEventListener("mouseover", describe);
  grid.addEventListener("focusin", describe);
  const footer = h("div");
  const cells = new Map();
  // Events that come while the list is read may be newer than it, and are never followed by older ones.
  let overtaking = null;

  async function read() {
    const tasks = [];
    let cursor = pager.cursor;
    do {
      const page = await get(`${arrayPath(jobArrayId)}/jobs`, { limit: PAGE, cursor }, signal);
      tasks.push(...page.items);
      cursor = page.next;
    } while (cursor && tasks.length < MOST_CELLS);
    return { tasks, cursor };
  }

  function show(tasks) {
    const same = tasks.length === cells.size && tasks.every((task) => cells.has(task.arrayIndex));
    if (!same) {
      cells.clear();
      tasks.forEach((task, at) => cells.set(task.arrayIndex, h("a", { tabindex: at ? -1 : 0 })));
      fill(grid, [...cells.values()]);
    }
    for (const task of tasks) paint(cells.get(task.arrayIndex), overtaking.get(task.arrayIndex) ?? task);
  }

  const reload = throttled(async () => {
    overtaking = new Map();
    try {
      const { tasks, cursor } = await read();
      show(tasks);
      update(footer, pager.render(cursor));
    } catch (error) {
      update(footer, errorNotice(error));
    }
    overtaking = null;
  }, 100);
  const pager = new Pager(reload, ["Previous", "Next"]);

  function onEvent(event) {
    overtaking?.set(event.arrayIndex, event);
    if (cells.has(event.arrayIndex)) paint(cells.get(event.arrayIndex), event);
  }
  function onOpen() {
    overtaking?.clear();
    reload();
  }
  followEvents({ jobArrayId }, signal, { onOpen, onEvent, onLost: reload });
  return { element: h("div", h(".card-body", grid, caption), footer), reload };
}

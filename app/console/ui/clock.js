// Times that keep themselves current.

import { h } from "../lib/dom.js";
import { ago, dateAndTime, duration } from "../lib/format.js";
import { GROUPS } from "../lib/states.js";
import { every } from "../lib/timing.js";

export const timeAgo = (instant) =>
  instant && h("time.ago", { datetime: instant, title: dateAndTime(instant) }, ago(instant));

export function runTime({ jobState, wallclockTime }) {
  if (wallclockTime === undefined) return undefined;
  const since = GROUPS.running.includes(jobState) && Date.now() - wallclockTime * 1000;
  return h("span", { "data-since": since }, duration(wallclockTime));
}

function show(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

every(1000, () => {
  for (const time of document.querySelectorAll("time.ago")) show(time, ago(time.dateTime));
  for (const span of document.querySelectorAll("[data-since]")) {
    show(span, duration((Date.now() - span.dataset.since) / 1000));
  }
});

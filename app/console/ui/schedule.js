// Reservations as bars on a timeline.

import { h } from "../lib/dom.js";
import { count, day, minute, timeSpan } from "../lib/format.js";

const HOUR = 3_600_000;

/** Times to mark, on the local clock's round hours or midnights. */
function ticks(from, until, hours) {
  const step = hours <= 24 ? 4 : hours <= 168 ? 24 : 120;
  const marks = [];
  const time = new Date(from);
  for (time.setHours(0, 0, 0, 0); time < until; time.setHours(time.getHours() + step)) {
    if (time >= from) marks.push([time.getTime(), step < 24 && time.getHours() ? minute(time) : day(time)]);
  }
  return marks;
}

export const spanOf = ({ reservedStartTime: start, reservedEndTime: end }) =>
  start ? timeSpan(start, end) : "Not yet placed";

/** The next `hours`, after a glimpse of the past. */
export function schedule(reservations, hours, toneOf) {
  const now = Date.now();
  const [from, until] = [now - (hours * HOUR) / 12, now + hours * HOUR];
  const place = (time) => `${(Math.min(Math.max((time - from) / (until - from), 0), 1) * 100).toFixed(2)}%`;

  function lane(reservation) {
    const [start, end] = [
      Date.parse(reservation.reservedStartTime),
      Date.parse(reservation.reservedEndTime) || Infinity,
    ];
    const attributes = {
      "--from": place(start),
      "--to": place(end),
      "data-tone": toneOf(reservation),
      "data-goes-on": end > until,
      title: spanOf(reservation),
    };
    const bar = h(
      ".bar",
      attributes,
      h("span", reservation.reservedSlots ? count(reservation.reservedSlots, "slot") : "Reserved"),
    );
    const inView = start < until && end > from;
    return h(
      ".lane",
      { "data-key": reservation.reservationId },
      h(".line", reservation.reservationName),
      h(".track", inView ? bar : h("small", { "data-later": start >= until }, spanOf(reservation))),
    );
  }

  const lastLabel = until - (until - from) / 10; // A later one would be cut off.
  const marks = ticks(from, until, hours).map(([time, label]) =>
    h(".tick", { "--at": place(time) }, time < lastLabel && h("span", label)),
  );
  const axis = h(".axis", marks, h(".tick.now", { "--at": place(now), "data-key": "now" }, h("span", "Now")));
  return h(".schedule", axis, reservations.map(lane));
}

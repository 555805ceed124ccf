import { call, create, drmsPath, get, sessionPath } from "../lib/api.js";
import { h, update } from "../lib/dom.js";
import { readCount, readDuration, sentence } from "../lib/format.js";
import { link } from "../lib/routes.js";
import { button, iconButton, input, linkButton, segments } from "../ui/controls.js";
import { ask, confirmed } from "../ui/feedback.js";
import { Form } from "../ui/form.js";
import { cardHead, empty, pageHead, pill, table, twoLines } from "../ui/layout.js";
import { schedule, spanOf } from "../ui/schedule.js";
import { liveView } from "../ui/view.js";

const TONES = { Active: "good", Upcoming: "busy", Terminating: "paused", Refused: "bad" };
const isGranted = (reservation) => reservation.reservationState === "GRANTED";

function phaseOf(reservation) {
  if (!isGranted(reservation)) return sentence(reservation.reservationState);
  return Date.parse(reservation.reservedStartTime) > Date.now() ? "Upcoming" : "Active";
}
const toneOf = (reservation) => TONES[phaseOf(reservation)] ?? "idle";

function reserve(drms) {
  const form = new Form();
  const content = h(
    ".fields",
    form.add("reservationName", "Name", input({ placeholder: "course" })),
    form.add("minSlots", "Slots", input({ placeholder: "1", inputmode: "numeric" }), { read: readCount }),
    form.add("startTime", "Start", input({ type: "datetime-local" }), {
      read: (text) => new Date(text).toISOString(),
      hint: "Empty for the earliest fit.",
    }),
    form.add("duration", "Length", input({ placeholder: "2h", required: true }), { read: readDuration }),
  );
  const act = () => create(`${sessionPath(drms.name, "default")}/reservations`, { json: form.values() });
  return ask({ title: "New reservation", content, verb: "Reserve", act });
}

export function reservationsPage({ drms, me, signal }) {
  const about = "Slots that are set aside for a span of time, and that your jobs may use.";
  if (!drms.capabilities.includes("ADVANCE_RESERVATION")) {
    const why = `${drms.drmsName} on ${drms.name} does not offer advance reservations.`;
    return [pageHead({ title: "Reservations", about }), h(".card", empty("calendar", "Not available here", why))];
  }
  const [chart, list] = [h("div"), h("div")];
  let reservations = [];
  let hours = 24;

  async function terminate({ reservationId }) {
    if (!(await confirmed("Terminate this reservation?", "The jobs in it are ended first.", "Terminate"))) return;
    await call("DELETE", `/v1/reservations/${encodeURIComponent(reservationId)}`).finally(view.refresh);
  }
  const tools = (reservation) =>
    isGranted(reservation) && [
      me.can("compute.create") &&
        linkButton("Use", "play", link(drms.name, "submit", null, { reservation: reservation.reservationId })),
      me.can("reserve") &&
        reservation.sessionName &&
        iconButton(`Terminate ${reservation.reservationName}`, "trash", () => terminate(reservation)),
    ];
  const hosts = ({ reservedMachines = [] }) => reservedMachines.map((host) => host.machineName).join(", ");
  const columns = [
    {
      title: "Reservation",
      kind: "main",
      cell: (item) => twoLines(h("strong", item.reservationName), item.annotation ?? spanOf(item)),
    },
    { title: "State", cell: (item) => pill(toneOf(item), phaseOf(item)) },
    { title: "Slots and hosts", kind: "minor", cell: (item) => twoLines(item.reservedSlots ?? "–", hosts(item)) },
    { title: "Accounts", kind: "minor", cell: (item) => h(".line", item.usersACL.join(", ")) },
    { title: "Actions", kind: "tools", cell: tools },
  ];

  function show() {
    const how = me.can("reserve")
      ? "Reserve slots for a course, a demonstration or a deadline."
      : "Ask your site if you need one.";
    const standing = reservations.filter(isGranted);
    update(chart, standing.length ? schedule(standing, hours, toneOf) : empty("calendar", "No reservations", how));
    update(
      list,
      reservations.length > 0 &&
        h(
          "section.card.reservations",
          table(columns, reservations, (item) => item.reservationId),
        ),
    );
  }
  async function load() {
    reservations = (await get(`${drmsPath(drms.name)}/reservations`, {}, signal)).items;
    reservations.sort(
      (a, b) => isGranted(b) - isGranted(a) || Date.parse(a.reservedStartTime) - Date.parse(b.reservedStartTime),
    );
    show();
  }

  const zoom = segments(
    "Span",
    [
      [24, "Day"],
      [168, "Week"],
      [720, "Month"],
    ],
    hours,
    (chosen) => {
      hours = chosen;
      show();
    },
  );
  const view = liveView(signal, h(".stack", h("section.card", cardHead("Timeline", zoom), chart), list), load, {
    period: 10_000,
  });
  const add = button("New reservation", "plus", () => reserve(drms).then(view.refresh), {
    look: "primary",
  });
  return [pageHead({ title: "Reservations", about, actions: me.can("reserve") && add }), view.element];
}

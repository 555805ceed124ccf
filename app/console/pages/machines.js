import { drmsPath, get } from "../lib/api.js";
import { h, update } from "../lib/dom.js";
import { bytes, count, duration, number, sentence } from "../lib/format.js";
import { timeAgo } from "../ui/clock.js";
import { input } from "../ui/controls.js";
import { card, cardHead, chips, empty, figures, meter, pageHead, pill, table, twoLines } from "../ui/layout.js";
import { Pager, liveView } from "../ui/view.js";

const PAGE = 100;
const threadsOf = (machine) => machine.sockets * machine.coresPerSocket * machine.threadsPerCore;
const sum = (items, valueOf) => items.reduce((total, item) => total + (valueOf(item) ?? 0), 0);
const gauge = (text, share, label, tone) => [h(".line", text), meter(share, label, tone)];
const known = (value, show = number) => (value === undefined ? "–" : show(value));

function traitsOf({ attributes: { gpus, features = [] } }) {
  return [...(gpus ? [count(gpus, "GPU")] : []), ...[features].flat()];
}

function loadOf(machine) {
  if (machine.load === undefined) return "–";
  const share = machine.load / threadsOf(machine);
  const text = [machine.load.toFixed(1), h("small", ` on ${count(threadsOf(machine), "CPU")}`)];
  return gauge(text, share, "Load", share > 1.1 ? "paused" : "busy");
}

function slotsOf({ attributes: { slots, usedSlots } }) {
  if (!slots || usedSlots === undefined) return known(slots);
  return gauge(
    [number(usedSlots), h("small", ` of ${number(slots)} in use`)],
    usedSlots / slots,
    "Slots in use",
    "good",
  );
}

function memoryOf({ physMemory, attributes: { usedMemory } }) {
  const size = (amount) => bytes(amount * 1024);
  if (!physMemory || usedMemory === undefined) return known(physMemory, size);
  return gauge(
    [size(usedMemory), h("small", ` of ${size(physMemory)}`)],
    usedMemory / physMemory,
    "Memory in use",
    "odd",
  );
}

function machineTable(machines) {
  const name = (machine) =>
    twoLines(h("strong", machine.name), [machine.machineArch, ...traitsOf(machine)].filter(Boolean).join(" · "));
  const state = ({ available, attributes }) =>
    pill(available ? "good" : "bad", sentence(String(attributes.state || (available ? "up" : "down"))));
  const columns = [
    { title: "Machine", kind: "main", cell: name },
    { title: "State", cell: state },
    { title: "Load", kind: "gauge", cell: loadOf },
    { title: "Slots", kind: "gauge minor", cell: slotsOf },
    { title: "Memory", kind: "gauge", cell: memoryOf },
    { title: "Queues", kind: "minor", cell: ({ attributes }) => chips([attributes.queues ?? []].flat()) },
  ];
  return h(
    ".machines",
    table(columns, machines, (machine) => machine.name),
  );
}

const QUEUE_COLUMNS = [
  {
    title: "Queue",
    kind: "main",
    cell: ({ name, attributes }) => [h("strong", name), " ", attributes.default && chips(["default"])],
  },
  { title: "State", kind: "minor", cell: ({ attributes }) => (attributes.state ? sentence(attributes.state) : "–") },
  { title: "Slots", kind: "number", cell: ({ attributes }) => known(attributes.slots) },
  { title: "Waiting jobs", kind: "number", cell: ({ attributes }) => known(attributes.waitingJobs) },
  { title: "Time limit", kind: "number", cell: ({ attributes }) => known(attributes.maxWallclockTime, duration) },
];

function totals(machines) {
  const up = machines.filter((machine) => machine.available);
  const total = (name) => sum(up, (machine) => machine.attributes[name]);
  const tellsUse = up.some((machine) => "usedSlots" in machine.attributes);
  return figures(
    ["Machines available", number(up.length), ` of ${number(machines.length)}`],
    tellsUse
      ? ["Slots in use", number(total("usedSlots")), ` of ${number(total("slots"))}`]
      : ["Slots", number(total("slots"))],
    ["Memory", bytes(sum(up, (machine) => machine.physMemory) * 1024)],
    ["GPUs", number(total("gpus"))],
  );
}

export function machinesPage({ drms, signal }) {
  const [head, summary, list, queues] = [h("div"), h("div"), h("div"), h("div")];
  const filter = input({ type: "search", placeholder: "Name, feature or queue", "aria-label": "Filter machines" });
  const pager = new Pager(showList, ["Previous", "Next"]);
  let machines = [];

  function showList() {
    const words = filter.value.toLowerCase().split(/\s+/);
    const textOf = (machine) =>
      [machine.name, machine.attributes.state, machine.attributes.queues, traitsOf(machine)].join(" ");
    const found = machines.filter((machine) => words.every((word) => textOf(machine).toLowerCase().includes(word)));
    const first = pager.cursor ?? 0;
    const none = empty(
      "machines",
      "No machines",
      machines.length ? "None matches the filter." : "The scheduler reports none.",
    );
    const next = found.length > first + PAGE && first + PAGE;
    update(list, found.length ? machineTable(found.slice(first, first + PAGE)) : none, pager.render(next));
  }
  function showHead(asOf) {
    const about = [`What ${drms.name} has to offer`, asOf && [". Updated ", timeAgo(asOf)], "."];
    update(head, pageHead({ title: "Machines", about }));
  }
  async function load() {
    const read = (name) => get(`${drmsPath(drms.name)}/${name}`, {}, signal);
    const [hosts, offered] = await Promise.all([read("machines"), read("queues")]);
    machines = hosts.items;
    showHead(hosts.asOf);
    update(summary, totals(machines));
    update(
      queues,
      card(
        "Queues that you may use",
        table(QUEUE_COLUMNS, offered.items, (queue) => queue.name),
      ),
    );
    showList();
  }

  filter.oninput = () => {
    pager.reset();
    showList();
  };
  showHead();
  const content = h(".stack", summary, h("section.card", cardHead("Machines", filter), list), queues);
  return [head, liveView(signal, content, load, { period: 10_000 }).element];
}

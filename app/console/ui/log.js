// A job's output as it is written. Only its end is kept, so that a log of any size costs the same.

import { request } from "../lib/api.js";
import { h, update } from "../lib/dom.js";
import { GROUPS, hasEnded } from "../lib/states.js";
import { plainText } from "../lib/terminal.js";
import { stayConnected, throttled } from "../lib/timing.js";
import { download } from "../lib/transfers.js";
import { iconButton, segments } from "./controls.js";
import { cardHead } from "./layout.js";

const TAIL = 128 * 1024;
// A job that writes more than this over one connection is caught up with by skipping to its end.
const FLOOD = 16 * TAIL;
const CUT = "This is the end of a longer log. Download it for the whole.";

/** Whole lines are added once, so that a selection survives. The unfinished one is redrawn. */
function screenOn(pane, onCut) {
  const unfinished = new Text();
  let pending = "";
  let shown = 0;

  const draw = throttled(() => {
    const atEnd = pane.scrollHeight - pane.scrollTop - pane.clientHeight < 30;
    const lines = new Text(plainText(pending.slice(0, pending.lastIndexOf("\n") + 1)));
    pending = pending.slice(pending.lastIndexOf("\n") + 1);
    unfinished.data = plainText(pending);
    if (!unfinished.parentNode) pane.append(unfinished);
    if (lines.length) unfinished.before(lines);
    for (shown += lines.length; shown > 2 * TAIL; pane.firstChild.remove()) {
      shown -= pane.firstChild.length;
      onCut();
    }
    if (atEnd) pane.scrollTop = pane.scrollHeight;
  }, 100);

  return {
    write(text) {
      if (pending.length + text.length > TAIL) onCut();
      pending = (pending + text).slice(-TAIL);
      if (text) draw();
    },
    clear() {
      [pending, shown] = ["", 0];
      pane.replaceChildren();
    },
  };
}

function follow(path, signal, { screen, isOver, note }) {
  let offset, decoder;

  async function readTail(signal) {
    const response = await request("GET", path, { signal, headers: { Range: `bytes=-${TAIL}` } });
    const start = Number(response.headers.get("Content-Range")?.match(/\d+/) ?? 0);
    const tail = await response.arrayBuffer();
    [offset, decoder] = [start + tail.byteLength, new TextDecoder()];
    const text = decoder.decode(tail, { stream: true });
    screen.clear();
    screen.write(start ? text.slice(text.slice(0, 1000).indexOf("\n") + 1) : text);
    if (start) note({ cut: true });
  }

  async function connect(signal) {
    const wasOver = isOver();
    if (offset === undefined) await readTail(signal);
    const response = await request("GET", path, {
      signal,
      query: { follow: true },
      headers: { Range: `bytes=${offset}-` },
    });
    note({ error: null });
    const [reader, first] = [response.body.getReader(), offset];
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      offset += read.value.length;
      screen.write(decoder.decode(read.value, { stream: true }));
      if (offset - first > FLOOD) return void (offset = undefined);
    }
    return wasOver; // A stream also ends when the gateway restarts.
  }
  stayConnected(signal, connect, (error) => note({ error }));
}

/** What a failed job wrote to its errors is what its owner looks for first. */
export async function mostTellingStream(jobPath, job, signal) {
  if (job.jobState !== "FAILED") return "stdout";
  const probe = request("GET", `${jobPath}/stderr`, { signal, headers: { Range: "bytes=-1" } });
  return (await probe.catch(() => null))?.status === 206 ? "stderr" : "stdout";
}

/** `tell` takes each new JobInfo. */
export function logViewer(jobPath, job, firstStream, signal) {
  const [body, footer] = [h("div"), h("p.log-note")];
  let stream, reading, pane;

  function tell(latest) {
    job = latest;
    const waits = GROUPS.waiting.includes(job.jobState);
    pane.dataset.hint = waits
      ? "Output appears here once the job starts."
      : hasEnded(job.jobState)
        ? "Nothing was written."
        : "Nothing yet.";
  }

  function open(name) {
    stream = name;
    reading?.abort();
    reading = new AbortController();
    pane = h("pre.log", { tabindex: 0, role: "log", "aria-live": "off", "aria-label": name });
    const remarks = {};
    const note = (news) => update(footer, Object.assign(remarks, news).error?.message ?? (remarks.cut && CUT));
    const screen = screenOn(pane, () => note({ cut: true }));
    note({});
    tell(job);
    body.replaceChildren(pane);
    follow(`${jobPath}/${name}`, AbortSignal.any([signal, reading.signal]), {
      screen,
      note,
      isOver: () => hasEnded(job.jobState),
    });
  }

  open(firstStream);
  const choice = segments(
    "Stream",
    [
      ["stdout", "Output"],
      ["stderr", "Errors"],
    ],
    stream,
    open,
  );
  const save = iconButton("Download the log", "download", () => download(`${jobPath}/${stream}`));
  return { element: h("section.card", cardHead("Log", choice, save), body, footer), tell };
}

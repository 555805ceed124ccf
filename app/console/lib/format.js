// Amounts as people read them, and as they type them.

export const number = (value) => value.toLocaleString("en");
export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
export const sentence = (word) => word[0].toUpperCase() + word.slice(1).toLowerCase().replaceAll("_", " ");
/** A name without what would reverse the text after it. One that is all blank comes out empty. */
export const legible = (name) => name?.replace(/[\u202a-\u202e\u2066-\u2069]/g, "").trim();

export function bytes(amount) {
  const power = Math.min(Math.floor(Math.log2(amount || 1) / 10), 5);
  const scaled = amount / 1024 ** power;
  return `${Number(scaled.toFixed(scaled < 100 ? 1 : 0))} ${["B", "KiB", "MiB", "GiB", "TiB", "PiB"][power]}`;
}

const SECONDS = { d: 86400, h: 3600, m: 60, s: 1 };

export function duration(seconds) {
  if (seconds < 1) return "<1s";
  const units = Object.entries(SECONDS);
  const at = units.findIndex(([, size]) => seconds >= size);
  const [[unit, size], [nextUnit, nextSize] = []] = units.slice(at);
  const rest = nextUnit && Math.floor((seconds % size) / nextSize);
  return `${Math.floor(seconds / size)}${unit}${rest ? ` ${rest}${nextUnit}` : ""}`;
}

const formatter = (options) => {
  const format = new Intl.DateTimeFormat(undefined, options);
  return (instant) => format.format(new Date(instant));
};
export const dateAndTime = formatter({ dateStyle: "medium", timeStyle: "medium" });
const DAY_AND_MINUTE = new Intl.DateTimeFormat(undefined, {
  month: "short",
  day: "numeric",
  hour: "numeric",
  minute: "2-digit",
});
const dayAndMinute = (instant) => DAY_AND_MINUTE.format(new Date(instant));
export const timeSpan = (start, end) =>
  end ? DAY_AND_MINUTE.formatRange(new Date(start), new Date(end)) : `From ${dayAndMinute(start)}`;
export const day = formatter({ weekday: "short", month: "short", day: "numeric" });
export const minute = formatter({ timeStyle: "short" });

export function ago(instant) {
  const seconds = (Date.now() - new Date(instant)) / 1000;
  if (seconds < 5) return "just now";
  return seconds < SECONDS.d ? `${duration(seconds).split(" ")[0]} ago` : dayAndMinute(instant);
}

/** KiB, from `4G`, `512 MB` or `1.5GiB`. */
export function readMemory(text) {
  const found = text.match(/^(\d+(?:\.\d+)?)\s*([kmgt])(?:i?b)?$/i);
  if (!found) throw new Error("Give a size with its unit, such as 512M or 4G.");
  return Math.ceil(found[1] * 1024 ** "kmgt".indexOf(found[2].toLowerCase()));
}

/** Seconds, from `90m`, `1h 30m`, `1:30:00` or `2-12:00:00`. Schedulers disagree on what `90` and `1:30` mean. */
export function readDuration(text) {
  const clock = text.match(/^(?:(\d+)-)?(\d+):([0-5]\d):([0-5]\d)$/);
  if (clock) return Object.values(SECONDS).reduce((sum, size, at) => sum + size * (clock[at + 1] ?? 0), 0);
  const part = /(\d+(?:\.\d+)?)\s*(d(?:ays?)?|h(?:ours?|rs?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?)\s*/gi;
  if (text.replace(part, "")) throw new Error("Give a time with its unit, such as 90m, 2h or 1:30:00.");
  const spans = [...text.matchAll(part)].map(([, amount, unit]) => amount * SECONDS[unit[0].toLowerCase()]);
  return Math.round(spans.reduce((sum, span) => sum + span));
}

export function readCount(text) {
  if (!/^0*[1-9]\d*$/.test(text)) throw new Error("Give a whole number, 1 or more.");
  return Number(text);
}

/** An array's indices, from `1-100` or `1-100:5`. */
export function readRange(text) {
  const found = text.match(/^(\d+)\s*[-–]\s*(\d+)(?:\s*:\s*(\d+))?$/);
  if (!found) throw new Error("Give the first and last index, such as 1-100, or 1-100:5 with a step.");
  const [beginIndex, endIndex] = [Number(found[1]), Number(found[2])];
  if (beginIndex < 1 || endIndex < beginIndex) throw new Error("Indices start at 1 or more, and count upwards.");
  return { beginIndex, endIndex, step: found[3] && Number(found[3]) };
}

/** A word as a shell would need it typed. */
export const shellWord = (word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

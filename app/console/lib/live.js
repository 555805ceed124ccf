// Keeps pages current. An event only says that something changed; the page then reads it again.

import { followEvents } from "./events.js";
import { every, throttled } from "./timing.js";

const PAUSE = 400;
// Some changes have no event, such as reaping.
const QUIET_REFRESH = 20_000;
const news = new EventTarget();

export function connectNews(signal, onStatus) {
  const tell = (detail) => news.dispatchEvent(new CustomEvent("news", { detail }));
  followEvents({ coalesce: true }, signal, {
    onEvent: tell,
    onLost(_, failures) {
      onStatus(false);
      if (failures === 1) tell(null); // Pages then find out, and say, that they are out of date.
    },
    onOpen() {
      onStatus(true);
      tell(null);
    },
  });
}

/** Runs `load` now and after each event that `concerns` it. Returns the function that asks for another run. */
export function keepFresh(signal, load, { concerns = () => false, onError, period = QUIET_REFRESH }) {
  const refresh = throttled(async () => {
    try {
      if (signal.aborted) return;
      await load();
      onError(null);
    } catch (error) {
      if (!signal.aborted) onError(error);
    }
  }, PAUSE);
  news.addEventListener("news", ({ detail }) => (!detail || concerns(detail)) && refresh(), { signal });
  every(period, refresh, signal);
  refresh();
  return refresh.now;
}

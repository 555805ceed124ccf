export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * Runs `work` at once, and folds all calls that come during it or the pause after it into one more run.
 * Slow work earns a longer pause. `.now()` cuts the pause short, for what the user waits for.
 */
export function throttled(work, pause) {
  let busy, again, urgent, endPause;
  async function run() {
    again = true;
    if (busy) return;
    busy = true;
    try {
      while (again) {
        again = urgent = false;
        const began = performance.now();
        await work();
        const rest = urgent ? 0 : Math.min(Math.max(pause, 2 * (performance.now() - began)), 5 * pause);
        await new Promise((resolve) => setTimeout((endPause = resolve), rest));
      }
    } finally {
      busy = false;
    }
  }
  run.now = () => {
    urgent = true;
    endPause?.();
    run();
  };
  return run;
}

export function debounced(work, pause) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(work, pause);
  };
}

export function every(milliseconds, work, signal) {
  const timer = setInterval(() => document.hidden || work(), milliseconds);
  signal?.addEventListener("abort", () => clearInterval(timer));
}

/**
 * Keeps a connection while the tab is visible, and makes it anew until `connect` returns true.
 * Hidden tabs let go, since a browser allows a host only six connections.
 */
export async function stayConnected(signal, connect, onFailure) {
  let failures = 0;
  while (!signal.aborted) {
    const shown = new AbortController();
    const either = AbortSignal.any([signal, shown.signal]);
    document.addEventListener("visibilitychange", () => shown.abort(), { signal: either });
    try {
      if (document.hidden) await new Promise((resolve) => either.addEventListener("abort", resolve));
      else if (await connect(either)) return;
      failures = 0;
    } catch (error) {
      if (!either.aborted) onFailure(error, ++failures);
    } finally {
      if (!either.aborted) await sleep(Math.min(500 * 2 ** failures, 5000));
      shown.abort();
    }
  }
}

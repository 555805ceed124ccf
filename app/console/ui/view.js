// The two shapes that pages share: a view that keeps itself current, and a list that is read in pages.

import { fill, h, update } from "../lib/dom.js";
import { keepFresh } from "../lib/live.js";
import { button } from "./controls.js";
import { errorNotice, notice } from "./feedback.js";
import { empty, emptyPage, loading } from "./layout.js";

function failure(error, retry, isPage) {
  if (error.status === 422 && !isPage) return errorNotice(error);
  const show = isPage ? emptyPage : empty;
  if (error.status === 404) return show("search", "Not found", error.message);
  return show("alert", "This could not be loaded", error.message, button("Try again", "retry", retry));
}

/**
 * Shows `content` once `load` has filled it. If a later load fails for a passing reason, what was
 * last known stays, and is marked as such. `isPage` says that the page's heading is in `content`.
 */
export function liveView(signal, content, load, { isPage, ...options } = {}) {
  const status = h(".view-status", loading());
  let loaded = false;
  content.hidden = true;
  function onError(error) {
    if (error && error.status === undefined) console.warn(error);
    loaded = !error || (loaded && Boolean(error.isPassing));
    content.hidden = !loaded;
    if (!error) fill(status);
    else if (loaded) update(status, notice("paused", "This may be out of date", h("p", error.message)));
    else update(status, failure(error, refresh, isPage));
  }
  const refresh = keepFresh(signal, load, { ...options, onError });
  return { element: h(".view", status, content), refresh };
}

/** Remembers the cursors that led to the present page. */
export class Pager {
  #cursors = [];

  constructor(onTurn, labels = ["Newer", "Older"]) {
    Object.assign(this, { onTurn, labels });
  }

  get cursor() {
    return this.#cursors.at(-1);
  }

  reset() {
    this.#cursors = [];
  }

  render(next) {
    const way = this.#cursors;
    if (!next && !way.length) return undefined;
    const turn = (cursors) => () => {
      this.#cursors = cursors;
      this.onTurn();
    };
    return h(
      "nav.pager",
      { "aria-label": "Pages", "data-key": "pager" },
      h("span", `Page ${way.length + 1}`),
      button(this.labels[0], "left", turn(way.slice(0, -1)), { disabled: !way.length }),
      button(this.labels[1], "right", turn([...way, next]), { disabled: !next }),
    );
  }
}

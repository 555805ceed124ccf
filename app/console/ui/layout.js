// The pieces that pages are made of.

import { h } from "../lib/dom.js";
import { STATES } from "../lib/states.js";
import { icon } from "./icons.js";

/** A page's heading, which also names its tab and its place in the history. */
export function pageTitle(title) {
  document.title = `${title} · batchgate`;
  return h("h1", title);
}

export function pageHead({ title, badge, about, back, actions }) {
  return h(
    "header.page-head",
    h(
      ".page-title",
      back && h("a.back", { href: back.href }, icon("left"), back.label),
      h(".title-line", pageTitle(title), badge),
      about && h("p.about", about),
    ),
    h(".actions", actions),
  );
}

export const cardHead = (title, ...tools) => h("header.card-head", h("h2", title), h(".actions", tools));
export const card = (title, ...content) => h("section.card", cardHead(title), content);
export const pill = (tone, label) => h("span.pill", { "data-tone": tone }, label);
export const statePill = (state) => pill(STATES[state].tone, STATES[state].label);
export const chips = (texts) =>
  texts.length > 0 &&
  h(
    "span.chips",
    texts.map((text) => h("span.chip", text)),
  );
export const pairChips = (pairs = {}) => chips(Object.entries(pairs).map(([key, value]) => `${key}=${value}`));
export const loading = () => h(".loading", { role: "progressbar", "aria-label": "Loading" }, h("i"), h("i"), h("i"));

const emptyWith = (heading) => (symbol, title, text, action) =>
  h(".empty", h(".empty-icon", icon(symbol)), heading(title), h("p", text), action);
export const empty = emptyWith((title) => h("h2", title));
export const emptyPage = emptyWith(pageTitle);

/** Pairs of name and value. Those without a value are left out. */
export function facts(pairs) {
  const known = Object.entries(pairs).filter(([, value]) => value || value === 0);
  return h(
    "dl.facts",
    known.map(([name, value]) => h("div", { "data-key": name }, h("dt", name), h("dd", value))),
  );
}

export function figures(...items) {
  const figure = ([name, value, note]) => h(".card.figure", h("dt", name), h("dd", value, note && h("small", note)));
  return h("dl.figures", items.map(figure));
}

export function meter(share, label, tone = "busy") {
  const percent = Math.round(Math.min(Math.max(share, 0), 1) * 100);
  const attributes = { role: "meter", "aria-label": label, "aria-valuenow": percent, "data-tone": tone };
  return h(".meter", attributes, h("i", { "--share": `${percent}%` }));
}

/** Each column has a `title`, a `cell` function and optionally a `kind`: `main`, `number`, `minor` or `tools`. */
export function table(columns, items, keyOf) {
  const heading = ({ title, kind }) => h("th", { scope: "col", "data-kind": kind }, h("span", title));
  const row = (item) =>
    h(
      "tr",
      { "data-key": keyOf(item) },
      columns.map(({ title, cell, kind }) => h("td", { "data-kind": kind, "data-title": title }, cell(item))),
    );
  return h("table", h("thead", h("tr", columns.map(heading))), h("tbody", items.map(row)));
}

export const twoLines = (first, second) => [h(".line", first), second && h(".line.second", second)];

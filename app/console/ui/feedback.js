// Tells the user what happened, and asks before what cannot be undone.

import { h } from "../lib/dom.js";
import { icon } from "./icons.js";

const SYMBOLS = { good: "check", idle: "clock", busy: "play", paused: "pause" };

export function notice(tone, title, ...content) {
  const attributes = { "data-tone": tone, role: tone === "bad" ? "alert" : undefined };
  return h(".notice", attributes, icon(SYMBOLS[tone] ?? "alert"), h("div", title && h("strong", title), content));
}

export function findings(items) {
  const place = ({ line, path }) => [line && `line ${line}`, path].filter(Boolean).join(", ");
  return h(
    "ul.findings",
    items.map((item) => h("li", place(item) && h("code", place(item)), item.message)),
  );
}

export function errorNotice(error, title) {
  return notice("bad", title, error.problems?.length > 1 ? findings(error.problems) : h("p", error.message));
}

export function toast(text, tone = "good") {
  const element = notice(tone, null, h("p", text));
  element.onclick = () => element.remove();
  document.getElementById("toasts").append(element);
  setTimeout(() => element.remove(), tone === "good" ? 4000 : 12_000);
}

/** Shows a modal form. Gives what `act` returns, or undefined if the user backs out. Errors stay in the form. */
export function ask({ title, content, verb, danger, act = () => true }) {
  let result;
  const failure = h("div");
  const confirm = h(`button.button.${danger ? "destructive" : "primary"}`, verb);
  const cancel = h("button.button", { type: "button", onclick: () => dialog.close() }, "Cancel");
  async function onsubmit(event) {
    event.preventDefault();
    confirm.disabled = true;
    try {
      result = await act();
      dialog.close();
    } catch (error) {
      failure.replaceChildren(errorNotice(error));
      confirm.disabled = false;
    }
  }
  const form = h("form.stack", { onsubmit }, h("h2", title), content, failure, h(".actions", cancel, confirm));
  const dialog = h("dialog", { "aria-label": title }, form);
  document.getElementById("root").append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(result);
    };
  });
}

export const confirmed = (title, text, verb) => ask({ title, content: h("p", text), verb, danger: true });

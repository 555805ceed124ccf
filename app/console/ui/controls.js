// Buttons and fields.

import { h } from "../lib/dom.js";
import { toast } from "./feedback.js";
import { icon } from "./icons.js";

const working = new WeakSet();

/** While `act` runs, further clicks do nothing. If it fails, the user is told. */
export function button(label, symbol, act, { look = "plain", disabled, name } = {}) {
  async function onclick({ currentTarget: self }) {
    if (working.has(self)) return;
    working.add(self);
    self.setAttribute("aria-busy", "true");
    try {
      await act();
    } catch (error) {
      toast(error.message, "bad");
    } finally {
      working.delete(self);
      self.removeAttribute("aria-busy");
    }
  }
  const attributes = { type: "button", onclick, disabled, "data-key": label || name, "aria-label": name, title: name };
  return h(`button.button.${look}`, attributes, symbol && icon(symbol), label);
}

export const iconButton = (name, symbol, act) => button(null, symbol, act, { look: "quiet", name });
export const linkButton = (label, symbol, href, look = "plain") => h(`a.button.${look}`, { href }, icon(symbol), label);

export function fileButton(label, onFiles, { multiple } = {}) {
  const picker = h("input", { type: "file", hidden: true, multiple });
  picker.onchange = () => {
    onFiles([...picker.files]);
    picker.value = "";
  };
  return [button(label, "upload", () => picker.click()), picker];
}

export function acceptDrops(element, onFiles) {
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  element.ondragover = (event) => void (hasFiles(event) && event.preventDefault());
  element.ondrop = (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    // A folder looks like a file until it is read, and would then pass for a network fault.
    const folder = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry()).find((at) => at?.isDirectory);
    if (folder) toast(`${folder.name} is a folder. Drop files, or send it with batchgate upload.`, "bad");
    else onFiles([...event.dataTransfer.files]);
  };
}

let serial = 0;

export function field(label, control, hint) {
  control.id = `field-${++serial}`;
  control.setAttribute("aria-describedby", `${control.id}-hint`);
  return h(".field", h("label", { for: control.id }, label), control, h("small", { id: `${control.id}-hint` }, hint));
}

const VERBATIM = { autocomplete: "off", autocapitalize: "off", spellcheck: "false" };
export const input = (attributes) => h("input", { ...VERBATIM, ...attributes });
export const editor = (attributes) => h("textarea", { ...VERBATIM, wrap: "off", ...attributes });

/** Each option is a value, or a pair of value and label. */
export function select(options, chosen, attributes = {}) {
  const pairs = options.map((option) => (Array.isArray(option) ? option : [option, option]));
  return h(
    "select",
    attributes,
    pairs.map(([value, text]) => h("option", { value, selected: value === chosen }, text)),
  );
}

/** One of a few. Radio buttons give it the keyboard's usual behaviour. */
export function segments(label, options, chosen, onChoice) {
  const name = `choice-${++serial}`;
  const option = ([value, text]) =>
    h("label", h("input", { type: "radio", name, checked: value === chosen, onchange: () => onChoice(value) }), text);
  return h(".segments", { role: "radiogroup", "aria-label": label }, options.map(option));
}

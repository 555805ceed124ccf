import { h } from "../lib/dom.js";

export const codeBlock = (text) => h("pre.code", { tabindex: 0 }, text);

/** The script stands apart, since JSON would hide its lines. */
export function templateView({ script, ...rest }) {
  return [script && codeBlock(script), Object.keys(rest).length > 0 && codeBlock(JSON.stringify(rest, null, 2))];
}

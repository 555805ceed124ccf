// A job document that is typed, pasted or opened: a template, an array request or JSDL.

import { h, update } from "../../lib/dom.js";
import { acceptDrops, button, editor, field, fileButton } from "../../ui/controls.js";
import { toast } from "../../ui/feedback.js";

const MOST_SHOWN = 500_000;
const EXAMPLES = {
  Template: JSON.stringify(
    { jobName: "hello", remoteCommand: "echo", args: ["hello"], resourceLimits: { WALLCLOCK_TIME: 60 } },
    null,
    2,
  ),
  JSDL: `<JobDefinition xmlns="http://schemas.ggf.org/jsdl/2005/11/jsdl">
  <JobDescription>
    <Application>
      <POSIXApplication xmlns="http://schemas.ggf.org/jsdl/2005/11/jsdl-posix">
        <Executable>/bin/echo</Executable>
        <Argument>hello</Argument>
      </POSIXApplication>
    </Application>
  </JobDescription>
</JobDefinition>`,
};

/** Reading the document, and finding fault with it, is the gateway's part. */
function mediaTypeOf(text) {
  if (text.trimStart().startsWith("<")) return "application/xml";
  if (!/^\s*[{[]/.test(text))
    throw new Error("This is neither JSON nor XML. A script goes in the form, and YAML is for the command line.");
  return /"Job(Description|Definition)"\s*:\s*[{[]/i.test(text) ? "application/jsdl+json" : "application/json";
}

// Unlike Blob.text, FileReader heeds a byte order mark.
const textOf = (blob) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result);
    reader.onerror = () => reject(reader.error);
    reader.readAsText(blob);
  });

export function documentEditor(onChange) {
  const box = editor({ rows: 22, placeholder: "Paste a JSON template or JSDL here, or drop a file." });
  const note = h("span");
  /** An opened file goes to the gateway byte for byte, until it is edited. */
  let opened = null;

  function setText(text, file = null) {
    opened = file;
    box.value = text.slice(0, file ? MOST_SHOWN : undefined);
    box.readOnly = Boolean(file) && (text.length > MOST_SHOWN || text.includes("\ufffd"));
    update(note, file && `${file.name} is sent as it was saved${box.readOnly ? ", and cannot be edited here" : ""}.`);
    onChange();
  }
  async function open([file]) {
    try {
      const body = new Blob([await file.arrayBuffer()]);
      const text = await textOf(body);
      setText(text, { name: file.name, body, text });
    } catch (error) {
      toast(`${file.name} cannot be read. ${error.message}`, "bad");
    }
  }
  box.oninput = () => {
    opened = null;
    update(note);
  };

  function submission() {
    if (opened) return { body: opened.body, type: mediaTypeOf(opened.text) };
    // Typed text travels as UTF-8, whatever its declaration says.
    const body = box.value.replace(/^(\s*<\?xml[^>]*?)\s+encoding\s*=\s*("[^"]*"|'[^']*')/i, "$1");
    return body.trim() ? { body, type: mediaTypeOf(body) } : undefined;
  }

  const examples = Object.entries(EXAMPLES).map(([name, text]) =>
    button(`${name} example`, null, () => setText(text), { look: "quiet" }),
  );
  const element = h(
    ".card-body.stack",
    h(".actions", fileButton("Open a file", open), examples),
    field("Job document", box, note),
  );
  acceptDrops(element, open);
  return { element, submission, setText };
}

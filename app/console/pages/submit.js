import { ApiError, call, create, drmsPath, get, jobPath, sessionPath } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { arrayLink, go, jobLink } from "../lib/routes.js";
import { debounced } from "../lib/timing.js";
import { button, segments } from "../ui/controls.js";
import { errorNotice } from "../ui/feedback.js";
import { cardHead, empty, pageHead } from "../ui/layout.js";
import { sessionPicker } from "../ui/pickers.js";
import { composer } from "./submit/compose.js";
import { documentEditor } from "./submit/document.js";
import { preview } from "./submit/preview.js";

export function submitPage({ drms, query, signal }) {
  const previewSoon = debounced(showPreview, 400);
  const editors = { form: composer(drms, query, signal), document: documentEditor(oninput) };
  const outcome = h(".card-body.stack", { "aria-live": "polite" });
  const refusal = h(".refusal");
  const ignore = [];
  let mode = query.from ? "document" : "form";
  let session = query.session || "default";
  let lastPreview = new AbortController();

  const optionsOf = ({ body, type }) => ({
    body,
    headers: { "Content-Type": type },
    query: type === "application/json" ? {} : { ignore },
  });
  const dryRun = (submission, signal) =>
    call("POST", `${drmsPath(drms.name)}/translate`, { ...optionsOf(submission), signal });

  function waive(name) {
    ignore.push(name);
    showPreview();
  }

  async function showPreview() {
    lastPreview.abort();
    lastPreview = new AbortController();
    const current = AbortSignal.any([signal, lastPreview.signal]);
    try {
      const submission = editors[mode].submission();
      const none = empty(
        "code",
        "Nothing to check yet",
        "As you write, this shows what the scheduler would get. Nothing runs until you submit.",
      );
      fill(outcome, submission ? preview(await dryRun(submission, current), drms, waive) : none);
    } catch (error) {
      if (!current.aborted) fill(outcome, errorNotice(error));
    }
  }

  async function standsForArray(submission) {
    const { isArray, problems } = await dryRun(submission, signal);
    if (problems.length) throw new ApiError(422, { detail: problems[0].message, problems });
    return isArray;
  }

  async function submit() {
    try {
      const submission = editors[mode].submission();
      if (!submission)
        throw new Error(mode === "form" ? "Write a script first." : "Paste or open a job document first.");
      const isArray = submission.isArray ?? (await standsForArray(submission));
      const created = await create(
        `${sessionPath(drms.name, session)}/${isArray ? "arrays" : "jobs"}`,
        optionsOf(submission),
      );
      go(created.jobId ? jobLink(created) : arrayLink(created));
    } catch (error) {
      fill(refusal, errorNotice(error, error.isPassing ? "No answer yet. Submitting again is safe." : "Not submitted"));
    }
  }

  function showMode(chosen) {
    mode = chosen;
    fill(refusal);
    for (const [name, { element }] of Object.entries(editors)) element.hidden = name !== mode;
    showPreview();
  }
  function oninput() {
    ignore.length = 0; // A waiver holds for the document that it was given for.
    fill(refusal);
    previewSoon();
  }

  if (query.from) {
    get(`${jobPath(query.from)}/template`, {}, signal).then(
      (template) => editors.document.setText(JSON.stringify(template, null, 2)),
      (error) => fill(refusal, errorNotice(error)),
    );
  }
  for (const { element } of Object.values(editors)) element.oninput = oninput;
  showMode(mode);
  const picker = sessionPicker(drms, signal, { chosen: session, onChoice: (name) => (session = name) });
  const modes = segments(
    "Way of describing",
    [
      ["form", "Form"],
      ["document", "Template or JSDL"],
    ],
    mode,
    showMode,
  );
  return [
    pageHead({ title: "Submit a job", about: `It runs on ${drms.name}, under your own account.` }),
    h(
      ".columns.even",
      h(
        "section.card",
        cardHead("Job", !query.reservation && modes), // Only the form takes the reservation along.
        editors.form.element,
        editors.document.element,
        refusal,
        h(
          "footer.card-foot",
          h("span.about", "Session"),
          picker,
          button("Submit", "play", submit, { look: "primary" }),
        ),
      ),
      h("section.card", cardHead("Dry run"), outcome),
    ),
  ];
}

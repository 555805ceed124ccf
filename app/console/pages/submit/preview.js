// The dry run's answer.

import { h } from "../../lib/dom.js";
import { count, shellWord } from "../../lib/format.js";
import { findings, notice } from "../../ui/feedback.js";

const folded = (title, text, open) => h("details", { open }, h("summary", title), h("pre.code", { tabindex: 0 }, text));

/** `onWaive` gets the name of a problem that the user chooses to ignore. */
export function preview({ count: jobs, templates, warnings, problems, native }, drms, onWaive) {
  const waiver = (name) => h("button.button", { type: "button", onclick: () => onWaive(name) }, `Ignore ${name}`);
  const waivable = [...new Set(problems.map((problem) => problem.name).filter(Boolean))];
  const verdict = problems.length
    ? notice(
        "bad",
        `${count(problems.length, "problem")} to mend`,
        findings(problems),
        h(".actions", waivable.map(waiver)),
      )
    : notice("good", `Ready: ${count(jobs, "job")} for ${drms.name}`);
  return [
    verdict,
    warnings.length > 0 && notice("paused", count(warnings.length, "warning"), findings(warnings)),
    templates.length > 0 &&
      folded(jobs > 1 ? "The first job's template" : "Template", JSON.stringify(templates[0], null, 2), true),
    native && folded(`Command for ${drms.drmsName}`, native.command.map(shellWord).join(" "), true),
    native?.input && folded("Its input", native.input, false),
  ];
}

// The dry run's answer.

import { h } from "../../lib/dom.js";
import { count, shellWord } from "../../lib/format.js";
import { findings, notice } from "../../ui/feedback.js";
import { codeBlock, templateView } from "../../ui/template.js";

const commandText = (words) =>
  words.map((word, at) => (at && word.startsWith("-") ? "\\\n  " : "") + shellWord(word)).join(" ");
const folded = (title, content, open) => h("details", { open }, h("summary", title), content);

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
      folded(jobs > 1 ? "The first job's template" : "Template", templateView(templates[0]), true),
    native && folded(`Command for ${drms.drmsName}`, codeBlock(commandText(native.command)), true),
    native?.input && folded("Its input", codeBlock(native.input), false),
  ];
}

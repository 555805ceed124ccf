// The form that describes a job without any JSON.

import { drmsPath, get } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { readCount, readDuration, readMemory, readRange } from "../../lib/format.js";
import { editor, input, select } from "../../ui/controls.js";
import { Form } from "../../ui/form.js";
import { lateSelect } from "../../ui/pickers.js";

export function composer(drms, query, signal) {
  const form = new Form();
  const supports = (attribute) => drms.supportedAttributes.includes(attribute);
  const queues = get(`${drmsPath(drms.name)}/queues`, {}, signal).then(({ items }) => items.map((queue) => queue.name));
  const amount = (placeholder) => [input({ placeholder, inputmode: "numeric" }), { read: readCount }];
  const described = (name) => [name, [name, drms.jobCategoryDescriptions[name]].filter(Boolean).join(": ")];
  const script = editor({ rows: 9, placeholder: '#!/bin/sh\necho "Hello from $(hostname)"' });

  const element = h(
    ".card-body.stack",
    form.add("jobName", "Name", input({ placeholder: "Optional" })),
    form.add("script", "Script", script, { hint: "Shell text. Ask for resources below, not in #SBATCH lines." }),
    h("h3", "Resources"),
    h(
      ".fields",
      form.add("queueName", "Queue", lateSelect([["", "Default"]], "", queues)),
      form.add("wallclock", "Time limit", input({ placeholder: "90m or 1:30:00" }), { read: readDuration }),
      supports("minSlots") && form.add("minSlots", "Slots", ...amount("1")),
      supports("minPhysMemory") &&
        form.add("minPhysMemory", "Memory on each host", input({ placeholder: "4G" }), { read: readMemory }),
      supports("nodes") && form.add("nodes", "Hosts", ...amount("Any")),
      drms.jobCategories.length > 0 &&
        form.add("jobCategory", "Category", select([["", "None"], ...drms.jobCategories.map(described)])),
      query.reservation && form.add("reservationId", "Reservation", input({ value: query.reservation })),
    ),
    h("h3", "Run it many times"),
    h(
      ".fields",
      form.add("range", "Array indices", input({ placeholder: "1-100" }), {
        read: readRange,
        hint: ["A task has its own in ", h("code", "$BATCHGATE_INDEX"), "."],
      }),
      form.add("maxParallel", "Most at once", ...amount("No limit")),
    ),
  );

  /** Nothing until there is a script. */
  function submission() {
    const { wallclock, range, maxParallel, ...template } = form.values();
    if (!template.script) return undefined;
    if (maxParallel && !range) throw new Error("Most at once is for arrays. Give array indices, or leave it empty.");
    if (wallclock !== undefined) template.resourceLimits = { WALLCLOCK_TIME: wallclock };
    const body = JSON.stringify(range ? { jobTemplate: template, ...range, maxParallel } : template, null, 2);
    return { body, type: "application/json", isArray: Boolean(range) };
  }
  return { element, submission };
}

import { drmsPath, sessionPath } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { remember, submitLink } from "../lib/routes.js";
import { GROUPS } from "../lib/states.js";
import { debounced } from "../lib/timing.js";
import { input, linkButton, select } from "../ui/controls.js";
import { jobList, stateFilter } from "../ui/job-list.js";
import { empty, pageHead } from "../ui/layout.js";
import { sessionPicker } from "../ui/pickers.js";

const KINDS = [
  ["", "Jobs and tasks"],
  ["false", "Single jobs"],
  ["true", "Array tasks"],
];

export function jobsPage({ drms, me, query, signal }) {
  const filters = { session: "", state: "", name: "", label: "", inArray: "", ...query };
  filters.state = Object.keys(GROUPS).find((group) => group === filters.state.toLowerCase()) ?? "";
  const submit = (label) =>
    me.can("compute.create") && linkButton(label, "plus", submitLink(drms, filters.session), "primary");
  const newJob = submit("New job");

  function source() {
    const scope = filters.session ? sessionPath(drms.name, filters.session) : drmsPath(drms.name);
    const wanted = { jobState: GROUPS[filters.state], label: filters.label, inArray: filters.inArray };
    const byId = /^j[0-9a-f]{16}$/.test(filters.name);
    return [`${scope}/jobs`, { order: "newest", limit: 50, ...wanted, [byId ? "jobId" : "jobName"]: filters.name }];
  }

  function whenEmpty() {
    if (filters.state || filters.name || filters.label || filters.inArray) {
      return empty("search", "No job matches", "Names and labels must match in full. Try fewer filters.");
    }
    const text = "Jobs appear here as soon as you submit them, from this console, the command line or a portal.";
    return empty("jobs", "No jobs yet", text, submit("Submit your first job"));
  }

  const list = jobList(me, signal, { source, whenEmpty, concerns: (event) => (event.drms ?? drms.name) === drms.name });
  const set = (name) => (value) => {
    filters[name] = value;
    if (newJob) newJob.href = submitLink(drms, filters.session);
    remember(filters);
    list.restart();
  };
  function search(name, label) {
    const box = input({ type: "search", value: filters[name], placeholder: label, "aria-label": label });
    box.oninput = debounced(() => signal.aborted || set(name)(box.value.trim()), 250);
    return box;
  }

  return [
    pageHead({
      title: "Jobs",
      about: `${me.can("admin") ? "Everybody's" : "Your"} jobs on ${drms.name}, the newest first.`,
      actions: newJob,
    }),
    h(
      "section.card",
      h(
        ".toolbar",
        stateFilter(filters.state, set("state")),
        sessionPicker(drms, signal, { chosen: filters.session, first: ["", "All sessions"], onChoice: set("session") }),
        select(KINDS, filters.inArray, {
          "aria-label": "Kind",
          onchange: (event) => set("inArray")(event.target.value),
        }),
        search("name", "Name or id"),
        search("label", "Label: key=value"),
      ),
      list.element,
    ),
  ];
}

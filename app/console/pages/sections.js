// The console's sections, in the order of the menu. `page` shows a section, and `item` one thing in it.

import { arrayPage } from "./array.js";
import { arraysPage } from "./arrays.js";
import { jobPage } from "./job.js";
import { jobsPage } from "./jobs.js";
import { machinesPage } from "./machines.js";
import { reservationsPage } from "./reservations.js";
import { sessionPage, sessionsPage } from "./sessions.js";
import { submitPage } from "./submit.js";

export const SECTIONS = {
  jobs: { label: "Jobs", symbol: "jobs", page: jobsPage, item: jobPage },
  arrays: { label: "Arrays", symbol: "arrays", page: arraysPage, item: arrayPage },
  submit: { label: "Submit", symbol: "submit", page: submitPage, scope: "compute.create" },
  sessions: { label: "Sessions", symbol: "folder", page: sessionsPage, item: sessionPage },
  machines: { label: "Machines", symbol: "machines", page: machinesPage },
  reservations: { label: "Reservations", symbol: "calendar", page: reservationsPage },
};

// Addresses look like #/DRMS/SECTION/ID?QUERY, so that every view can be bookmarked.

import { queryString } from "./api.js";

export function link(drms, section, id, query) {
  return `#/${[drms, section, id].filter(Boolean).map(encodeURIComponent).join("/")}${queryString(query)}`;
}

export const jobLink = ({ drms, jobId }) => link(drms, "jobs", jobId);
export const arrayLink = ({ drms, jobArrayId }) => link(drms, "arrays", jobArrayId);
export const submitLink = (drms, session) => link(drms.name, "submit", null, { session });

function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

export function currentRoute() {
  const [, path, search] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/);
  const [drms, section, id] = path.split("/").map(decoded);
  return { drms, section: section || "jobs", id, query: Object.fromEntries(new URLSearchParams(search)) };
}

export function go(address) {
  location.hash = address;
}

/** Records a page's filters in the address without showing the page anew. */
export function remember(query) {
  history.replaceState(null, "", (location.hash.split("?")[0] || "#/") + queryString(query));
}

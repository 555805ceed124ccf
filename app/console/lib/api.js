// Calls the public API.

import { sleep } from "./timing.js";
import { dropToken, token } from "./token.js";

const ATTEMPTS = 3;

export class ApiError extends Error {
  /** Status 0 means that no answer came. */
  constructor(status, { detail, problems = [], code }) {
    super(detail);
    Object.assign(this, { status, problems, code });
  }

  get isPassing() {
    return [0, 429, 502, 503, 504].includes(this.status);
  }
}

const segment = encodeURIComponent;
export const drmsPath = (drms) => `/v1/drms/${segment(drms)}`;
export const sessionPath = (drms, name) => `${drmsPath(drms)}/sessions/${segment(name)}`;
export const jobPath = (id) => `/v1/jobs/${segment(id)}`;
export const arrayPath = (id) => `/v1/arrays/${segment(id)}`;

/** Leaves out what is unset, and repeats a name for each item of a list. */
export function queryString(query = {}) {
  const pairs = Object.entries(query).flatMap(([name, value]) => [value].flat().map((item) => [name, item]));
  const text = new URLSearchParams(pairs.filter(([, value]) => value || value === 0)).toString();
  return text && `?${text}`;
}

/** Relative to the page, so that the console also works below a proxy's prefix. */
export const urlOf = (path, query) => `.${path}${queryString(query)}`;

export async function errorOf(response) {
  const problem = await response.json().catch(() => null);
  const detail = `The gateway, or a proxy before it, answered with status ${response.status}.`;
  return new ApiError(response.status, problem?.detail ? problem : { detail });
}

export const unreachable = () =>
  new ApiError(0, { detail: "The gateway does not answer. Check your connection. Your jobs are not affected." });

export async function request(method, path, { query, json, body, headers, signal, bearer = token() } = {}) {
  const response = await fetch(urlOf(path, query), {
    method,
    signal,
    cache: "no-store",
    body: json ? JSON.stringify(json) : body,
    headers: {
      ...(bearer && { Authorization: `Bearer ${bearer}` }),
      ...(json && { "Content-Type": "application/json" }),
      ...headers,
    },
  }).catch((error) => Promise.reject(signal?.aborted ? error : unreachable()));
  if (response.ok) return response;
  const error = await errorOf(response);
  if (error.status === 401 && bearer && bearer === token()) dropToken(error.message);
  throw error;
}

export async function call(method, path, options) {
  const response = await request(method, path, options);
  return response.status === 204 ? null : response.json().catch(() => Promise.reject(unreachable()));
}

export const get = (path, query, signal) => call("GET", path, { query, signal });

export async function getAll(path, query, signal) {
  const items = [];
  let cursor;
  do {
    const page = await get(path, { ...query, limit: 1000, cursor }, signal);
    items.push(...page.items);
    cursor = page.next;
  } while (cursor);
  return items;
}

// crypto.randomUUID exists only on https and loopback.
const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
let unanswered = null;

/** Creates something once: until an answer comes, the same request keeps its key, also if the user repeats it. */
export async function create(path, options = {}) {
  const content = options.body ?? JSON.stringify(options.json);
  const target = urlOf(path, options.query);
  if (unanswered?.target !== target || unanswered.content !== content) unanswered = { target, content, key: newKey() };
  const headers = { ...options.headers, "Idempotency-Key": unanswered.key };
  for (let attempt = 1; ; attempt++) {
    try {
      const created = await call("POST", path, { ...options, headers });
      unanswered = null;
      return created;
    } catch (error) {
      if (!error.isPassing || attempt === ATTEMPTS) throw error;
      await sleep(attempt * 500);
    }
  }
}

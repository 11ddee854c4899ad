import { savedKey } from "./key.js";

// Relative to this file, so that the console also works under a proxy's path prefix.
const SERVICE = new URL("../..", import.meta.url);

/** Fires "refused" when the service no longer accepts the saved key. */
export const keyEvents = new EventTarget();

export class Problem extends Error {
  constructor({ code, detail, ...details }) {
    super(detail);
    this.code = code;
    this.details = details;
  }
}

export const wasAborted = (error) => error?.name === "AbortError";

/** A template tag that escapes what is put into a path. */
export const path = (parts, ...values) => String.raw(parts, ...values.map(encodeURIComponent));

async function problemOf(response) {
  const body = await response.json().catch(() => null);
  return new Problem(body?.code ? body : { code: "bad_reply", detail: `The service answered ${response.status}.` });
}

async function request(method, route, { query = {}, json, form, headers, signal, key, as = "json" } = {}) {
  const url = new URL(`.${route}`, SERVICE);
  for (const [name, value] of Object.entries(query)) if (value) url.searchParams.set(name, value);
  const sentKey = key ?? savedKey();
  const allHeaders = { "X-API-Key": sentKey ?? "", ...(json && { "Content-Type": "application/json" }), ...headers };
  const body = json ? JSON.stringify(json) : form;
  const response = await fetch(url, { method, body, headers: allHeaders, signal }).catch((error) => {
    const detail = "The service could not be reached. Check that it is running, then try again.";
    throw wasAborted(error) ? error : new Problem({ code: "unreachable", detail });
  });
  const reply = response.ok ? response.status !== 204 && (await response[as]()) : await problemOf(response);
  signal?.throwIfAborted();
  if (response.status === 401 && !key && sentKey === savedKey()) {
    keyEvents.dispatchEvent(new CustomEvent("refused", { detail: reply }));
  }
  if (!response.ok) throw reply;
  return reply;
}

export const api = {
  get: (route, options) => request("GET", route, options),
  post: (route, options) => request("POST", route, options),
  patch: (route, json) => request("PATCH", route, { json }),
  delete: (route) => request("DELETE", route),
};

export function uploadForm(files, fields) {
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) if (value) form.append(name, value);
  for (const file of files) form.append("files", file, file.name);
  return form;
}

/** Makes signals, each of which aborts the one before it, so that a stale reply is never shown. */
export function latest(parent) {
  let current;
  parent?.addEventListener("abort", () => current?.abort());
  return () => {
    current?.abort();
    current = new AbortController();
    if (parent?.aborted) current.abort();
    return current.signal;
  };
}

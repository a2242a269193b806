// Calls to the server. A refusal is thrown as an Error with its `status`, and the fields of its
// body, such as `problems`. The status is 0 if there was no reply, or the call was aborted.

import { stored } from "./storage.js";

// A server with --lan wants the referee's token with every call. It is in this address's own
// storage and never in a cookie, since a cookie goes to the servers on other ports as well.
export const token = () => stored(() => localStorage.getItem("buckler-token"));

const failure = (message, status, fields) =>
  Object.assign(new Error(message), { problems: [], ...fields, status });

// For refusals that come with no words of their own.
const UNEXPLAINED = {
  503: "The server is busy. Try again in a moment.",
  other: "The server could not do that. The window that runs buckler serve may say why.",
};

async function namedFile(reply) {
  const stated = reply.headers.get("Content-Disposition");
  const [, name] = /filename\*?=(?:UTF-8''|")?([^";]+)/i.exec(stated);
  const blob = await reply.blob();
  return new File([blob], decodeURIComponent(name), { type: blob.type });
}

/**
 * The reply's JSON, or null if it has none; with `file`, a File. A Blob is sent as its bytes, any
 * other body as JSON. The call is given up after `patience` milliseconds, or by its `signal`.
 */
export async function call(method, url, body, { patience, signal, file } = {}) {
  const json = body !== undefined && !(body instanceof Blob);
  const stopper = new AbortController();
  const stop = () => stopper.abort();
  const timer = patience && setTimeout(stop, patience);
  signal?.addEventListener("abort", stop);
  if (signal?.aborted) stop();
  const headers = token() ? { Authorization: `Bearer ${token()}` } : {};
  if (body !== undefined) headers["Content-Type"] = `application/${json ? "json" : "octet-stream"}`;
  const content = json ? JSON.stringify(body) : body;
  let reply, answer;
  try {
    reply = await fetch(url, { method, headers, body: content, signal: stopper.signal });
    if (reply.ok && file) return await namedFile(reply);
    const text = await reply.text();
    answer = text && reply.headers.get("Content-Type")?.includes("json") ? JSON.parse(text) : null;
  } catch {
    throw failure("The server does not answer. Is buckler serve still running?", 0);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", stop);
  }
  if (reply.ok) return answer;
  const message = answer?.error ?? UNEXPLAINED[reply.status] ?? UNEXPLAINED.other;
  throw failure(message, reply.status, answer);
}

export const get = (url, options) => call("GET", url, undefined, options);
export const post = (url, body, options) => call("POST", url, body, options);

export const encounterUrl = (id) => `/api/encounters/${encodeURIComponent(id)}`;

/** Start an encounter from a fight file's text, and go to its tracker. */
export async function startEncounter(fight) {
  const { id } = await post("/api/encounters", { fight });
  location.assign(`/encounters/${id}`);
}

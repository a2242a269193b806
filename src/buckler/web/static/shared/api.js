// Calls to the server. A refusal is thrown as an Error with its `status`, and the fields of its
// body, such as `problems`. The status is 0 if there was no reply, or the call was aborted.

import { signature } from "./token.js";

const failure = (message, status, fields) =>
  Object.assign(new Error(message), { problems: [], ...fields, status });

// For refusals that come with no words of their own.
const UNEXPLAINED = {
  503: "The server is busy. Try again in a moment.",
  other: "The server could not do that. The window that runs buckler serve may say why.",
};

/**
 * The reply's JSON, or null if it has none. A File is sent as its bytes, anything else as JSON.
 * The call is given up after `patience` milliseconds, or when `signal` is aborted.
 */
export async function call(method, url, body, { patience, signal, ...options } = {}) {
  const json = body !== undefined && !(body instanceof Blob);
  const stopper = new AbortController();
  const stop = () => stopper.abort();
  const timer = patience && setTimeout(stop, patience);
  signal?.addEventListener("abort", stop);
  if (signal?.aborted) stop();
  let reply, answer;
  try {
    reply = await fetch(url, {
      method,
      headers: {
        ...signature(),
        ...(body !== undefined && {
          "Content-Type": `application/${json ? "json" : "octet-stream"}`,
        }),
      },
      body: json ? JSON.stringify(body) : body,
      signal: stopper.signal,
      ...options,
    });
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

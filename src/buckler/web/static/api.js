// Calls to the server. A refusal is thrown as an Error with its `status` and `problems`.

const failure = (message, status, problems = []) =>
  Object.assign(new Error(message), { status, problems });

/** The reply's JSON, or null if it has none. A File is sent as its bytes, anything else as JSON. */
export async function call(method, url, body, options = {}) {
  const json = body !== undefined && !(body instanceof Blob);
  let reply, text;
  try {
    reply = await fetch(url, {
      method,
      headers:
        body === undefined
          ? {}
          : { "Content-Type": `application/${json ? "json" : "octet-stream"}` },
      body: json ? JSON.stringify(body) : body,
      ...options,
    });
    text = await reply.text();
  } catch {
    throw failure("The server does not answer. Is buckler serve still running?", 0);
  }
  const answer =
    text && reply.headers.get("Content-Type")?.includes("json") ? JSON.parse(text) : null;
  if (reply.ok) return answer;
  const message =
    answer?.error ?? `The server could not do that (${reply.status} ${reply.statusText}).`;
  throw failure(message, reply.status, answer?.problems);
}

export const get = (url, options) => call("GET", url, undefined, options);
export const post = (url, body, options) => call("POST", url, body, options);

/** Start an encounter from a fight file's text, and go to its tracker. */
export async function startEncounter(fight) {
  const { id } = await post("/api/encounters", { fight });
  location.assign(`/encounters/${id}`);
}

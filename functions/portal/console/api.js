// The service, on behalf of one user or, when `session.user` is null, of the project. The token lives in this variable and nowhere else.

const session = { token: "", user: "" };
// On AWS the page is served under the stage's name.
const ROOT = location.pathname.replace(/console\/*$/, "");

const under = (user, path) => `/users/${encodeURIComponent(user)}${path}`;
const isReachable = (user) => user !== null && !/^\.\.?$/.test(user);

/** A request for the open user that changes nothing. One that does goes through `write`. */
const api = (method, path, body) => request(method, under(session.user, path), body);

async function request(method, path, body, headers) {
  const response = await fetch(`${ROOT}v1${path}`, {
    method,
    headers: { Authorization: `Bearer ${session.token}`, "Content-Type": "application/json", ...headers },
    body: JSON.stringify(body),
    cache: "no-store",
  }).catch(() => {
    throw new Error("The service could not be reached. It is safe to try again.");
  });
  const reply = await response.json().catch(() => null); // a gateway answers in its own words, or in none
  if (response.ok && reply) return reply;
  throw Object.assign(new Error(causeOf(response.status, reply?.detail)), { status: response.status });
}

function causeOf(status, detail) {
  if (status === 401) return "That token was not accepted.";
  if (status === 504) return "The service took too long to answer (504). It is safe to try again.";
  if (status === 502 || !detail) return `The service gave no proper answer (${status}). It is safe to try again.`;
  return detail;
}

// `randomUUID` is missing from a page that came over plain HTTP.
const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
let unanswered;

/** Sends a change and waits for its end. Tried again after an unknown outcome, it has the same key, so it counts once. */
async function write(method, path, body, user = session.user) {
  const change = JSON.stringify([user, method, path, body]);
  if (unanswered?.change !== change) unanswered = { change, key: newKey() };
  const reply = await request(method, under(user, path), body, { "Idempotency-Key": unanswered.key })
    .then((first) => settled(first, user))
    .catch((error) => {
      // A memory that the judge failed on is a 503 too, and its key would only bring back that failure.
      if (error.status === 503 && path === "/memories") unanswered = null;
      throw error;
    });
  unanswered = null;
  if (reply.status === "failed") throw new Error(reply.error);
  return reply;
}

async function allMemories() {
  const memories = [];
  for (let cursor = ""; cursor !== null; ) {
    const page = await api("GET", `/memories?${new URLSearchParams({ limit: 1000, cursor })}`);
    memories.push(...page.memories);
    cursor = page.cursor;
  }
  return memories;
}

/** Waits out a reply that is an unfinished task. Any other reply is returned as it is. */
async function settled(reply, user) {
  while (reply.status === "queued" || reply.status === "running") {
    await pause(1000);
    reply = await request("GET", under(user, `/tasks/${reply.task_id}`));
  }
  return reply;
}

const hasExpired = (memory) => Boolean(memory.expires_at) && Date.parse(memory.expires_at) <= Date.now();
const activeOf = (memory) => memory.versions.find((version) => version.status === "active");
const currentOf = (memory) => activeOf(memory) ?? memory.versions.at(-1);

// The service, on behalf of one user. The token lives in this variable and nowhere else.

const session = { token: "", user: "" };
// On AWS the page is served under the stage's name.
const ROOT = location.pathname.replace(/console\/*$/, "");

async function api(method, path, body) {
  const response = await fetch(`${ROOT}v1/users/${encodeURIComponent(session.user)}${path}`, {
    method,
    headers: { Authorization: `Bearer ${session.token}`, "Content-Type": "application/json" },
    body: JSON.stringify(body),
    cache: "no-store",
  }).catch(() => {
    throw new Error("The service could not be reached.");
  });
  if (response.status === 401) throw new Error("That token was not accepted.");
  const reply = await response.json();
  if (!response.ok) throw Object.assign(new Error(reply.detail), { status: response.status });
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
async function settled(reply) {
  while (reply.status === "queued" || reply.status === "running") {
    await new Promise((resolve) => setTimeout(resolve, 1000));
    reply = await api("GET", `/tasks/${reply.task_id}`);
  }
  if (reply.status === "failed") throw new Error(reply.error);
  return reply;
}

const activeOf = (memory) => memory.versions.find((version) => version.status === "active");
const currentOf = (memory) => activeOf(memory) ?? memory.versions.at(-1);

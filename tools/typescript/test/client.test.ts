import assert from "node:assert/strict";
import { test } from "node:test";
import {
  BadInput,
  Conflict,
  NotAdmitted,
  NotFound,
  Steadfact,
  SteadfactError,
  StillRunning,
  TaskFailed,
  Unauthenticated,
  Unavailable,
} from "../src/index.ts";
import { all, connect, direct, KEY, recorded, url } from "./support.ts";

const keys = (requests: Request[]) => requests.map((request) => request.headers.get("Idempotency-Key"));

test("a fact is remembered, changed, held, settled and forgotten", async () => {
  const { client, user } = connect();
  const applies = async () => (await client.context(user, "Which city?")).items.map((hit) => hit.text);
  const task = await client.add(user, "My city is Leeds.", { wait: true });
  const id = task.decisions[0]?.memory_id ?? "";
  assert.deepEqual(await applies(), ["My city is Leeds."]);

  await client.editMemory(user, id, { text: "My city is York.", expected_version: 1 });
  await assert.rejects(client.editMemory(user, id, { text: "My city is Hull.", expected_version: 1 }), Conflict);
  await client.wait(user, (await client.add(user, "My city is Bath.")).task_id);
  await client.resolve(user, id, { version: 3, accept: true });
  assert.deepEqual(await applies(), ["My city is Bath."]);
  await client.feedback(user, "My city is now Ely.", { wait: true });
  assert.equal((await client.search(user, "city", { types: ["memory"] }))[0]?.text, "My city is now Ely.");

  assert.equal((await client.previewForget(user, "Forget my city.")).memories[0]?.id, id);
  assert.equal((await client.forget(user, { memory_ids: [id] })).memories, 1);
  await assert.rejects(client.getMemory(user, id), NotFound);
});

test("a team's memory is read beside the user's, and a profile needs no query", async () => {
  const { client, user } = connect();
  const team = `${user}-team`;
  await client.addMemory(team, "My city is Leeds.");
  assert.equal((await client.context(user, "Which city?", { also: [team] })).items[0]?.owner, team);
  assert.match((await client.profile(team, { max_chars: 1000 })).prompt, /Leeds/);
});

test("listings follow the cursor, and fetch a page only when it is reached", async () => {
  const { client, line, user } = connect();
  const texts = ["a", "b", "c", "d", "e"];
  const conversation_id = "a+b &c";
  await direct.add(
    user,
    texts.map((content) => ({ role: "user", content })),
    { conversation_id, infer: false },
  );

  const messages = await all(client.listMessages(user, { conversation_id, limit: 2 }));
  assert.deepEqual(
    messages.map((message) => message.content),
    texts,
  );
  await client.listMessages(user, { limit: 2 }).next();
  assert.equal(line.requests.length, 4);
});

test("an export goes into another user, and an erasure leaves nothing", async () => {
  const { client, user } = connect();
  await client.addMemory(user, "My city is Leeds.", { key: "city" });
  for await (const page of client.export(user)) await client.importPage(`${user}/copy`, page);
  await client.eraseUser(user);

  assert.deepEqual(await all(client.listMemories(user)), []);
  const [copy] = await all(client.listMemories(`${user}/copy`, { key: "city" }));
  assert.equal((await client.deleteMemory(`${user}/copy`, copy?.id ?? "")).memories, 1);
});

test("a plan's archive comes back through the route's name", async () => {
  const { client, user } = connect();
  const exchanges = ["a", "b"].map((id) => ({ id, call: `cat ${id}`, result: id.repeat(50) }));
  const plan = await client.plan(user, { task: "Read b.", exchanges, max_chars: 60 });
  const history = await client.call("restore_plan", { path: { user_id: user, plan_id: plan.plan_id ?? "" } });
  assert.equal(plan.archived.length, 1);
  assert.deepEqual(history.exchanges, exchanges);
});

test("look-alike ids are different users, and none can lead to another route", async () => {
  const { client, line } = connect();
  const users = ["a", "a/", "a/b", "a%2Fb", "a#b", "a?b", "a+b", "a b", "...", "%2E", "张三"];
  for (const user of users) await client.add(user, `I am ${user}`, { infer: false });
  for (const user of users) assert.deepEqual(await recorded(user), [`user: I am ${user}`]);

  line.requests.length = 0;
  for (const id of ["", ".", "..", "\ud800", undefined as unknown as string]) {
    await assert.rejects(client.endScope("a", id), BadInput);
    await assert.rejects(client.deleteMemory("a", id), BadInput);
    await assert.rejects(client.eraseUser(id), BadInput);
  }
  assert.deepEqual(line.requests, []);
});

test("a write whose reply is lost is sent again with its key, and happens once", async () => {
  const { client, line, user } = connect();
  line.faults = ["deaf", new Response("<html>Bad gateway</html>", { status: 502 })];
  await client.add(user, "Hello.");
  await client.add(user, "Hello.");

  assert.deepEqual(await recorded(user), ["user: Hello.", "user: Hello."]);
  const [first, ...others] = keys(line.requests);
  assert.deepEqual(
    others.map((key) => key === first),
    [true, true, false],
  );
});

test("a caller's own key makes two calls one write", async () => {
  const { client, user } = connect();
  for (const _ of [1, 2]) await client.add(user, "Hello.", { idempotencyKey: "form-1" });
  assert.deepEqual(await recorded(user), ["user: Hello."]);
});

test("a write that outlasts its request is waited for, and asked for again with the same key", async () => {
  const { client, line, user } = connect();
  const task = await direct.add(user, "Hello.");
  line.faults = [Response.json({ ...task, status: "queued" }, { status: 202 })];

  assert.equal((await client.addMemory(user, "My city is Leeds.")).versions[0]?.status, "active");
  assert.deepEqual([line.routes[1], keys(line.requests).at(-1)], ["tasks", keys(line.requests)[0]]);
});

test("each refusal has its type and its cause, and is not retried", async () => {
  const { client, line, user } = connect();
  await assert.rejects(client.add(user, " "), { name: "BadInput", status: 422, message: /content/ });
  // @ts-expect-error: the types refuse it too
  await assert.rejects(client.search(user, "city", { limt: 3 }), { name: "BadInput", message: /limt/ });
  await assert.rejects(
    client.addMemory(user, "Which city?"),
    (error) => error instanceof NotAdmitted && error.assessment.findings.durable?.status === "FAIL",
  );
  assert.equal(line.requests.length, 3);
  await assert.rejects(connect({ apiKey: "wrong" }).client.context(user, "city"), Unauthenticated);
});

test("an outage, a long Retry-After and a stranger's reply each end in a clear error", async () => {
  const { client, line, user } = connect({ retries: 1 });
  line.faults = [
    "down",
    "down",
    new Response("", { status: 429, headers: { "Retry-After": "3600" } }),
    new Response("Hi"),
  ];
  await assert.rejects(client.context(user, "city"), { name: "Unavailable", message: /no reply from 127/ });
  await assert.rejects(client.context(user, "city"), { name: "Unavailable", status: 429 });
  await assert.rejects(client.context(user, "city"), { name: "SteadfactError", message: /check the URL/ });
  assert.equal(line.requests.length, 4);
});

test("a timeout is an outage, and a signal ends the retries", async () => {
  const silent: typeof fetch = (_, init) =>
    new Promise((_, reject) => init?.signal?.addEventListener("abort", () => reject(init.signal?.reason)));
  await assert.rejects(connect({ fetch: silent, timeoutMs: 1, retries: 0 }).client.context("a", "city"), Unavailable);

  const { client, line } = connect();
  line.faults = [new Response("", { status: 503, headers: { "Retry-After": "60" } })];
  await assert.rejects(client.context("a", "city", { signal: AbortSignal.timeout(20) }), { name: "TimeoutError" });
  assert.equal(line.requests.length, 1);
});

test("a token is asked for at each attempt", async () => {
  const tokens = ["old", KEY];
  const { client, line, user } = connect({ apiKey: async () => tokens.shift() ?? "" });
  line.faults = ["down"];
  assert.deepEqual((await client.context(user, "city")).items, []);
});

test("bad settings are refused at once, and a key is never shown", () => {
  for (const bad of [undefined, "", "localhost:8000", `${url}?a=b`, "http://kim:pw@127.0.0.1"]) {
    assert.throws(() => new Steadfact({ url: bad, apiKey: KEY }), { name: "BadInput", message: /url/ });
  }
  for (const apiKey of [undefined, " ", "se\ncret"]) {
    assert.throws(
      () => new Steadfact({ url, apiKey }),
      (error) => error instanceof SteadfactError && /apiKey/.test(error.message) && !error.message.includes("cret"),
    );
  }
});

// It is last, since the server's one worker never comes back from it.
test("a wait ends with the task when that fails, or goes on too long", async () => {
  const { client, line, user } = connect();
  await client.add(user, "My shop is a van.", { wait: true });
  const task = await client.add(user, "My shop is now a stall.");
  await assert.rejects(client.wait(user, task.task_id, { timeoutMs: 200 }), StillRunning);

  line.faults = [Response.json({ ...task, status: "failed", error: "TIMEOUT" })];
  await assert.rejects(
    client.wait(user, task.task_id),
    (error) => error instanceof TaskFailed && error.task.error === "TIMEOUT",
  );
});

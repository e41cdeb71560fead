import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { describe, test } from "node:test";
import { promisify } from "node:util";
import {
  APICallError,
  generateText,
  isStepCount,
  type ModelMessage,
  simulateReadableStream,
  streamText,
  tool,
  wrapLanguageModel,
} from "ai";
import { MockLanguageModelV4 } from "ai/test";
import { z } from "zod";
import { flush, type MemoryOptions, steadfact } from "../src/ai/index.ts";
import { record } from "../src/ai/outbox.ts";
import type { Generated, Prompt, StreamPart } from "../src/ai/sdk.ts";
import { Steadfact, Unavailable } from "../src/index.ts";
import { all, connect, direct, KEY, recorded, url } from "./support.ts";

const TOOL = Symbol("a call for a tool");
const FILTERED = Symbol("a reply that a filter stopped");
type Step = string | typeof TOOL | typeof FILTERED | Error;

const tools = { read: tool({ inputSchema: z.object({}), execute: async () => "A file." }) };
const usage = {
  inputTokens: { total: 1, noCache: 1, cacheRead: 0, cacheWrite: 0 },
  outputTokens: { total: 1, text: 1, reasoning: 0 },
};

/** The real `ai` package around a model that plays a script. */
function assistant(streams: boolean, options: Partial<MemoryOptions> = {}, connection = connect({ retries: 0 })) {
  const { client, line, user } = connection;
  const sent: Prompt[] = [];
  const errors: string[] = [];
  let script: Step[] = [];

  function play({ prompt }: { prompt: Prompt }) {
    sent.push(prompt);
    const step = script.shift();
    if (step instanceof Error) throw step;
    const unified = step === TOOL ? "tool-calls" : step === FILTERED ? "content-filter" : "stop";
    const calls =
      step === TOOL
        ? [{ type: "tool-call", toolCallId: `c${sent.length}`, toolName: "read", input: "{}" } as const]
        : [];
    const finishReason: Generated["finishReason"] = { unified, raw: undefined };
    return { text: typeof step === "string" ? step : "One moment.", calls, finishReason };
  }

  const mock = new MockLanguageModelV4({
    async doGenerate(params) {
      const { text, calls, finishReason } = play(params);
      return { content: [{ type: "text", text }, ...calls], finishReason, usage, warnings: [] };
    },
    async doStream(params) {
      const { text, calls, finishReason } = play(params);
      const chunks: StreamPart[] = [
        { type: "text-start", id: "t" },
        ...[text.slice(0, 2), text.slice(2)].map((delta) => ({ type: "text-delta", id: "t", delta }) as const),
        { type: "text-end", id: "t" },
        ...calls,
        { type: "finish", finishReason, usage },
      ];
      return { stream: simulateReadableStream({ chunks }) };
    },
  });
  const onError: MemoryOptions["onError"] = (error, during) => errors.push(`${during}: ${error.name}`);
  const model = wrapLanguageModel({
    model: mock,
    middleware: steadfact({ client, userId: user, onError, ...options }),
  });

  /** The model may take as many steps as the script has. */
  async function ask(question: string | ModelMessage[], ...steps: Step[]): Promise<string> {
    script = steps;
    const call = { model, tools, prompt: question, stopWhen: isStepCount(steps.length) };
    if (!streams) return (await generateText(call)).text;
    const failures: unknown[] = [];
    const result = streamText({ ...call, onError: ({ error }) => void failures.push(error) });
    await result.consumeStream({ onError: (error) => void failures.push(error) });
    if (failures.length) throw failures[0];
    return result.text;
  }

  return { ask, model, sent, errors, client, line, user };
}

for (const streams of [false, true]) {
  describe(streams ? "streamText" : "generateText", () => {
    test("what is said in one conversation reaches the model in the next, and no other user's", async () => {
      const first = assistant(streams, { conversationId: "monday" });
      assert.equal(await first.ask("My city is Leeds.", "Noted."), "Noted.");
      assert.deepEqual(first.line.routes, ["context", "messages"]);
      await direct.add(first.user, "Thanks.", { wait: true });
      const [next, other] = [assistant(streams, { userId: first.user }), assistant(streams)];
      await next.ask("Which city?", "That one.");
      await other.ask("Which city?", "I do not know.");

      assert.match(
        JSON.stringify(next.sent[0]),
        /<steadfact-memory>.*My city is Leeds.*<\/steadfact-memory>.*Which city/,
      );
      assert.doesNotMatch(JSON.stringify(other.sent[0]), /steadfact-memory/);
    });

    test("a turn of many steps is recalled for once and recorded once, without its tools", async () => {
      const { ask, sent, line, user } = assistant(streams, { conversationId: "monday", agentId: "guide" });
      await direct.addMemory(user, "My city is Leeds.");
      await ask("Which city?", TOOL, TOOL, TOOL, "That one.");

      assert.deepEqual(line.routes, ["context", "messages", "messages"]);
      assert.deepEqual(await recorded(user), ["user: Which city?", "assistant: That one."]);
      assert.deepEqual(
        sent.map((prompt) => JSON.stringify(prompt).split("Leeds").length - 1),
        [1, 1, 1, 1],
      );
      const labels = (await all(direct.listMessages(user))).map((each) => `${each.conversation_id} ${each.agent_id}`);
      assert.deepEqual(labels, ["monday guide", "monday guide"]);
    });

    test("a history is not recorded again, though the same words said again are", async () => {
      const { ask, user } = assistant(streams);
      await ask("Yes.", "Good.");
      await ask("Yes.", "Good.");
      await ask(
        [
          { role: "user", content: "Yes." },
          { role: "assistant", content: "Good." },
          { role: "user", content: "Bye." },
        ],
        "Bye.",
      );
      assert.deepEqual(
        (await recorded(user)).map((line) => line.split(" ")[1]),
        ["Yes.", "Good.", "Yes.", "Good.", "Bye.", "Bye."],
      );
    });

    test("a turn that stops at a tool keeps its question, and is finished by another process", async () => {
      const { ask, user } = assistant(streams);
      await ask("My city is Leeds.", TOOL);
      assert.deepEqual(await recorded(user), ["user: My city is Leeds."]);

      const call = { toolCallId: "c1", toolName: "read" };
      const history: ModelMessage[] = [
        { role: "user", content: "My city is Leeds." },
        { role: "assistant", content: [{ type: "tool-call", ...call, input: {} }] },
        { role: "tool", content: [{ type: "tool-result", ...call, output: { type: "text", value: "A file." } }] },
      ];
      await assistant(streams, { userId: user }).ask(history, "Noted.");
      assert.deepEqual(await recorded(user), ["user: My city is Leeds.", "assistant: Noted."]);
    });

    test("a forgotten memory is gone when the same question is asked again", async () => {
      const { ask, sent, user } = assistant(streams);
      const memory = await direct.addMemory(user, "My city is Leeds.");
      await ask("Which city?", TOOL);
      await direct.deleteMemory(user, memory.id);
      await ask("Which city?", TOOL, "I do not know.");
      assert.deepEqual(
        sent.map((prompt) => JSON.stringify(prompt).includes("Leeds")),
        [true, false, false],
      );
    });

    test("the user's words survive a model that fails, and a retry does not repeat them", async () => {
      const { ask, user } = assistant(streams);
      await assert.rejects(ask("My city is Leeds.", new Error("overloaded")), /overloaded/);
      const responseHeaders = { "retry-after-ms": "1" };
      const busy = new APICallError({
        message: "busy",
        url: "",
        requestBodyValues: {},
        statusCode: 529,
        responseHeaders,
      });
      await ask("My cat is Tom.", busy, "Noted.");
      assert.deepEqual(await recorded(user), ["user: My city is Leeds.", "user: My cat is Tom.", "assistant: Noted."]);
    });

    test("a turn that a filter stopped is not recorded", async () => {
      const { ask, user } = assistant(streams);
      await ask("My city is Leeds.", FILTERED);
      assert.deepEqual(await recorded(user), []);
    });

    for (const fault of ["down", "deaf"] as const) {
      test(`while the line is ${fault} a turn goes on, is reported, and is recorded after anyone's next`, async () => {
        const connection = connect({ retries: 0 });
        const { ask, errors, line, user } = assistant(streams, {}, connection);
        line.faults = [fault, fault];
        assert.equal(await ask("My city is Leeds.", "Noted."), "Noted.");
        assert.deepEqual(errors, ["recall: Unavailable", "record: Unavailable"]);

        await assistant(streams, { userId: `${user}2` }, connection).ask("Hello.", "Hello.");
        assert.deepEqual(await recorded(user), ["user: My city is Leeds.", "assistant: Noted."]);
      });
    }

    test("strict lets an outage end the turn", async () => {
      const { ask, line, sent } = assistant(streams, { strict: true });
      line.faults = ["down"];
      await assert.rejects(ask("Hello.", "Hello."), Unavailable);
      assert.deepEqual(sent, []);
    });
  });
}

test("by default a failure is a warning without the user's words, and flush records what waits", async (t) => {
  const warn = t.mock.method(console, "warn", () => {});
  const { ask, client, line, user } = assistant(false, { onError: undefined });
  line.faults = ["down", "down", "down"];
  await ask("My city is Leeds.", "Noted.");
  assert.match(String(warn.mock.calls[1]?.arguments), /^steadfact: could not record: no reply from [^L]*$/);

  await assert.rejects(flush(client), Unavailable);
  await flush(client);
  assert.deepEqual(await recorded(user), ["user: My city is Leeds.", "assistant: Noted."]);
});

test("what waits is recorded when the outage ends, with no further turn", async (t) => {
  const { ask, line, user } = assistant(false);
  const timers = t.mock.method(globalThis, "setTimeout");
  line.faults = ["down", "down"];
  await ask("My city is Leeds.", "Noted.");

  await timers.mock.calls.findLast((call) => call.arguments[1] === 15_000)?.arguments[0]?.();
  assert.deepEqual(await recorded(user), ["user: My city is Leeds.", "assistant: Noted."]);
});

test("a process that just ends records what waits", async () => {
  const user = crypto.randomUUID();
  const program = `
    import { record } from "./src/ai/outbox.ts";
    import { Steadfact } from "./src/index.ts";
    const [url, apiKey, userId] = process.argv.slice(1);
    let calls = 0;
    const downOnce = (...request) => (calls++ ? fetch(...request) : Promise.reject(new TypeError("fetch failed")));
    const client = new Steadfact({ url, apiKey, fetch: downOnce, retries: 0 });
    const body = { conversation_id: "a", messages: [{ role: "user", content: "Hello." }] };
    await record(client, { userId, body }).catch((error) => console.log(error.name));`;
  const { stdout } = await promisify(execFile)(process.execPath, [
    "--input-type=module",
    "-e",
    program,
    url,
    KEY,
    user,
  ]);
  assert.deepEqual([stdout.trim(), await recorded(user)], ["Unavailable", ["user: Hello."]]);
});

for (const ending of ["", "process.exit();"]) {
  test(`a process that ends in an outage says what it loses ${ending}`, async () => {
    const program = `
      import { record } from "./src/ai/outbox.ts";
      import { Steadfact } from "./src/index.ts";
      const [url, apiKey] = process.argv.slice(1);
      const down = () => Promise.reject(new TypeError("fetch failed"));
      const said = { userId: "kim", body: { conversation_id: "a", messages: [{ role: "user", content: "Hello." }] } };
      await record(new Steadfact({ url, apiKey }), { ...said, userId: crypto.randomUUID() });
      await record(new Steadfact({ url, apiKey, fetch: down, retries: 0 }), said).catch(() => {});
      ${ending}`;
    const { stderr } = await promisify(execFile)(process.execPath, ["--input-type=module", "-e", program, url, KEY]);
    assert.match(stderr, /steadfact: 1 turns were never recorded/);
  });
}

test("one user's failure costs no other their turn in a flush", async () => {
  const user = crypto.randomUUID();
  let down = [user, "lee"];
  const client = new Steadfact({
    url,
    apiKey: KEY,
    retries: 0,
    fetch: (to, request) =>
      down.some((id) => `${to}`.includes(`/${id}/`)) ? Promise.reject(new TypeError("failed")) : fetch(to, request),
  });
  const body = { conversation_id: "a", messages: [{ role: "user" as const, content: "Hello." }] };
  for (const userId of ["lee", user]) await assert.rejects(record(client, { userId, body }, () => {}));

  down = ["lee"];
  await assert.rejects(flush(client));
  assert.deepEqual(await recorded(user), ["user: Hello."]);
  down = [];
  await flush(client);
});

test("a refused turn is reported, and holds up no other", async () => {
  const { ask, errors, line, user } = assistant(false);
  line.faults = ["down", Response.json({ detail: "too large" }, { status: 413 })];
  await ask("Hello.", "Hello.");
  await ask("Thanks.", "Bye.");
  assert.equal(errors.at(-1), "record: BadInput");
  assert.deepEqual(await recorded(user), ["user: Thanks.", "assistant: Bye."]);
});

test("a stream that its reader cancels keeps the question, and no half of an answer", async () => {
  const { client, user } = connect();
  const stream = new ReadableStream<StreamPart>({
    start: (to) => to.enqueue({ type: "text-delta", id: "t", delta: "No" }),
  });
  const mock = new MockLanguageModelV4({ doStream: { stream } });
  const model = wrapLanguageModel({ model: mock, middleware: steadfact({ client, userId: user }) });
  const result = await model.doStream({ prompt: [{ role: "user", content: [{ type: "text", text: "Hello." }] }] });

  const reader = result.stream.getReader();
  assert.equal((await reader.read()).value?.type, "text-delta");
  await reader.cancel();
  assert.deepEqual(await recorded(user), ["user: Hello."]);
});

test("a bare picture gets the standing preferences, and a long question is recorded in pieces", async () => {
  const { ask, errors, sent, user } = assistant(false);
  await direct.addMemory(user, "Always answer briefly.");
  await ask([{ role: "user", content: [{ type: "file", data: new Uint8Array(9), mediaType: "image/png" }] }], "A cat.");
  await ask("word ".repeat(30_000), "Long.");

  assert.match(JSON.stringify(sent[0]), /Always answer briefly/);
  assert.deepEqual(
    (await recorded(user)).map((line) => line.trim().split(/ +/).length - 1),
    [2, 20_000, 10_000, 1],
  );
  assert.deepEqual(errors, []);
});

test("a missing user is refused at once", () => {
  assert.throws(() => steadfact({ client: direct, userId: "" }), /userId/);
});

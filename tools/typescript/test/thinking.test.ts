// Anthropic's real provider, before a stand-in for the API that enforces its rule on preserved thinking.

import assert from "node:assert/strict";
import { test } from "node:test";
import { isDeepStrictEqual } from "node:util";
import { createAnthropic } from "@ai-sdk/anthropic";
import {
  convertToModelMessages,
  generateText,
  isStepCount,
  type ModelMessage,
  readUIMessageStream,
  streamText,
  tool,
  type UIMessage,
  wrapLanguageModel,
} from "ai";
import { z } from "zod";
import { steadfact } from "../src/ai/index.ts";
import { all, connect, direct } from "./support.ts";

type Block = { type: string; signature?: string };
type Sent = { role: string; content: Block[] }[];

const settings = {
  tools: { read: tool({ inputSchema: z.object({}), execute: async () => "A file." }) },
  stopWhen: isStepCount(2),
  maxOutputTokens: 100,
};

/** It thinks, calls a tool, thinks again and answers. Thinking is valid after the content and the thinking that it followed. */
class Claude {
  readonly sent: Sent[] = [];
  /** For each request, the numbers of the replies whose thinking it held. */
  readonly replayed: number[][] = [];
  readonly #written: { before: Block[]; follows: number | undefined }[] = [];
  readonly model = createAnthropic({ apiKey: "none", fetch: async (_, init) => this.#answer(String(init?.body)) })(
    "claude-sonnet-5-5",
  );

  #answer(body: string): Response {
    const { messages, stream }: { messages: Sent; stream?: boolean } = JSON.parse(body);
    const before: Block[] = [];
    const thoughts: number[] = [];
    for (const block of messages.flatMap((message) => message.content)) {
      const written = this.#written[Number(block.signature) - 1];
      if (
        written &&
        !(isDeepStrictEqual(written.before, before) && [undefined, written.follows].includes(thoughts.at(-1)))
      ) {
        const error = { type: "invalid_request_error", message: "The block is bound to a different conversation." };
        return Response.json({ type: "error", error }, { status: 400 });
      }
      if (written) thoughts.push(Number(block.signature));
      else before.push(block);
    }
    this.sent.push(messages);
    this.replayed.push(thoughts);
    const signature = String(this.#written.push({ before, follows: thoughts.at(-1) }));

    const answers = before.at(-1)?.type === "tool_result";
    const reply = answers
      ? { type: "text", text: "Done." }
      : { type: "tool_use", id: `c${signature}`, name: "read", input: {} };
    const message = { type: "message", id: "m", usage: { input_tokens: 1, output_tokens: 1 } };
    const stop_reason = answers ? "end_turn" : "tool_use";
    if (!stream)
      return Response.json({
        ...message,
        stop_reason,
        content: [{ type: "thinking", thinking: "Hm.", signature }, reply],
      });
    const events = [
      { type: "message_start", message },
      { type: "content_block_start", index: 0, content_block: { type: "thinking", thinking: "" } },
      { type: "content_block_delta", index: 0, delta: { type: "thinking_delta", thinking: "Hm." } },
      { type: "content_block_delta", index: 0, delta: { type: "signature_delta", signature } },
      { type: "content_block_stop", index: 0 },
      { type: "content_block_start", index: 1, content_block: answers ? { ...reply, text: "" } : reply },
      ...(answers ? [{ type: "content_block_delta", index: 1, delta: { type: "text_delta", text: "Done." } }] : []),
      { type: "content_block_stop", index: 1 },
      { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: 1 } },
      { type: "message_stop" },
    ];
    return new Response(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(""));
  }
}

/** Each turn has a new middleware, as in a web server, and its history has been saved as JSON. */
function chat(through: "a backend" | "a browser") {
  const { client, user } = connect();
  const claude = new Claude();
  const history: ModelMessage[] = [];
  const shown: UIMessage[] = [];
  const saved = <Value>(value: Value): Value => JSON.parse(JSON.stringify(value));

  async function ask(text: string): Promise<void> {
    const middleware = steadfact({ client, userId: user, strict: true });
    const model = wrapLanguageModel({ model: claude.model, middleware });
    if (through === "a backend") {
      history.push({ role: "user", content: text });
      history.push(...saved((await generateText({ ...settings, model, messages: history })).responseMessages));
    } else {
      shown.push({ id: "", role: "user", parts: [{ type: "text", text }] });
      const stream = streamText({
        ...settings,
        model,
        messages: await convertToModelMessages(shown),
      }).toUIMessageStream();
      shown.push(...saved((await all(readUIMessageStream({ stream, terminateOnError: true }))).slice(-1)));
    }
  }

  return { ask, claude, user, history, shown };
}

test("the stand-in refuses a history that was edited", async () => {
  const { model } = new Claude();
  const { responseMessages } = await generateText({ ...settings, model, prompt: "Hello." });
  const messages: ModelMessage[] = [
    { role: "user", content: "Hi." },
    ...responseMessages,
    { role: "user", content: "Bye." },
  ];
  await assert.rejects(generateText({ ...settings, model, messages }), /bound to a different conversation/);
});

for (const through of ["a backend", "a browser"] as const) {
  test(`through ${through}, turns with differing memories are accepted, and only the last is sent anew`, async () => {
    const { ask, claude, user, history, shown } = chat(through);
    for (const city of ["York", "Bath", "Hull"]) {
      await direct.addMemory(user, `My city is ${city}.`, { key: "city" });
      await ask("Which city?");
    }

    assert.deepEqual(claude.replayed, [[], [1], [], [3], [], [5]]);
    assert.deepEqual(claude.sent.at(-1)?.slice(0, 4), claude.sent[2]?.slice(0, 4));
    assert.doesNotMatch(JSON.stringify([claude.sent.at(-1), history, shown]), /York|Bath/);
  });

  test(`through ${through}, while the memories stay the same each request only adds to the last`, async () => {
    const { ask, claude, user } = chat(through);
    await direct.addMemory(user, "Always answer briefly.");
    for (const question of ["Open it.", "Next please.", "Continue."]) {
      await ask(question);
      await direct.add(user, "Hm.", { wait: true, conversation_id: "other" }); // so that nothing is pending
    }

    for (const sent of claude.sent) assert.deepEqual(claude.sent.at(-1)?.slice(0, sent.length), sent);
    assert.deepEqual(claude.replayed.at(-1), [1, 2, 3, 4, 5]);
    assert.equal(JSON.stringify(claude.sent.at(-1)).split("briefly").length, 2);
  });
}

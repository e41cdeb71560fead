import type { LanguageModelMiddleware } from "ai";
import type { Generated, StreamPart } from "./sdk.ts";
import { requestFor, type Stamp, stamped } from "./thinking.ts";
import { type MemoryOptions, type Outcome, Turns } from "./turn.ts";

/**
 * Gives a model one user's long-term memory. It recalls before a turn and records after it.
 *
 *     wrapLanguageModel({ model, middleware: steadfact({ client, userId, conversationId }) })
 */
export function steadfact(options: MemoryOptions): LanguageModelMiddleware {
  const turns = new Turns(options);
  return {
    specificationVersion: "v4",

    async wrapGenerate({ model, params }) {
      const turn = await turns.begin(params.prompt, params.abortSignal);
      const { prompt, stamp } = await requestFor(params.prompt, turn.recalled);
      let outcome: Outcome = "failed";
      try {
        const result = await model.doGenerate({ ...params, prompt });
        outcome = outcomeOf(result.content, result.finishReason);
        return { ...result, content: result.content.map((part) => stamped(part, stamp)) };
      } finally {
        await turns.end(turn, outcome);
      }
    },

    async wrapStream({ model, params }) {
      const turn = await turns.begin(params.prompt, params.abortSignal);
      const { prompt, stamp } = await requestFor(params.prompt, turn.recalled);
      try {
        const result = await model.doStream({ ...params, prompt });
        return { ...result, stream: watched(result.stream, stamp, (outcome) => turns.end(turn, outcome)) };
      } catch (error) {
        await turns.end(turn, "failed");
        throw error;
      }
    },
  };
}

/**
 * Passes each part on at once, except that `finish` waits for `end`: a serverless function may be frozen after it.
 * It reads ahead of its own reader, so that a turn is recorded even if nobody is listening any more.
 */
function watched(source: ReadableStream<StreamPart>, stamp: Stamp, end: (outcome: Outcome) => Promise<void>) {
  const reader = source.getReader();
  let isCancelled = false;

  async function relay(pass: (part: StreamPart) => void): Promise<void> {
    const parts: StreamPart[] = [];
    let finish: Extract<StreamPart, { type: "finish" }> | undefined;
    try {
      for (let next = await reader.read(); !next.done; next = await reader.read()) {
        if (next.value.type === "finish") finish = next.value;
        else pass(stamped(next.value, stamp));
        parts.push(next.value);
      }
    } finally {
      await end(finish ? outcomeOf(parts, finish.finishReason) : "failed");
    }
    if (finish) pass(finish);
  }

  let relaying: Promise<unknown>;
  return new ReadableStream<StreamPart>({
    start(controller) {
      relaying = relay((part) => isCancelled || controller.enqueue(part)).then(
        () => isCancelled || controller.close(),
        (error) => controller.error(error),
      );
    },
    async cancel(reason) {
      isCancelled = true;
      await reader.cancel(reason);
      await relaying;
    },
  });
}

function outcomeOf(parts: (StreamPart | Generated["content"][number])[], reason: Generated["finishReason"]): Outcome {
  if (reason.unified === "content-filter") return "filtered";
  if (reason.unified === "error" || parts.some((part) => part.type === "error")) return "failed";
  const callsTools = parts.some((part) => part.type === "tool-call" && !part.providerExecuted);
  if (callsTools || reason.unified === "tool-calls") return "tools";
  const texts = parts.map((part) => (part.type === "text" ? part.text : part.type === "text-delta" ? part.delta : ""));
  return { answer: texts.join("") };
}

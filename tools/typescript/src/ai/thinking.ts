// Claude binds each thinking block to all that stood before it when it was written, and refuses a request in which any
// of that has changed. So each piece of reasoning is stamped with a digest of its request. The stamp comes back with
// the history, even by way of a browser, and the reasoning is sent again only where it still fits.

import { hex } from "../transport.ts";
import type { Generated, Prompt, PromptMessage, StreamPart } from "./sdk.ts";

export type Stamp = {
  /** A digest of the messages that were sent. */
  request: string;
  /** A digest of what was recalled, and the position of the message that carried it. */
  block: string;
  at: number;
};

export interface Request {
  prompt: Prompt;
  stamp: Stamp;
}

type ReplyPart = Extract<PromptMessage, { role: "assistant" }>["content"][number];

/** Stands for a reply that held nothing else, since a message may not be empty. */
const OMITTED = "[Thinking omitted.]";

/**
 * The prompt with the recalled block, and without the thinking that no longer fits.
 *
 * A block that has not changed stays where it was, so that the request only adds to the last. Any other goes in the
 * latest question, not in the system prompt, so that the provider's cache of earlier turns holds.
 */
export async function requestFor(given: Prompt, recalled: string): Promise<Request> {
  const block = await digest(recalled);
  const last = given.flatMap(thinkingOf).map(stampOf).at(-1);
  const stays = last?.block === block && given[last.at]?.role === "user";
  const at = stays ? last.at : given.findLastIndex((message) => message.role === "user");

  const prompt: Prompt = [];
  let request = "";
  for (const [position, message] of given.entries()) {
    const fits = thinkingOf(message).every((part) => stampOf(part)?.request === request);
    const sent = position === at ? informed(message, recalled) : fits ? message : withoutThinking(message);
    prompt.push(sent);
    request = await digest(request + JSON.stringify(sent, essentials));
  }
  return { prompt, stamp: { request, block, at } };
}

/** In a stream, the metadata of a later part replaces that of an earlier one, so each that has any is stamped. */
export function stamped<Part extends StreamPart | Generated["content"][number]>(part: Part, stamp: Stamp): Part {
  const isReasoning = part.type.startsWith("reasoning") && "providerMetadata" in part && part.providerMetadata;
  return isReasoning ? { ...part, providerMetadata: { ...part.providerMetadata, steadfact: stamp } } : part;
}

function informed(message: PromptMessage, recalled: string): PromptMessage {
  if (message.role !== "user" || !recalled) return message;
  return { ...message, content: [{ type: "text", text: recalled }, ...message.content] };
}

function withoutThinking(message: PromptMessage): PromptMessage {
  if (message.role !== "assistant") return message;
  const rest = message.content.filter((part) => !isThinking(part));
  return { ...message, content: rest.length ? rest : [{ type: "text", text: OMITTED }] };
}

function thinkingOf(message: PromptMessage): ReplyPart[] {
  return message.role === "assistant" ? message.content.filter(isThinking) : [];
}

/** As Anthropic and Bedrock sign it. Other providers' reasoning is not bound, and is left alone. */
function isThinking(part: ReplyPart): boolean {
  const signed = (options: object) => ["signature", "redactedData", "redactedContent"].some((name) => name in options);
  return part.type === "reasoning" && Object.values(part.providerOptions ?? {}).some(signed);
}

function stampOf(part: ReplyPart): Stamp | undefined {
  return part.providerOptions?.steadfact as Stamp | undefined;
}

/** Options hold cache marks, which may move. A file's bytes are not ours to change, and are slow to write out. */
function essentials(this: Record<string, unknown>, name: string, value: unknown): unknown {
  const original = this[name]; // a Buffer has become a list by the time that it is the value
  if (original instanceof Uint8Array) return original.length;
  return name === "providerOptions" ? undefined : value;
}

export async function digest(text: string): Promise<string> {
  return hex(new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text)), 0, 8));
}

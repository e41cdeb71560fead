// A middleware sees one model call at a time. This finds the turn that each call belongs to.

import type { Steadfact } from "../client.ts";
import { BadInput, SteadfactError } from "../errors.ts";
import { randomId } from "../transport.ts";
import type { Body, NewMessage } from "../types.ts";
import { record } from "./outbox.ts";
import type { Prompt, PromptMessage } from "./sdk.ts";
import { digest } from "./thinking.ts";

export interface MemoryOptions {
  client: Steadfact;
  userId: string;
  /** "default" unless given. */
  conversationId?: string | undefined;
  /** Labels what is recorded, and adds that agent's private memories to what is recalled. */
  agentId?: string | undefined;
  /** Your name for one piece of work, to which one-off instructions are bound. */
  scopeId?: string | undefined;
  /** More fields for `/context`, such as `max_chars`. */
  recall?: Omit<Body<"get_context">, "query" | "conversation_id" | "agent_id" | "scope_id">;
  /** Lets a failure of the service end the turn. Otherwise it goes to `onError`, and the turn goes on. */
  strict?: boolean;
  /** By default, a warning on the console. */
  onError?: (error: SteadfactError, during: "recall" | "record") => void;
}

export interface Turn {
  key: string;
  recalled: string;
  /** The user's messages that have not been handed to the service yet. */
  unrecorded: NewMessage[];
}

/** How a model call ended: with the turn's answer, with calls for tools, in a failure, or stopped by a filter. */
export type Outcome = { answer: string } | "tools" | "failed" | "filtered";

const MAX_MESSAGE_CHARS = 100_000;
/** After this long between two steps, as for an approval, what was recalled may have been changed or forgotten. */
const STALE_MS = 300_000;

export class Turns {
  readonly #options: MemoryOptions;
  /** Those whose next step, or a retry, may yet come. */
  readonly #open = new Map<string, { recalled: string; failed: boolean; since: number }>();

  constructor(options: MemoryOptions) {
    if (typeof options.userId !== "string" || !options.userId)
      throw new BadInput("userId must be text that is not empty");
    this.#options = options;
  }

  async begin(prompt: Prompt, signal: AbortSignal | undefined): Promise<Turn> {
    const end = prompt.findLastIndex((message) => message.role === "user") + 1;
    const start = prompt.slice(0, end).findLastIndex((message) => ["assistant", "tool"].includes(message.role)) + 1;
    const asked = prompt.slice(start, end).flatMap(words);
    const goesOn = prompt.slice(end).some(usesTools);
    const key = await digest(JSON.stringify(prompt.slice(0, end).map(words)));

    for (const [other, { since }] of this.#open) if (Date.now() - since > STALE_MS) this.#open.delete(other);
    const open = this.#open.get(key);
    const recalled = goesOn && open ? open.recalled : await this.#recall(asked.join("\n"), signal);
    const unrecorded = goesOn || open?.failed ? [] : asked.flatMap((text) => messages("user", text));
    return { key, recalled, unrecorded };
  }

  /** Nothing says whether another step will follow a call for tools, so the user's words do not wait for one. */
  async end({ key, recalled, unrecorded }: Turn, outcome: Outcome): Promise<void> {
    if (outcome === "tools" || outcome === "failed") {
      this.#open.set(key, { recalled, failed: outcome === "failed", since: Date.now() });
    } else {
      this.#open.delete(key);
    }
    const said = typeof outcome === "object" ? [...unrecorded, ...messages("assistant", outcome.answer)] : unrecorded;
    if (outcome === "filtered" || !said.length) return;
    const { client, userId } = this.#options;
    try {
      const body = { ...this.#where(), messages: said };
      await record(client, { userId, body }, (error) => this.#report(error, "record"));
    } catch (error) {
      this.#fail(error, "record");
    }
  }

  async #recall(question: string, signal: AbortSignal | undefined): Promise<string> {
    const { client, userId, recall } = this.#options;
    // Standing preferences apply to a bare picture too.
    const query = question.trim().slice(0, MAX_MESSAGE_CHARS).toWellFormed() || "?";
    try {
      return (await client.context(userId, query, { ...recall, ...this.#where(), signal })).prompt;
    } catch (error) {
      this.#fail(error, "recall");
      return "";
    }
  }

  #where() {
    const { conversationId = "default", agentId = null, scopeId = null } = this.#options;
    return { conversation_id: conversationId, agent_id: agentId, scope_id: scopeId };
  }

  #fail(error: unknown, during: "recall" | "record"): void {
    if (this.#options.strict || !(error instanceof SteadfactError)) throw error;
    this.#report(error, during);
  }

  #report(error: SteadfactError, during: "recall" | "record"): void {
    if (this.#options.onError) this.#options.onError(error, during);
    else console.warn(`steadfact: could not ${during}: ${error.message}`);
  }
}

/** What the user said in this message, if anything. */
function words(message: PromptMessage): string[] {
  if (message.role !== "user") return [];
  return [message.content.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n")];
}

function usesTools(message: PromptMessage): boolean {
  return message.role === "assistant" && message.content.some((part) => part.type === "tool-call");
}

/** Each has an id and a time, so that it can be sent again, and late. */
function messages(role: "user" | "assistant", text: string): NewMessage[] {
  const chat_time = new Date().toISOString();
  const given = [...pieces(text)].filter((piece) => piece.trim());
  return given.map((piece) => ({ id: randomId(), role, content: piece.toWellFormed(), chat_time }));
}

/** Text that is too long for one message is cut at a paragraph, or else a line, or else a word. */
function* pieces(text: string): Generator<string> {
  while (text.length > MAX_MESSAGE_CHARS) {
    const gaps = ["\n\n", "\n", " "].map((gap) => text.lastIndexOf(gap, MAX_MESSAGE_CHARS));
    const end = gaps.find((at) => at > MAX_MESSAGE_CHARS / 2) ?? MAX_MESSAGE_CHARS;
    yield text.slice(0, end);
    text = text.slice(end);
  }
  yield text;
}

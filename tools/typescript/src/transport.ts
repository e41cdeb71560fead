// Requests and retries, with nothing but what Node, edge runtimes and browsers all have.

import { BadInput, refusal, SteadfactError, Unavailable } from "./errors.ts";
import { routes } from "./schema.ts";
import type { Call, Operation, Reply } from "./types.ts";

export interface Settings {
  /** Where the service is, with its stage if it has one. */
  url: string | undefined;
  /** A project key, or an end user's JWT. A function is asked before each attempt, so that it can renew a token. */
  apiKey: string | undefined | (() => string | Promise<string>);
  /** For each attempt; 35,000 by default. The service answers within 29 seconds, even when it is asked to wait. */
  timeoutMs?: number;
  /** How often a request is sent again after no reply, 429, 502, 503 or 504; 3 by default. */
  retries?: number;
  fetch?: typeof fetch;
}

interface Answer {
  status: number;
  retryAfterMs: number;
  body: object | undefined;
}

const WORTH_RETRYING = [429, 502, 503, 504];
const LONGEST_RETRY_AFTER_MS = 60_000;
const FIRST_BACKOFF_MS = 250;
const LONGEST_BACKOFF_MS = 8_000;

export class Transport {
  readonly #url: URL;
  readonly #settings: Settings;

  constructor(settings: Settings) {
    this.#url = checkedUrl(settings.url);
    this.#settings = settings;
    if (typeof settings.apiKey !== "function") checkedKey(settings.apiKey);
  }

  async send<Name extends Operation>(name: Name, call: Call<Name>): Promise<{ status: number; body: Reply<Name> }> {
    const { method, path, writes } = routes[name];
    const url = this.#url.href.replace(/\/+$/, "") + filled(path, call.path) + queryString(call.query);
    const headers = {
      "Content-Type": "application/json",
      ...(writes && { "Idempotency-Key": call.idempotencyKey ?? randomId() }),
    };
    const request = { method, headers, body: call.body === undefined ? null : encoded(call.body) };

    let outcome = await this.#attempt(url, request, call.signal);
    for (let attempt = 0; attempt < (this.#settings.retries ?? 3); attempt++) {
      const pause = pauseBeforeRetry(outcome, attempt);
      if (pause === undefined) break;
      await sleep(pause, call.signal);
      outcome = await this.#attempt(url, request, call.signal);
    }

    if (outcome instanceof Unavailable) throw outcome;
    const { status, body } = outcome;
    if (status < 200 || status >= 300) throw refusal(status, body, this.#url.host);
    if (!body) throw new SteadfactError("the reply is not one that this client can read: check the URL", { status });
    return { status, body: body as Reply<Name> };
  }

  async #attempt(url: string, request: RequestInit, signal: AbortSignal | undefined): Promise<Answer | Unavailable> {
    const { apiKey, timeoutMs = 35_000, fetch = globalThis.fetch } = this.#settings;
    const key = checkedKey(typeof apiKey === "function" ? await apiKey() : apiKey);
    const limit = limited(timeoutMs, signal);
    try {
      const response = await fetch(url, {
        ...request,
        headers: { ...request.headers, Authorization: `Bearer ${key}` },
        redirect: "manual", // a redirect would turn a POST into a GET, or take the user's words elsewhere
        signal: limit.signal,
      });
      const retryAfterMs = 1000 * (Number(response.headers.get("Retry-After")) || 0);
      return { status: response.status, retryAfterMs, body: decoded(await response.text()) };
    } catch (cause) {
      signal?.throwIfAborted();
      return new Unavailable(`no reply from ${this.#url.host}: ${cause}`, { cause });
    } finally {
      limit.release();
    }
  }
}

/** A signal that fires with the caller's, or when the time is up. Vercel's edge runtime has no `AbortSignal.any`. */
function limited(ms: number, signal: AbortSignal | undefined): { signal: AbortSignal; release: () => void } {
  signal?.throwIfAborted();
  const controller = new AbortController();
  const abort = () => controller.abort(signal?.reason);
  const timer = setTimeout(() => controller.abort(new Error(`it took more than ${ms} ms`)), ms);
  signal?.addEventListener("abort", abort);
  const release = () => {
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
  };
  return { signal: controller.signal, release };
}

/** `crypto.randomUUID` is missing from a page that is served over plain HTTP. */
export function randomId(): string {
  return hex(crypto.getRandomValues(new Uint8Array(16)));
}

export function hex(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export function sleep(ms: number, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = () => {
      clearTimeout(timer);
      reject(signal?.reason);
    };
    const timer = setTimeout(() => {
      signal?.removeEventListener("abort", abort);
      resolve();
    }, ms);
    signal?.addEventListener("abort", abort, { once: true });
  });
}

function pauseBeforeRetry(outcome: Answer | Unavailable, attempt: number): number | undefined {
  const backoff = Math.min(LONGEST_BACKOFF_MS, FIRST_BACKOFF_MS * 2 ** attempt) * (0.5 + Math.random() / 2);
  if (outcome instanceof Unavailable) return backoff;
  const isWorthIt = WORTH_RETRYING.includes(outcome.status) && outcome.retryAfterMs <= LONGEST_RETRY_AFTER_MS;
  return isWorthIt ? outcome.retryAfterMs + backoff : undefined;
}

/** Whatever the ids hold, they cannot turn the path into another route's. */
function filled(path: string, ids: Record<string, unknown> = {}): string {
  return path.replace(/\{(\w+)\}/g, (_, name: string) => {
    const id = ids[name];
    // fetch resolves dots however they are encoded, and `DELETE /scopes/..` would erase the user.
    if (typeof id !== "string" || ["", ".", ".."].includes(id) || !id.isWellFormed()) {
      throw new BadInput(`${name} must be well-formed text that is not empty, "." or ".."`);
    }
    return encodeURIComponent(id);
  });
}

function queryString(query: object = {}): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== null);
  return given.length ? `?${new URLSearchParams(given).toString().replaceAll("+", "%20")}` : "";
}

function encoded(body: unknown): string {
  try {
    return JSON.stringify(body);
  } catch (cause) {
    throw new BadInput(`the request cannot be written as JSON: ${cause}`, { cause });
  }
}

function decoded(text: string): object | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return value && typeof value === "object" ? value : undefined;
  } catch {
    return undefined;
  }
}

function checkedUrl(given: string | undefined): URL {
  const url = given && URL.canParse(given) ? new URL(given) : undefined;
  if (!url || !["http:", "https:"].includes(url.protocol) || url.href !== url.origin + url.pathname) {
    throw new BadInput("url must be http:// or https://, a host, and at most a path");
  }
  return url;
}

function checkedKey(given: string | undefined): string {
  const key = given?.trim();
  if (!key) throw new BadInput("there is no apiKey: give a project key, or an end user's token");
  if (!/^[ -~]+$/.test(key)) throw new BadInput("apiKey must be printable ASCII, on one line");
  return key;
}

// The turns that the service has yet to take. They wait with the client, so they outlast a middleware and its request.

import type { Steadfact } from "../client.ts";
import { BadInput, Conflict, SteadfactError } from "../errors.ts";
import type { Body } from "../types.ts";

export interface Said {
  userId: string;
  body: Omit<Body<"add_messages">, "mode">;
}

const MAX_WAITING = 10_000;
/** How many other users' waiting turns follow a turn that was recorded. Each delays its reply a little. */
const OTHERS_AT_A_TIME = 5;
const RETRY_MS = 15_000;
/** One user may fail alone, as with a damaged ledger, and must not cost the others their turns. */
const USERS_OF_AN_OUTAGE = 3;

/** Node's, and absent at the edge and in a browser. */
const { process } = globalThis as {
  process?: Partial<Record<"once" | "off", (event: string, act: () => void) => void>>;
};

const retrying = new WeakSet<Steadfact>();
const outboxes = new WeakMap<Steadfact, Said[]>();
/** The turns of all clients that wait or are on their way. */
let unsettled = 0;

/** Records a turn after any of its user's that wait, and then some of other users. */
export async function record(client: Steadfact, said: Said, report: (error: SteadfactError) => void): Promise<void> {
  const waiting = waitingFor(client);
  waiting.push(said);
  countUnsettled(1);
  if (waiting.length > MAX_WAITING) {
    waiting.shift();
    countUnsettled(-1);
    report(new SteadfactError(`the oldest unrecorded turn was given up, since ${MAX_WAITING} more are waiting`));
  }
  await deliver(client, said.userId);
  try {
    for (let count = 0; waiting[0] && count < OTHERS_AT_A_TIME; count++) await deliver(client, waiting[0].userId);
  } catch (error) {
    if (!(error instanceof SteadfactError)) throw error;
    report(error);
  }
}

/** Records every turn that still waits, or rejects. Call it before `process.exit`, or before a function is frozen. */
export async function flush(client: Steadfact): Promise<void> {
  const waiting = waitingFor(client);
  const failures = new Map<string, unknown>();
  while (waiting[0] && !failures.has(waiting[0].userId) && failures.size < USERS_OF_AN_OUTAGE) {
    const { userId } = waiting[0];
    await deliver(client, userId).catch((error) => failures.set(userId, error));
  }
  for (const error of failures.values()) throw error;
}

/** Takes a user's turns out while it sends them, so that no other call sends them too. */
async function deliver(client: Steadfact, userId: string): Promise<void> {
  const waiting = waitingFor(client);
  const turns = waiting.filter((each) => each.userId === userId);
  waiting.splice(0, Infinity, ...waiting.filter((each) => each.userId !== userId));
  let refusal: unknown;
  for (const [position, { body }] of turns.entries()) {
    try {
      const { messages, ...labels } = body;
      await client.add(userId, messages, labels);
    } catch (error) {
      if (!(error instanceof BadInput || error instanceof Conflict)) {
        waiting.push(...turns.slice(position));
        retryLater(client);
        throw error;
      }
      refusal = error; // it would be refused for ever, and hold up the turns behind it
    }
    countUnsettled(-1);
  }
  if (refusal) throw refusal;
}

/** On a timer that keeps no process alive, and once more when the process has nothing else to do. */
function retryLater(client: Steadfact): void {
  if (retrying.has(client)) return;
  retrying.add(client);
  const attempt = () => flush(client).catch((error) => console.warn(`steadfact: could not record: ${error.message}`));
  const timer: unknown = setTimeout(async () => {
    process?.off?.("beforeExit", attempt);
    await attempt();
    retrying.delete(client);
    if (waitingFor(client).length) retryLater(client);
  }, RETRY_MS);
  (timer as { unref?: () => void }).unref?.();
  process?.once?.("beforeExit", attempt);
}

/** After `process.exit` or a crash nothing more can be sent, but the loss can still be told. */
function countUnsettled(change: 1 | -1): void {
  unsettled += change;
  process?.off?.("exit", reportLoss);
  if (unsettled) process?.once?.("exit", reportLoss);
}

function reportLoss(): void {
  console.error(`steadfact: ${unsettled} turns were never recorded`);
}

function waitingFor(client: Steadfact): Said[] {
  const waiting = outboxes.get(client) ?? [];
  outboxes.set(client, waiting);
  return waiting;
}

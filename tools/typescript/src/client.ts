import { StillRunning, TaskFailed } from "./errors.ts";
import { randomId, type Settings, sleep, Transport } from "./transport.ts";
import type {
  Body,
  Call,
  Hit,
  Memory,
  Message,
  NewMessage,
  Operation,
  Options,
  Query,
  Receipt,
  Reply,
  Schemas,
  Task,
  WriteOptions,
} from "./types.ts";

/** The rest of a request's body, beside the fields that a method takes by position. */
type Rest<Name extends Operation, Given extends string = never> = Partial<Omit<Body<Name>, Given>>;
type Filters<Name extends Operation> = Omit<Query<Name>, "cursor"> & Options;
type Page = { cursor?: string | null };

interface Waiting extends WriteOptions {
  /** Resolve once the task has completed, and holds what was decided. */
  wait?: boolean;
}

const WAIT_MS = 300_000;
const FIRST_POLL_MS = 50;
const LONGEST_POLL_MS = 1_000;

/** A project's memories. One client serves all its users. Fields are named as in the HTTP API. */
export class Steadfact {
  readonly #transport: Transport;

  constructor(settings: Settings) {
    this.#transport = new Transport(settings);
  }

  /** Any route, by its `operationId`, with retries and without waiting. */
  async call<Name extends Operation>(name: Name, call: Call<Name>): Promise<Reply<Name>> {
    return (await this.#transport.send(name, call)).body;
  }

  /** Stores chat messages, or one text that the user said. */
  async add(
    user_id: string,
    said: string | NewMessage[],
    { wait, signal, idempotencyKey, ...rest }: Rest<"add_messages", "messages" | "mode"> & Waiting = {},
  ): Promise<Task> {
    const messages: NewMessage[] = typeof said === "string" ? [{ role: "user", content: said }] : said;
    const body = { ...submission(rest, wait), messages };
    const task = await this.call("add_messages", { path: { user_id }, body, signal, idempotencyKey });
    return wait ? this.#finish(user_id, task, signal) : task;
  }

  /** Corrects whichever memory these words are about. */
  async feedback(
    user_id: string,
    content: string,
    { wait, signal, idempotencyKey, ...rest }: Rest<"add_feedback", "content" | "mode"> & Waiting = {},
  ): Promise<Task> {
    const body = { ...submission(rest, wait), content };
    const task = await this.call("add_feedback", { path: { user_id }, body, signal, idempotencyKey });
    return wait ? this.#finish(user_id, task, signal) : task;
  }

  /** Stores a memory, or changes the one that has this `key`. Rejects with `NotAdmitted` if the gate turns it away. */
  addMemory(
    user_id: string,
    text: string,
    { signal, idempotencyKey, source = "api", ...rest }: Rest<"add_memory", "text"> & WriteOptions = {},
  ): Promise<Memory> {
    const body = { ...rest, text, source };
    return this.#settle(user_id, "add_memory", { path: { user_id }, body, signal, idempotencyKey });
  }

  editMemory(
    user_id: string,
    memory_id: string,
    { signal, idempotencyKey, ...body }: Body<"edit_memory"> & WriteOptions,
  ) {
    return this.call("edit_memory", { path: { user_id, memory_id }, body, signal, idempotencyKey });
  }

  /** Accepts or rejects a held version. */
  resolve(
    user_id: string,
    memory_id: string,
    { signal, idempotencyKey, ...body }: Body<"resolve_version"> & WriteOptions,
  ) {
    return this.call("resolve_version", { path: { user_id, memory_id }, body, signal, idempotencyKey });
  }

  /** The task, once it has completed. Rejects with `TaskFailed`, or with `StillRunning` after `timeoutMs`. */
  async wait(user_id: string, task_id: string, { signal, timeoutMs }: Options & { timeoutMs?: number } = {}) {
    const task = await this.call("get_task", { path: { user_id, task_id }, signal });
    return this.#finish(user_id, task, signal, timeoutMs);
  }

  /** What applies to this task, now. Its `prompt` goes before a model call. */
  context(user_id: string, query: string, { signal, ...rest }: Rest<"get_context", "query"> & Options = {}) {
    return this.call("get_context", { path: { user_id }, body: { ...rest, query }, signal });
  }

  /** What is known of the user, by category, for no task in particular. */
  profile(user_id: string, { signal, ...query }: Filters<"get_profile"> = {}) {
    return this.call("get_profile", { path: { user_id }, query, signal });
  }

  /** Finds memories and messages, best first. */
  async search(
    user_id: string,
    query: string,
    { signal, ...rest }: Rest<"search", "query"> & Options = {},
  ): Promise<Hit[]> {
    return (await this.call("search", { path: { user_id }, body: { ...rest, query }, signal })).results;
  }

  getMemory(user_id: string, memory_id: string, { signal }: Options = {}) {
    return this.call("get_memory", { path: { user_id, memory_id }, signal });
  }

  async *listMemories(user_id: string, { signal, ...query }: Filters<"list_memories"> = {}): AsyncGenerator<Memory> {
    for await (const page of this.pages("list_memories", { path: { user_id }, query, signal })) yield* page.memories;
  }

  async *listMessages(user_id: string, { signal, ...query }: Filters<"list_messages"> = {}): AsyncGenerator<Message> {
    for await (const page of this.pages("list_messages", { path: { user_id }, query, signal })) yield* page.messages;
  }

  /** Everything that is stored about the user, in pages that `importPage` takes. */
  export(user_id: string, { signal }: Options = {}) {
    return this.pages("export_page", { path: { user_id }, signal });
  }

  importPage(user_id: string, page: Body<"import_page">, options: WriteOptions = {}) {
    return this.call("import_page", { ...options, path: { user_id }, body: page });
  }

  /** The pages of any route that takes a `cursor`. Each is fetched when it is reached. */
  async *pages<Name extends Operation>(name: Name, call: Call<Name>): AsyncGenerator<Reply<Name>> {
    let page = await this.call(name, call);
    yield page;
    for (let cursor = (page as Page).cursor; cursor; cursor = (page as Page).cursor) {
      page = await this.call(name, { ...call, query: { ...call.query, cursor } });
      yield page;
    }
  }

  /** The memories that these words name, to be passed to `forget`. It deletes nothing. */
  async previewForget(user_id: string, query: string, { signal }: Options = {}) {
    return (await this.call("forget", { path: { user_id }, body: { query }, signal })) as Schemas["Preview"];
  }

  /** Deletes memories, messages or a conversation, and all that came of them. It resolves when the purge has ended. */
  forget(user_id: string, { signal, idempotencyKey, ...body }: Rest<"forget", "query"> & WriteOptions) {
    return this.#settle(user_id, "forget", { path: { user_id }, body, signal, idempotencyKey }) as Promise<Receipt>;
  }

  deleteMemory(user_id: string, memory_id: string, options: WriteOptions = {}): Promise<Receipt> {
    return this.#settle(user_id, "delete_memory", { ...options, path: { user_id, memory_id } });
  }

  eraseUser(user_id: string, options: WriteOptions = {}): Promise<Receipt> {
    return this.#settle(user_id, "erase_user", { ...options, path: { user_id } });
  }

  /** Ends a piece of work, and its one-off instructions with it. */
  endScope(user_id: string, scope_id: string, options: WriteOptions = {}) {
    return this.call("end_scope", { ...options, path: { user_id, scope_id } });
  }

  /** Shortens a tool history: either `exchanges` with a `task`, or `messages` in a provider's `format`. */
  plan(user_id: string, { signal, idempotencyKey, ...body }: Body<"make_plan"> & WriteOptions) {
    return this.call("make_plan", { path: { user_id }, body, signal, idempotencyKey });
  }

  /** A write that outlasts its request answers with a task. Once that ends, the same write gives its result. */
  async #settle<Name extends Operation>(user_id: string, name: Name, given: Call<Name>) {
    const call = { ...given, idempotencyKey: given.idempotencyKey ?? randomId() };
    let reply = await this.#transport.send(name, call);
    if (reply.status === 202) {
      await this.#finish(user_id, reply.body as Task, call.signal);
      reply = await this.#transport.send(name, call);
    }
    return reply.body as Exclude<Reply<Name>, Task>;
  }

  async #finish(user_id: string, task: Task, signal: AbortSignal | undefined, timeoutMs = WAIT_MS): Promise<Task> {
    const deadline = Date.now() + timeoutMs;
    for (let pause = FIRST_POLL_MS; task.status !== "completed"; pause = Math.min(LONGEST_POLL_MS, 1.5 * pause)) {
      if (task.status === "failed") throw new TaskFailed(task);
      if (Date.now() >= deadline) throw new StillRunning(task);
      await sleep(Math.min(pause, deadline - Date.now()), signal);
      task = await this.call("get_task", { path: { user_id, task_id: task.task_id }, signal });
    }
    return task;
  }
}

function submission<Fields extends { conversation_id?: string }>(fields: Fields, wait: boolean | undefined) {
  return { ...fields, conversation_id: fields.conversation_id ?? "default", mode: wait ? "sync" : "async" } as const;
}

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { type Settings, Steadfact } from "../src/index.ts";

export const KEY = "test-key";
const ROOT = fileURLToPath(new URL("../../..", import.meta.url));

/** The real server on the toy models, until this file's tests end. Its judge hangs at the word "stall". */
async function serve(): Promise<string> {
  const data = mkdtempSync(join(tmpdir(), "steadfact-"));
  const server = spawn(
    ".venv/bin/python",
    ["-m", "tests.promises.toy_server", "serve", "--port", "0", "--data", data],
    {
      cwd: ROOT,
      env: { ...process.env, STEADFACT_API_KEY: KEY, STALL_AT: "stall" },
      stdio: ["ignore", "pipe", "inherit"],
    },
  );
  after(async () => {
    server.kill("SIGKILL");
    await once(server, "exit");
    rmSync(data, { recursive: true });
  });
  for await (const line of createInterface(server.stdout)) {
    if (line.startsWith("Serving on ")) return line.slice("Serving on ".length);
  }
  throw new Error("the server did not start");
}

export const url = await serve();

type Fault = "down" | "deaf" | Response;

/** A client for a new user, on a line that notes each request. While `down`, none arrives; while `deaf`, no reply does. */
export function connect(settings: Partial<Settings> = {}) {
  const line = {
    requests: [] as Request[],
    /** One for each of the next requests. */
    faults: [] as Fault[],
    get routes() {
      return this.requests.map((request) => new URL(request.url).pathname.split("/")[4]);
    },
  };
  const faulty: typeof fetch = async (input, init) => {
    line.requests.push(new Request(input, init));
    const fault = line.faults.shift();
    if (fault instanceof Response) return fault;
    const response = fault === "down" ? undefined : await fetch(input, init);
    if (!response || fault === "deaf") throw new TypeError("fetch failed");
    return response;
  };
  return { client: new Steadfact({ url, apiKey: KEY, fetch: faulty, ...settings }), line, user: crypto.randomUUID() };
}

export const direct = new Steadfact({ url, apiKey: KEY });

export async function all<Item>(items: AsyncIterable<Item>): Promise<Item[]> {
  const found = [];
  for await (const item of items) found.push(item);
  return found;
}

export async function recorded(user: string): Promise<string[]> {
  return (await all(direct.listMessages(user))).map((message) => `${message.role}: ${message.content}`);
}

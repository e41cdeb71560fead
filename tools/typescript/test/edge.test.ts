import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { EdgeVM } from "@edge-runtime/vm";
import ts from "typescript";
import type * as client from "../src/index.ts";
import { KEY, url } from "./support.ts";

/** The client, evaluated among an edge runtime's globals. That runtime has no loader, so each file is linked here. */
function inEdgeRuntime(): typeof client {
  const edge = new EdgeVM();
  const loaded = new Map<string, object>();
  const compilerOptions = { module: ts.ModuleKind.CommonJS, target: ts.ScriptTarget.ES2022 };

  function load(name: string): object {
    assert.match(name, /^\.\//, "the client may import only its own files");
    const exports = loaded.get(name) ?? {};
    if (!loaded.has(name)) {
      loaded.set(name, exports);
      const source = readFileSync(new URL(`../src/${name}`, import.meta.url), "utf8");
      edge.evaluate(`(exports, require) => {${ts.transpile(source, compilerOptions)}\n}`)(exports, load);
    }
    return exports;
  }

  assert.equal(edge.evaluate("typeof process + ' ' + typeof Buffer"), "undefined undefined");
  return load("./index.ts") as typeof client;
}

const { NotFound, Steadfact } = inEdgeRuntime();

test("in an edge runtime, the client remembers, recalls, lists and is refused", async () => {
  const edge = new Steadfact({ url, apiKey: KEY });
  const user = crypto.randomUUID();
  await edge.add(user, "My city is Leeds.", { wait: true });

  assert.match((await edge.context(user, "Which city?")).prompt, /Leeds/);
  assert.equal((await edge.listMessages(user, { limit: 1 }).next()).value?.content, "My city is Leeds.");
  await assert.rejects(edge.getMemory(user, "mem_none"), NotFound);
});

test("in an edge runtime, a request that gets no reply ends at its timeout, or at the caller's signal", async () => {
  const silent: typeof fetch = (_, init) =>
    new Promise((_, reject) => init?.signal?.addEventListener("abort", () => reject(init.signal?.reason)));
  const ask = (timeoutMs: number, signal?: AbortSignal) =>
    new Steadfact({ url, apiKey: KEY, fetch: silent, retries: 0, timeoutMs }).context("kim", "city", { signal });

  await assert.rejects(ask(1), { name: "Unavailable", message: /more than 1 ms/ });
  await assert.rejects(ask(60_000, AbortSignal.timeout(20)), { name: "TimeoutError" });
});

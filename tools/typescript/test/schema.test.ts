import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

const path = (name: string) => fileURLToPath(new URL(name, import.meta.url));

test("the types are those of the OpenAPI document", () => {
  const generated = execFileSync(process.execPath, [path("../scripts/generate.js"), "--stdout"], { encoding: "utf8" });
  assert.ok(generated === readFileSync(path("../src/schema.ts"), "utf8"), "src/schema.ts is stale: run `make openapi`");
});

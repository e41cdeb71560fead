// A settings page and a chat that share one preference. docs/typescript.md says how to run it.

import { readFile } from "node:fs/promises";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { generateText, wrapLanguageModel } from "ai";
import { BadInput, Steadfact } from "steadfact";
import { steadfact } from "steadfact/ai";
import { standIn } from "./stand-in.ts";

const client = new Steadfact({ url: process.env.STEADFACT_URL, apiKey: process.env.STEADFACT_API_KEY });
const userId = "kim"; // a real application takes it from its own sign-in
const setting = { key: "report-channel", title: "Report channel", choices: ["email", "Slack"] };

async function readSetting() {
  for await (const memory of client.listMemories(userId, { key: setting.key })) {
    return { channel: memory.versions.find((version) => version.status === "active")?.value ?? null };
  }
  return { channel: null };
}

async function saveSetting(channel: string) {
  if (!setting.choices.includes(channel)) throw new BadInput(`the channel must be ${setting.choices.join(" or ")}`);
  await client.addMemory(userId, `Send my weekly report by ${channel}.`, { ...setting, source: "settings" });
  return readSetting();
}

async function chat(prompt: string) {
  const model = wrapLanguageModel({ model: standIn, middleware: steadfact({ client, userId }) });
  return { reply: (await generateText({ model, prompt })).text };
}

async function field(request: IncomingMessage, name: string): Promise<string> {
  const isJson = request.headers["content-type"] === "application/json"; // which another site's form cannot send
  const value = isJson && ((await json(request)) as Record<string, unknown>)[name];
  if (typeof value !== "string") throw new BadInput(`the body must be JSON, with text in "${name}"`);
  return value;
}

const routes: Record<string, (request: IncomingMessage) => Promise<object>> = {
  "GET /setting": readSetting,
  "PUT /setting": async (request) => saveSetting(await field(request, "channel")),
  "POST /chat": async (request) => chat(await field(request, "text")),
};

const page = await readFile(new URL("index.html", import.meta.url));
const server = createServer(async (request, response) => {
  const route = routes[`${request.method} ${request.url}`];
  if (!route) return response.writeHead(request.url === "/" ? 200 : 404, { "Content-Type": "text/html" }).end(page);
  const [status, body] = await route(request).then(
    (reply) => [200, reply] as const,
    (error) => [error instanceof BadInput ? 400 : 500, { error: error.message }] as const,
  );
  return response.writeHead(status, { "Content-Type": "application/json" }).end(JSON.stringify(body));
});
server.listen(Number(process.env.PORT ?? 3000), "127.0.0.1", () => {
  console.log(`Open http://127.0.0.1:${(server.address() as AddressInfo).port}`);
});

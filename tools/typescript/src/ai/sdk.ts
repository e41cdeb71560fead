// The AI SDK's shapes, taken from `ai` so that no other package is needed.

import type { wrapLanguageModel } from "ai";

type Model = ReturnType<typeof wrapLanguageModel>;

export type Prompt = Parameters<Model["doGenerate"]>[0]["prompt"];
export type PromptMessage = Prompt[number];
export type Generated = Awaited<ReturnType<Model["doGenerate"]>>;
export type StreamPart =
  Awaited<ReturnType<Model["doStream"]>>["stream"] extends ReadableStream<infer Part> ? Part : never;

import { MockLanguageModelV4 } from "ai/test";

/** Needs no key, and answers with what a real model would be asked. Put yours in its place. */
export const standIn = new MockLanguageModelV4({
  async doGenerate({ prompt }) {
    const parts = prompt.flatMap((message) => (message.role === "user" ? message.content : []));
    const recalled = parts.length > 1 && parts[0]?.type === "text" ? parts[0].text : "nothing";
    return {
      content: [{ type: "text", text: `A model would be told:\n${recalled}` }],
      finishReason: { unified: "stop", raw: undefined },
      usage: {
        inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
        outputTokens: { total: 0, text: 0, reasoning: 0 },
      },
      warnings: [],
    };
  },
});

// Say a sentence, and see what was decided about it and what an assistant would be told.

const OUTCOMES = {
  added: ["Remembered", "good"],
  updated: ["New version", "good"],
  joined: ["Already known", "good"],
  held: ["Held for review", "wary"],
  backfilled: ["Earlier version", "plain"],
  instruction: ["For now only", "fact"],
  history: ["Not remembered", "plain"],
  forgotten: ["Forgotten", "bad"],
  refused: ["Refused", "bad"],
};
const trial = { conversation_id: `console-${Date.now().toString(36)}`, lastSentence: "" };

const showPrompt = latest(
  () => {
    const query = byId("task").value.trim() || trial.lastSentence;
    return query && api("POST", "/context", { query, conversation_id: trial.conversation_id });
  },
  (context) => {
    byId("prompt").textContent = context.prompt;
    byId("prompt").hidden = !context.prompt;
    byId("no-prompt").hidden = !context || Boolean(context.prompt);
  },
);

/** After a deletion, since the turns and other memories' sources may quote what was deleted. */
function clearQuotations() {
  for (const why of byId("memories").querySelectorAll("[aria-expanded=true]")) why.click();
  byId("turns").replaceChildren();
  trial.lastSentence = "";
}

function decisionEntry({ text, outcome, reason, findings }) {
  const odds = Object.entries(findings).map(([criterion, { status, probability }]) =>
    h(`span.${status}`, { title: status }, `${criterion} ${Math.round(100 * probability)}%`),
  );
  const verdict = h("div.verdict", {}, badge(...OUTCOMES[outcome]), h("span.odds", {}, odds));
  return h("li", {}, words(text), verdict, hint(reason));
}

onSubmit(byId("say"), async () => {
  const content = byId("sentence").value;
  const said = { conversation_id: trial.conversation_id, messages: [{ role: "user", content }], mode: "sync" };
  const { decisions } = await write("POST", "/messages", said);
  if (byId("sentence").value === content) byId("sentence").value = "";
  if (decisions.some(({ outcome }) => outcome === "forgotten")) clearQuotations();
  const turns = byId("turns");
  turns.append(...decisions.map(decisionEntry));
  if (!decisions.length) turns.append(h("li", {}, words(content), hint("It holds no statement to judge.")));
  turns.scrollTop = turns.scrollHeight;
  trial.lastSentence = content;
  await refresh();
});

onSubmit(byId("ask"), showPrompt);

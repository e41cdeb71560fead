// Keyed memories that offer choices, shown and changed as an application's settings page would.

const showSettings = keptList(byId("settings"), settingRow);

function listSettings(memories) {
  showSettings(memories.filter((memory) => memory.key && memory.choices.length));
}

function nameOf({ title, key }) {
  return title ?? key.replace(/[_.-]+/g, " ").replace(/^./, (first) => first.toUpperCase());
}

async function saveSetting(setting, value) {
  const { key, choices, kind, agent_id, visibility } = setting;
  const text = `${nameOf(setting)}: ${value}`;
  const body = { key, choices, kind, agent_id, visibility, text, value, source: "settings page" };
  const reply = await settled(await api("POST", "/memories", body));
  const memoryId = reply.id ?? reply.decisions[0].memory_id;
  if (!memoryId) throw new Error(reply.decisions[0].reason);
  await changed("Saved.", `${memoryId}-${value}`, "settings-heading");
}

function settingRow(memory) {
  const active = activeOf(memory);
  const choice = (value) =>
    h(
      "button",
      {
        id: `${memory.id}-${value}`,
        ariaPressed: value === active?.value,
        onclick: () => attempt(row, () => saveSetting(memory, value)),
      },
      value,
    );
  const row = h(
    "div.setting",
    { role: "group", ariaLabel: nameOf(memory) },
    h("bdi", {}, nameOf(memory)),
    h("div.choices", {}, memory.choices.map(choice)),
    active && !active.value && hint(`“${active.text}” names none of these.`),
  );
  return row;
}

function typedChoices() {
  const typed = byId("choices").value.split(/[,，、]/);
  return [...new Set(typed.map((choice) => choice.trim()).filter(Boolean))];
}

byId("choices").addEventListener("input", () => {
  const chosen = byId("value").value;
  byId("value").replaceChildren(...typedChoices().map((value) => new Option(value, value, false, value === chosen)));
});

onSubmit(byId("setting"), async () => {
  const setting = { key: byId("key").value.trim(), choices: typedChoices(), kind: "preference" };
  await saveSetting(setting, byId("value").value);
  byId("setting").reset();
  byId("value").replaceChildren();
  byId("new-setting").open = false;
});

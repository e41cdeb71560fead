// Keyed memories that offer choices, shown and changed as an application's settings page would.

const showSettings = keptList(byId("settings"), settingRow);

function listSettings(memories) {
  showSettings(memories.filter((memory) => memory.key && memory.choices.length && !hasExpired(memory)));
}

function nameOf({ title, key }) {
  return title ?? key.replace(/[_.-]+/g, " ").replace(/^./, (first) => first.toUpperCase());
}

/** By its id, since a write to its key would bring back a setting that was deleted after this page was loaded. */
async function choose(memory, value) {
  const news = await write("PATCH", `/memories/${memory.id}`, { text: `${nameOf(memory)}: ${value}`, value }).then(
    () => "Saved.",
    (error) => (error.status === 404 ? "That setting has been deleted meanwhile." : Promise.reject(error)),
  );
  await changed(news, `${memory.id}-${value}`, "settings-heading");
}

function settingRow(memory) {
  const active = activeOf(memory);
  const choice = (value) =>
    h(
      "button",
      {
        id: `${memory.id}-${value}`,
        ariaPressed: value === active?.value,
        onclick: () => attempt(row, () => choose(memory, value)),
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

async function saveSetting() {
  const [key, value] = [byId("key").value.trim(), byId("value").value];
  const setting = { key, choices: typedChoices(), kind: "preference", source: "settings page" };
  const reply = await write("POST", "/memories", { ...setting, text: `${nameOf(setting)}: ${value}`, value });
  const memoryId = reply.id ?? reply.decisions[0].memory_id;
  if (!memoryId) throw new Error(reply.decisions[0].reason);
  byId("setting").reset();
  byId("value").replaceChildren();
  byId("replace-setting").hidden = true;
  byId("new-setting").open = false;
  await changed("Saved.", `${memoryId}-${value}`, "settings-heading");
}

onSubmit(byId("setting"), async () => {
  const { memories } = await api("GET", `/memories?${new URLSearchParams({ key: byId("key").value.trim() })}`);
  const taken = memories.find((memory) => memory.visibility === "user" && !hasExpired(memory));
  if (!taken) return saveSetting();
  byId("replace-setting").hidden = false;
  const choices = taken.choices.length ? `, with the choices ${taken.choices.join(", ")}` : "";
  throw new Error(`That key already holds “${currentOf(taken).text}”${choices}. Nothing was changed.`);
});

byId("key").addEventListener("input", () => (byId("replace-setting").hidden = true));
byId("replace-setting").addEventListener("click", () => {
  if (byId("setting").reportValidity()) attempt(byId("setting"), saveSetting);
});

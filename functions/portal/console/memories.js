// The list of memories: searching, editing and deleting.

const PAGE = 50;
const RELEVANT_FROM = 0.35;
const listing = { memories: [], shown: PAGE, opened: new Set() };
const showRows = keptList(byId("memories"), memoryRow);

const listMemories = latest(matchingMemories, (found) => {
  const total = listing.memories.length;
  showRows(found.slice(0, listing.shown));
  byId("memory-count").textContent = found.length < total ? `${found.length} of ${total}` : total;
  byId("more").hidden = found.length <= listing.shown;
  byId("no-memories").hidden = found.length > 0;
  byId("no-memories").textContent = total ? "No memory matches." : "Nothing is remembered yet. Say something lasting.";
});

async function matchingMemories() {
  const changedAt = (memory) => Date.parse(currentOf(memory).recorded_at);
  const all = listing.memories.toSorted((a, b) => changedAt(b) - changedAt(a));
  const query = byId("query").value.trim().toLowerCase();
  if (!query) return all;
  const { results } = await api("POST", "/search", { query, types: ["memory"], limit: PAGE });
  const relevant = results
    .filter((hit) => hit.score >= RELEVANT_FROM)
    .flatMap((hit) => all.filter(({ id }) => id === hit.id));
  // A search leaves out what is held, expired or private to an agent, and a person must be able to find those too.
  const spelled = all.filter((memory) => memory.versions.some(({ text }) => text.toLowerCase().includes(query)));
  return [...new Set([...relevant, ...spelled])];
}

function memoryRow(memory) {
  const current = currentOf(memory);
  const history = h("div");
  const why = h("button.quiet", { onclick: () => setOpen(!listing.opened.has(memory.id)) }, "Why");
  const edit = h("button.quiet", { onclick: () => startEditing(memory, summary, edit) }, "Edit");
  const onPin = () => attempt(row, () => togglePin(memory));
  const pin = h("button.quiet", { onclick: onPin }, memory.pinned ? "Unpin" : "Pin");
  const remove = h("button.quiet", { onclick: () => confirmDeletion(memory, row) }, "Delete");
  const summary = h(
    "div.summary",
    {},
    h("div", {}, words(current.text), hint(...labelsOf(memory), " ", day(current.valid_from))),
    h("div.actions", { role: "group", ariaLabel: current.text }, why, edit, pin, remove),
  );
  const row = h("li", { id: memory.id, tabIndex: -1 }, summary, history);

  function setOpen(isOpen) {
    listing.opened[isOpen ? "add" : "delete"](memory.id);
    why.ariaExpanded = isOpen;
    history.replaceChildren(isOpen ? timeline(memory) : "");
  }
  setOpen(listing.opened.has(memory.id));
  return row;
}

function labelsOf(memory) {
  const { status } = currentOf(memory);
  const notes = [
    memory.pinned && "pinned",
    memory.standing && "always applies",
    memory.title ?? memory.key,
    memory.speaker && `said by ${memory.speaker}`,
    memory.visibility === "agent" && `only for ${memory.agent_id}`,
    memory.expires_at && `until ${new Date(memory.expires_at).toLocaleString()}`,
    memory.versions.length > 1 && counted(memory.versions.length, "version"),
    ...memory.tags.map((tag) => `#${tag}`),
  ];
  return [
    badge(memory.kind, memory.kind),
    status !== "active" && badge(status, TONES[status]),
    hasExpired(memory) && badge("expired", "plain"),
    ...notes.filter(Boolean).map((note) => ` ${note} ·`),
  ];
}

async function togglePin({ id, pinned }) {
  await write("PATCH", `/memories/${id}`, { pinned: !pinned });
  await changed(pinned ? "Unpinned." : "Pinned. It is now in every prompt.", id);
}

function startEditing(memory, summary, opener) {
  let known = currentOf(memory);
  const text = h("textarea", { value: known.text, required: true, ariaLabel: "Memory", dir: "auto", rows: 2 });
  const cancel = h("button", { type: "button", onclick: stop }, "Cancel");
  const form = h("form", {}, text, h("div.actions", {}, cancel, h("button.primary", {}, "Save")));

  function stop() {
    form.replaceWith(summary);
    opener.focus();
  }
  form.addEventListener("keydown", (event) => event.key === "Escape" && !event.isComposing && stop());
  onSubmit(form, async () => {
    const path = `/memories/${memory.id}`;
    await write("PATCH", path, { text: text.value, expected_version: known.version }).catch(async (error) => {
      if (error.status === 404) throw new Error("Meanwhile this memory has been deleted.");
      if (error.status !== 409) throw error;
      known = currentOf(await api("GET", path));
      throw new Error(`Meanwhile it has become “${known.text}”. Save again to replace that.`);
    });
    stop();
    await changed("Saved.", memory.id);
  });
  summary.replaceWith(form);
  text.focus();
}

function confirmDeletion(memory, row) {
  const dialog = byId("confirm");
  byId("doomed").textContent = currentOf(memory).text;
  dialog.onclose = () => byId("doomed").replaceChildren();
  byId("keep").onclick = () => dialog.close();
  byId("erase").onclick = () => {
    dialog.close();
    attempt(row, async () => {
      const reply = await write("DELETE", `/memories/${memory.id}`);
      const { versions, sentences, messages } = reply.receipt ?? reply;
      clearQuotations();
      const removed = Object.entries({ version: versions, sentence: sentences, "whole message": messages })
        .filter(([, count]) => count)
        .map(([noun, count]) => counted(count, noun));
      await changed(`Deleted ${new Intl.ListFormat("en").format(removed)}.`, "memories-heading");
    });
  };
  dialog.showModal();
}

let searchTimer;

function searchAnew() {
  clearTimeout(searchTimer);
  listing.shown = PAGE;
  reporting(byId("search"), listMemories);
}

onSubmit(byId("search"), searchAnew);
byId("query").addEventListener("input", () => {
  clearTimeout(searchTimer);
  searchTimer = setTimeout(searchAnew, 250);
});
byId("more").addEventListener("click", () => {
  listing.shown += PAGE;
  reporting(byId("search"), listMemories);
});

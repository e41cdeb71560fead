// Opening a user, and keeping every part of the page in step with the service.

const loadMemories = latest(allMemories, (memories) => {
  listing.memories = memories;
  listHeld(memories);
  listSettings(memories);
});

async function refresh() {
  await loadMemories();
  await Promise.all([listMemories(), showPrompt()]);
}

/** After a write. Its control may be gone by now, so the focus goes to the first of `focusIds` that is in sight. */
async function changed(news, ...focusIds) {
  await refresh().then(
    () => announce(news),
    (error) => announce(`${news} The page is out of date: ${error.message}`),
  );
  const inSight = focusIds.map(byId).find((element) => element?.offsetParent);
  inSight?.focus({ preventScroll: true });
}

onSubmit(byId("entrance"), async () => {
  Object.assign(session, { token: byId("token").value.trim(), user: byId("user").value });
  if (/^\.\.?$/.test(session.user)) throw new Error("A browser cannot put that user id in a path.");
  await refresh();
  byId("entrance").remove();
  byId("whose").textContent = session.user;
  byId("session").hidden = byId("workspace").hidden = false;
  byId("memories-heading").focus({ preventScroll: true });
});

byId("leave").addEventListener("click", () => location.reload());

// Memories also change elsewhere, while this tab is out of sight.
document.addEventListener("visibilitychange", () => {
  if (!document.hidden && !byId("workspace").hidden) refresh().catch((error) => announce(error.message));
});

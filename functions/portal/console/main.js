// Opening a user or the project, and keeping every part of the page in step with the service.

const loadMemories = latest(allMemories, (memories) => {
  listing.memories = memories;
  listHeld(memories);
  listSettings(memories);
});

async function refresh() {
  if (session.user === null) return loadProject();
  await loadMemories();
  await Promise.all([listMemories(), showProfile(), showPrompt()]);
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

/** Shows a user, or with null the whole project. If that fails, the page stays as it was. */
async function turnTo(user) {
  if (user !== null && !isReachable(user)) throw new Error("A browser cannot put that user id in a path.");
  if (byId("workspace").querySelector("[aria-busy]")) throw new Error("Wait for the change to end.");
  const before = session.user;
  session.user = user;
  clearQuotations();
  for (const form of byId("workspace").querySelectorAll("form")) form.reset();
  await refresh().catch((error) => {
    session.user = before;
    throw error;
  });
  if (session.user !== user) return; // a later click has overtaken this one
  byId("entrance")?.remove();
  byId("whose").textContent = user;
  byId("session").hidden = false;
  byId("project").hidden = user !== null;
  byId("workspace").hidden = user === null;
  byId("whole-project").hidden = user === null || session.token.split(".").length === 3; // a JWT
  byId(user === null ? "all-reviews-heading" : "memories-heading").focus({ preventScroll: true });
}

onSubmit(byId("entrance"), () => {
  session.token = byId("token").value.trim();
  return turnTo(byId("user").value || null);
});

byId("leave").addEventListener("click", () => location.reload());

// Memories also change elsewhere, while this tab is out of sight.
document.addEventListener("visibilitychange", () => {
  if (!document.hidden && !byId("session").hidden) refresh().catch((error) => announce(error.message));
});

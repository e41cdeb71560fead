// Held versions, each beside the version that it would replace.

const REVIEWS_SHOWN = 10;
const showReviews = keptList(byId("held"), reviewCard);

function listHeld(memories) {
  const held = memories.flatMap((memory) =>
    memory.versions.filter(({ status }) => status === "held").map((version) => ({ memory, version })),
  );
  held.sort((a, b) => Date.parse(b.version.recorded_at) - Date.parse(a.version.recorded_at));
  showReviews(held.slice(0, REVIEWS_SHOWN));
  byId("review").hidden = !held.length;
  byId("review-count").textContent = held.length > REVIEWS_SHOWN ? `${REVIEWS_SHOWN} of ${held.length}` : held.length;
}

function reviewCard({ memory, version }) {
  const active = activeOf(memory);
  const resolve = (accept) =>
    attempt(card, async () => {
      const decision = { version: version.version, accept, expected_version: currentOf(memory).version };
      const outcome = await api("POST", `/memories/${memory.id}/resolve`, decision).then(
        () => (accept ? "Accepted." : "Rejected."),
        (error) => {
          if (error.status !== 409) throw error;
          return "That memory has changed meanwhile, so nothing was decided.";
        },
      );
      await changed(outcome, "review-heading", "memories-heading");
    });
  const card = h(
    "li.panel.padded",
    {},
    h(
      "div.sides",
      {},
      active ? side("In use", "good", active) : h("div.side", {}, hint("Nothing is remembered about this yet.")),
      side("Held", "wary", version),
    ),
    h(
      "div.summary",
      {},
      hint(version.reason),
      h(
        "div.actions",
        { role: "group", ariaLabel: version.text },
        h("button", { onclick: () => resolve(false) }, "Reject"),
        h("button.primary", { onclick: () => resolve(true) }, "Accept"),
      ),
    ),
  );
  return card;
}

function side(label, tone, version) {
  const origin = hint(badge(label, tone), " ", day(version.valid_from), ` · ${version.source}`);
  return h(`div.side.${tone}`, {}, origin, words(version.text));
}

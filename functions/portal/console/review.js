// Held versions, each beside the version that it would replace.

const REVIEWS_AT_A_TIME = 10;
const DOUBLE_CLICK_MILLISECONDS = 500;
const VERDICTS = [
  { label: "Reject", news: "Rejected.", body: { accept: false } },
  { label: "Keep both", news: "Both are kept.", body: { accept: true, keep_both: true }, needsRival: true },
  { label: "Accept", news: "Accepted.", body: { accept: true }, isPrimary: true },
];
const STALE = {
  404: "That memory has been deleted meanwhile.",
  409: "That memory has changed meanwhile, so nothing was decided.",
};

let reviewsShown = REVIEWS_AT_A_TIME;
const showReviews = keptList(byId("held"), reviewCard);

function heldIn(memories) {
  const held = memories.flatMap((memory) =>
    memory.versions.filter(({ status }) => status === "held").map((version) => ({ memory, version })),
  );
  return held.sort((a, b) => Date.parse(b.version.recorded_at) - Date.parse(a.version.recorded_at));
}

function listHeld(memories) {
  const held = heldIn(memories);
  showReviews(held.slice(0, reviewsShown));
  byId("review").hidden = !held.length;
  byId("review-count").textContent = held.length;
  byId("more-held").hidden = held.length <= reviewsShown;
}

async function settle(memory, version, verdict) {
  const decision = { version: version.version, expected_version: currentOf(memory).version, ...verdict.body };
  const outcome = write("POST", `/memories/${memory.id}/resolve`, decision, memory.user_id).then(
    () => verdict.news,
    (error) => STALE[error.status] ?? Promise.reject(error),
  );
  // The card stays for the length of a double click or tap, whose second half would else land on the next card.
  const [news] = await Promise.all([outcome, pause(DOUBLE_CLICK_MILLISECONDS)]);
  await changed(news, "review-heading", "memories-heading", "all-reviews-heading");
}

function reviewCard({ memory, version }) {
  const active = activeOf(memory);
  const choice = (verdict) =>
    h(
      verdict.isPrimary ? "button.primary" : "button",
      { onclick: ({ detail: clicks }) => clicks < 2 && attempt(card, () => settle(memory, version, verdict)) },
      verdict.label,
    );
  const verdicts = VERDICTS.filter(({ needsRival }) => active || !needsRival);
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
      h("div.actions", { role: "group", ariaLabel: version.text }, verdicts.map(choice)),
    ),
  );
  return card;
}

function side(label, tone, version) {
  const origin = hint(badge(label, tone), " ", day(version.valid_from), ` · ${version.source}`);
  return h(`div.side.${tone}`, {}, origin, words(version.text));
}

byId("more-held").addEventListener("click", () => {
  reviewsShown += REVIEWS_AT_A_TIME;
  listHeld(listing.memories);
});

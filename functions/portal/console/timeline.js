// A memory's versions, each with the sentences that stated it.

const TONES = { active: "good", held: "wary", superseded: "plain", rejected: "plain" };
const CONTEXT_CHARACTERS = 120;
const SOURCES_AT_FIRST = 3;

function timeline(memory) {
  const entries = memory.versions.toReversed().map(versionEntry);
  if (memory.more_versions) entries.push(h("li", {}, hint(`An export holds ${memory.more_versions} more.`)));
  return h("ol.timeline", { ariaLabel: "Versions, newest first" }, entries);
}

function versionEntry(version) {
  const period = [day(version.valid_from), ...(version.valid_to ? [" to ", day(version.valid_to)] : [])];
  const status = badge(version.status, TONES[version.status]);
  return h(
    `li.${version.status}`,
    {},
    hint(status, ` Version ${version.version} · `, ...period, ` · ${version.source}`),
    words(version.text),
    hint(version.reason),
    quotations(version.sources.toReversed()),
  );
}

function quotations(sources) {
  const rest = sources.slice(SOURCES_AT_FIRST);
  const more = h("button.quiet", { onclick: () => more.replaceWith(...quotations(rest)) }, `${rest.length} earlier`);
  return [...sources.slice(0, SOURCES_AT_FIRST).map(quotation), ...(rest.length ? [more] : [])];
}

function quotation(source) {
  const text = h("blockquote", { dir: "auto" }, "…");
  const caption = h("figcaption", {}, h("bdi", {}, source.conversation_id), " · ", day(source.said_at));
  const figure = h("figure", {}, text, caption);
  reporting(figure, async () => {
    const message = await api("GET", `/messages/${encodeURIComponent(source.message_id)}`);
    text.replaceChildren(...marked(message.content, source));
  });
  return figure;
}

function marked(content, { start, end }) {
  // The offsets count code points, where a JavaScript string counts an emoji as two.
  const characters = [...content];
  const from = Math.max(0, start - CONTEXT_CHARACTERS);
  const to = end + CONTEXT_CHARACTERS;
  const part = (first, last) => characters.slice(first, last).join("");
  return [
    (from > 0 ? "…" : "") + part(from, start),
    h("mark", {}, part(start, end)),
    part(end, to) + (to < characters.length ? "…" : ""),
  ];
}

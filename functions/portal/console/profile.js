// What is known of the user, by category.

const CATEGORIES = ["health", "diet", "identity", "people", "finance", "location", "work", "interests", "style"];

function headingOf({ pinned, categories }) {
  return pinned ? "pinned" : (CATEGORIES.find((each) => categories.includes(each)) ?? "other");
}

const showProfile = latest(
  () => api("GET", "/profile"),
  ({ profile }) => {
    const groups = ["pinned", ...CATEGORIES, "other"]
      .map((heading) => [heading, profile.filter((hit) => headingOf(hit) === heading)])
      .filter(([, hits]) => hits.length);
    const entry = ({ text }) => h("dd", { dir: "auto" }, text);
    byId("profile").replaceChildren(...groups.flatMap(([heading, hits]) => [h("dt", {}, heading), ...hits.map(entry)]));
    byId("no-profile").hidden = profile.length > 0;
  },
);

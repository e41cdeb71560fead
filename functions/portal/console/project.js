// The whole project, for the holder of its key: one review queue, the failed tasks, and the users.

const AT_A_TIME = { reviews: 50, tasks: 50, users: 200 };
const wanted = { ...AT_A_TIME };
const project = { users: [] };
const showQueue = keptList(byId("queue"), queueCard);
const showFailures = keptList(byId("failures"), failureRow);

/** The first items of a listing, and whether there are more. */
async function firstOf(name) {
  const items = [];
  let cursor = "";
  while (cursor !== null && items.length < wanted[name]) {
    const page = await request("GET", `/${name}?${new URLSearchParams({ limit: AT_A_TIME[name], cursor })}`);
    items.push(...page[name]);
    cursor = page.cursor;
  }
  return { items, more: cursor !== null };
}

const loadProject = latest(
  () => Promise.all(["reviews", "tasks", "users"].map(firstOf)),
  ([reviews, tasks, users]) => {
    const held = heldIn(reviews.items);
    showQueue(held);
    showFailures(tasks.items);
    project.users = users.items.toSorted((a, b) => !a.user_id - !b.user_id || a.user_id?.localeCompare(b.user_id));
    listUsers();
    showCount("reviews", held.length, reviews.more);
    showCount("tasks", tasks.items.length, tasks.more);
    showCount("users", users.items.length, users.more);
  },
);

function showCount(name, count, more) {
  byId(`all-${name}-count`).textContent = more ? `${count}+` : count;
  byId(`no-${name}`).hidden = count > 0 || more;
  byId(`more-${name}`).hidden = !more;
}

function listUsers() {
  const typed = byId("which-user").value.toLowerCase();
  const matching = project.users.filter(({ user_id }) => (user_id ?? "").toLowerCase().includes(typed));
  byId("users").replaceChildren(...matching.map((user) => h("li", {}, userLink(user))));
}

function userLink({ user_id, user_hash }) {
  if (user_id === null) {
    return hint(`${user_hash.slice(0, 8)}… is from the first release. Any request for them restores their id.`);
  }
  return h("button.quiet", { type: "button", onclick: () => visit(user_id) }, h("bdi", {}, user_id));
}

function queueCard(held) {
  const card = reviewCard(held);
  card.prepend(h("div", {}, userLink(held.memory)));
  if (!isReachable(held.memory.user_id)) card.querySelector(".actions").remove();
  return card;
}

function failureRow(task) {
  const once = { "Idempotency-Key": newKey() };
  const retry = async () => {
    await request("POST", `/tasks/${task.task_id}/retry`, undefined, once).catch((error) => {
      if (![404, 409].includes(error.status)) throw error; // else it is no longer a failed task
    });
    once["Idempotency-Key"] = newKey(); // it may fail again, and keep this row
    await changed("Queued again.", "all-tasks-heading");
  };
  const action = task.can_retry
    ? h("button", { onclick: () => attempt(row, retry) }, "Retry")
    : hint("Its text was not kept. Send it again.");
  const cause = hint(day(task.created_at), ` · ${task.error}`);
  const row = h("li.panel.padded", {}, h("div.summary", {}, h("div", {}, userLink(task), cause), action));
  return row;
}

const visit = (user) => turnTo(user).catch((error) => announce(error.message));

byId("which-user").addEventListener("input", listUsers);
onSubmit(byId("find-user"), () => byId("which-user").value && turnTo(byId("which-user").value));
byId("whole-project").addEventListener("click", () => visit(null));

for (const name of Object.keys(wanted)) {
  byId(`more-${name}`).addEventListener("click", () => {
    wanted[name] += AT_A_TIME[name];
    loadProject().catch((error) => announce(error.message));
  });
}

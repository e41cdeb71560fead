// Small helpers for the page. The scripts are joined into one module, in the order that app.py lists them.

const byId = (id) => document.getElementById(id);
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** `h("p.hint", {title}, ...children)`. A string child becomes a text node, so no text is ever read as markup. */
function h(selector, properties, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  element.classList.add(...classes);
  element.append(...children.flat().filter(Boolean));
  return element;
}

const words = (text) => h("p.words", { dir: "auto" }, text);
const hint = (...parts) => h("p.hint", {}, ...parts);
const badge = (label, tone) => h(`span.badge.${tone}`, {}, label);
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

function day(iso) {
  const time = new Date(iso);
  const date = time.toLocaleDateString([], { dateStyle: "medium" });
  return h("time", { dateTime: iso, title: time.toLocaleString() }, date);
}

let noticeTimer;

function announce(text) {
  byId("notice").textContent = text;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => byId("notice").replaceChildren(), 6000);
}

/** Shows in `place` why an action failed, until the next try. */
async function reporting(place, action) {
  place.querySelector(":scope > .error")?.remove();
  try {
    await action();
  } catch (error) {
    place.append(h("p.error", { role: "alert" }, error.message));
  }
}

/** The same for a write, which a second click must not send again. */
async function attempt(place, action) {
  if (place.ariaBusy) return;
  place.ariaBusy = "true";
  await reporting(place, action);
  place.ariaBusy = null;
}

function onSubmit(form, action) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(form, action);
  });
}

/** Wraps an async function so that only its latest call reaches `show`, whatever the order of the replies. */
function latest(load, show) {
  let calls = 0;
  return async () => {
    const call = ++calls;
    const loaded = await load();
    if (call === calls) show(loaded);
  };
}

/** A list that keeps the element of an unchanged item, and with it any open timeline or half-typed edit. */
function keptList(list, build) {
  let elements = new Map();
  return (items) => {
    const focused = document.activeElement;
    elements = new Map(
      items.map((item) => {
        const key = JSON.stringify(item);
        return [key, elements.get(key) ?? build(item)];
      }),
    );
    list.replaceChildren(...elements.values());
    focused.focus({ preventScroll: true });
  };
}

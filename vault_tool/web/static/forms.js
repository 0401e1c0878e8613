// Sending forms without losing input. What is typed stays in the tab's storage until the server has taken it,
// through Back, a reload and a restart of the server.
import { all, one } from "./frame.js";

const form = one("form[data-draft]");
const key = form?.elements.draft.value;
const stored = (name) => JSON.parse(sessionStorage.getItem(name) ?? "null");
const fields = () => all("textarea[name], input[name]:not([type=hidden])", form);
const isBox = (field) => field.type === "radio" || field.type === "checkbox";
let unsaved = Boolean(form?.dataset.unsaved);

function store(name, draft) {
  try {
    if (Object.keys(draft?.values ?? {}).length) sessionStorage.setItem(name, JSON.stringify(draft));
    else sessionStorage.removeItem(name);
  } catch {
    sessionStorage.removeItem(name); // Too large to keep. Leaving the page still asks first.
  }
}

// After a refusal the page's own values are unsaved too, so an earlier draft's fields stay in it.
function remember(sent) {
  const values = {};
  const earlier = form.dataset.unsaved ? (stored(key)?.values ?? {}) : {};
  for (const field of fields()) {
    const changed = isBox(field) ? field.checked !== field.defaultChecked : field.value !== field.defaultValue;
    if ((!changed && !(field.name in earlier)) || (field.type === "radio" && !field.checked)) continue;
    values[field.name] = field.type === "checkbox" ? field.checked : field.value;
  }
  unsaved = Boolean(form.dataset.unsaved) || Object.keys(values).length > 0;
  // The text keeps the version that it was typed on, or saving it would overwrite a newer one unseen.
  store(key, { values, sent, expect: form.elements.expect?.value });
}

// The server names the last form that it carried out in a cookie.
function forgetWhatWasSaved() {
  const taken = /(?:^|; )wiki-sent=(\w+)/.exec(document.cookie)?.[1];
  for (const name of Object.keys(sessionStorage).filter((name) => name.startsWith("draft:"))) {
    const draft = stored(name);
    if (!taken || draft.sent?.id !== taken) continue;
    const left = Object.entries(draft.values).filter(([field]) => !new RegExp(draft.sent.fields).test(field));
    store(name, { values: Object.fromEntries(left) });
  }
}

function tell(kind, text) {
  const notice = Object.assign(document.createElement("p"), { className: `notice ${kind}`, textContent: text });
  notice.setAttribute("role", kind.startsWith("error") ? "alert" : "status");
  form.prepend(notice);
  return notice;
}

function restore() {
  const draft = stored(key);
  if (!draft) return;
  let restored = false;
  const orphans = [];
  for (const [name, value] of Object.entries(draft.values)) {
    const named = fields().filter((field) => field.name === name);
    const field = named.find((field) => field.type !== "radio" || field.value === value);
    if (!field && /^(value|remark)-/.test(name) && value) orphans.push(value);
    if (!field || (form.dataset.unsaved && draft.sent)) continue; // A refusal brings back what was sent.
    const [property, wanted] = isBox(field) ? ["checked", value !== false] : ["value", value];
    if (field[property] === wanted) continue;
    field[property] = wanted;
    field.closest("details")?.setAttribute("open", "");
    restored = true;
  }
  if (orphans.length) tell("warning", [form.dataset.orphaned, ...orphans].join("\n"));
  if (restored) {
    if (draft.expect !== undefined && form.elements.expect) form.elements.expect.value = draft.expect;
    const discard = Object.assign(document.createElement("a"), { href: location.pathname + location.search });
    discard.textContent = form.dataset.discardLabel;
    discard.dataset.discard = "";
    tell("warning", `${form.dataset.restored} `).append(discard);
  }
  form.dispatchEvent(new Event("input"));
}

let busy = null;
function setBusy(button) {
  busy?.removeAttribute("aria-busy");
  one("#busy")?.remove();
  busy = button;
  busy?.setAttribute("aria-busy", "true");
  if (!busy?.dataset.busy) return;
  const status = Object.assign(document.createElement("span"), { id: "busy", textContent: busy.dataset.busy });
  status.setAttribute("role", "status");
  busy.after(status);
}

// A restarted server has a new token, and a stopped one would replace the page with the browser's error.
async function send(button) {
  const response = await fetch("/csrf").catch(() => null);
  one(".notice.offline", form)?.remove();
  if (!response?.ok) {
    setBusy(null);
    return tell("error offline", form.dataset.offline).scrollIntoView({ block: "center" });
  }
  form.elements.csrf.value = (await response.json()).csrf;
  form.elements.sent.value = crypto.getRandomValues(new Uint32Array(1))[0];
  remember({ id: form.elements.sent.value, fields: button?.dataset.sends ?? "" });
  unsaved = false;
  checked = true;
  form.requestSubmit(button);
  checked = false;
}

let checked = false;
document.addEventListener("submit", (event) => {
  if (event.target.method !== "post" || checked) return;
  // A second click would meet the first one's change, and report it as a conflict.
  if (busy) return event.preventDefault();
  if (event.target === form) {
    event.preventDefault();
    send(event.submitter);
  } else if (form) {
    unsaved = false; // The draft is kept, and the owner chose to go.
  }
  setBusy(event.submitter ?? event.target);
});

document.addEventListener("click", (event) => {
  if (!form || !event.target.closest("[data-discard]")) return;
  store(key, null);
  unsaved = false;
});

addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
addEventListener("pageshow", (event) => {
  setBusy(null);
  if (event.persisted && form && !form.dataset.unsaved) location.reload();
});

forgetWhatWasSaved();
if (form) {
  form.addEventListener("input", () => remember());
  restore();
}

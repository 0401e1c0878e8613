// What every page has: the theme, the space, shortcuts, and quotes that open in place.
export const one = (selector, root = document) => root.querySelector(selector);
export const all = (selector, root = document) => [...root.querySelectorAll(selector)];
export const isTyping = (event) => event.target.matches("textarea, select, input:not([type=radio])");
export const isCommand = (event) => (event.ctrlKey || event.metaKey) && !event.altKey;

export function remember(name, value) {
  document.cookie = `wiki-${name}=${value}; path=/; max-age=31536000; samesite=strict`;
}

// A piece of a page from our own server, or a line that says why there is none.
export async function part(address, parameters = {}) {
  const url = new URL(address, location);
  for (const [name, value] of Object.entries(parameters)) url.searchParams.set(name, value);
  const holder = document.createElement("template");
  const response = await fetch(url).catch(() => null);
  if (response?.ok) {
    holder.innerHTML = await response.text();
  } else {
    const textContent = document.body.dataset.unreachable;
    holder.content.append(Object.assign(document.createElement("p"), { className: "quiet", textContent }));
  }
  return holder.content;
}

one("#theme").addEventListener("click", () => {
  const root = document.documentElement.dataset;
  const dark = root.theme ? root.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  remember("theme", (root.theme = dark ? "light" : "dark"));
});

one("#space").addEventListener("change", ({ target }) => {
  location.href = target.value ? `/?${new URLSearchParams({ space: target.value })}` : "/";
});

const menu = one("#menu");
const sidebar = one("#sidebar");
function showMenu(wanted) {
  const shown = wanted && menu.checkVisibility();
  if (!shown && menu.ariaExpanded === "true" && sidebar.contains(document.activeElement)) menu.focus();
  menu.ariaExpanded = shown;
  for (const covered of all("main, aside")) covered.inert = shown;
  // Not the filter, which would bring up a phone's keyboard.
  if (shown) (one("#tree [aria-current]") ?? one("a", sidebar)).focus();
}
menu.addEventListener("click", () => showMenu(menu.ariaExpanded !== "true"));
document.addEventListener("click", (event) => {
  if (![menu, sidebar].some((part) => event.composedPath().includes(part))) showMenu(false);
});
matchMedia("(max-width: 48rem)").addEventListener("change", () => showMenu(false));

if (/Mac|iP/.test(navigator.platform)) {
  for (const key of all("kbd.modified")) key.textContent = key.textContent.replace("Ctrl", "⌘");
}

document.addEventListener("keydown", (event) => {
  const act = (action) => (event.preventDefault(), action());
  const plain = !isTyping(event) && !event.ctrlKey && !event.metaKey && !event.altKey;
  const save = one("#editor button.primary"); // Saving over a newer version takes a click.
  if (isCommand(event) && event.key === "k") act(() => (showMenu(true), one("#filter").select()));
  else if (isCommand(event) && event.key === "s" && one("#editor")) act(() => save?.click());
  else if (plain && event.key === "/") act(() => one("#search").select());
  else if (plain && event.key === "e") one("#edit")?.click();
  else if (event.key === "Escape") showMenu(false);
});

for (const holder of all("[data-load]")) part(holder.dataset.load).then((content) => holder.append(content));

const quotes = new WeakMap();
document.addEventListener("click", async (event) => {
  const cite = event.target.closest("a.cite");
  // A note can give any link this class, so only the addresses of quotes are fetched.
  const ours = cite?.origin === location.origin && /^\/(inbox\/\w+\/)?source\//.test(cite.pathname);
  if (!ours || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (!quotes.has(cite)) {
    quotes.set(cite, part(cite.href, { part: 1 }).then((content) => content.firstElementChild));
  }
  const quote = await quotes.get(cite);
  const holder = cite.closest("li, .entry, .value");
  if (quote.isConnected) quote.remove();
  else if (holder) holder.insertBefore(quote, one(":scope > :is(ul, ol)", holder));
  else (cite.closest("table") ?? cite.parentElement).after(quote);
  cite.setAttribute("aria-expanded", quote.isConnected);
  if (!quote.isConnected) return;
  quote.tabIndex = -1;
  quote.onkeydown = ({ key }) => key === "Escape" && (cite.click(), cite.focus());
  quote.focus({ preventScroll: true });
  quote.scrollIntoView({ block: "nearest" });
  one(".quoted", quote)?.scrollIntoView({ block: "nearest" });
});

// The page tree, which loads one level at a time, and the filter that stands in for it.
import { all, one, part, remember } from "./frame.js";

const [tree, filter, filtered, scroller] = ["#tree", "#filter", "#filtered", ".scroller"].map((s) => one(s));
const store = `tree:${one("#space").value}`;
const opened = new Set(JSON.parse(sessionStorage.getItem(store) ?? "[]"));
const pathOf = (element) => element.closest("li").dataset.path;
const isOpen = (twist) => twist.getAttribute("aria-expanded") === "true";

async function unfold(twist, open) {
  const item = twist.closest("li");
  twist.setAttribute("aria-expanded", open);
  let list = one(":scope > ul", item);
  if (!list) {
    list = item.appendChild(document.createElement("ul"));
    list.append(await part(twist.dataset.level));
    await reopen(list);
  }
  list.hidden = !isOpen(twist);
}

function reopen(list) {
  const closed = all(".twist", list).filter((twist) => !isOpen(twist) && opened.has(pathOf(twist)));
  return Promise.all(closed.map((twist) => unfold(twist, true)));
}

function toggle(twist) {
  opened[isOpen(twist) ? "delete" : "add"](pathOf(twist));
  sessionStorage.setItem(store, JSON.stringify([...opened]));
  unfold(twist, !isOpen(twist));
}

async function reload() {
  const fresh = document.createElement("ul");
  fresh.append(await part(tree.dataset.url));
  await reopen(fresh);
  // Rows that are replaced for nothing would swallow the click that brought the window forward.
  const paths = (list) => all("li[data-path]", list).map((item) => pathOf(item) + one("a", item).title);
  if (one("li", fresh) && `${paths(fresh)}` !== `${paths(tree)}`) tree.replaceChildren(...fresh.children);
}

tree.addEventListener("click", async (event) => {
  const row = event.target.closest(".row");
  const more = event.target.closest("[data-more]");
  if (row && (event.target.closest(".twist") || pathOf(row).endsWith("/"))) {
    event.preventDefault();
    toggle(one(".twist", row));
  } else if (more && !more.disabled) {
    more.disabled = true;
    const rest = await part(more.dataset.more);
    const shown = new Set(all("li", tree).map(pathOf));
    for (const item of all("li[data-path]", rest)) if (shown.has(pathOf(item))) item.remove();
    more.parentElement.replaceWith(rest);
  }
});

one("#sort").addEventListener("change", ({ target }) => (remember("sort", target.value), reload()));
addEventListener("blur", () => addEventListener("focus", reload, { once: true })); // Back from an editor.
reopen(tree).then(() => one("[aria-current]", tree)?.scrollIntoView({ block: "nearest" }));

let filtering = Promise.resolve();
filter.addEventListener("input", () => {
  const typed = filter.value.trim();
  filtering = filtering.then(async () => {
    if (typed !== filter.value.trim()) return; // More was typed while the last answer was on its way.
    filtered.replaceChildren(typed && (await part(filter.dataset.url, { q: typed })));
    [tree.hidden, filtered.hidden] = [Boolean(typed), !typed];
  });
});

one("#sidebar").addEventListener("keydown", async (event) => {
  if (event.isComposing || !event.target.matches("#filter, .tree *")) return;
  const links = () => all(".row a", scroller).filter((link) => link.offsetParent);
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const row = event.target.closest(".row");
  const twist = row && one(".twist", row);
  if (step) {
    event.preventDefault();
    (links()[links().indexOf(row && one("a", row)) + step] ?? filter).focus();
  } else if (twist && event.key === (isOpen(twist) ? "ArrowLeft" : "ArrowRight")) {
    toggle(twist);
  } else if (event.key === "Enter" && !row && filter.value && event.target === filter) {
    await filtering;
    links()[0]?.click();
  }
});

// A page can be dropped on another page, or on the folder that holds its file.
let dragged = null;
function targetOf(event) {
  const row = event.target.closest(".row");
  if (!row || !dragged || dragged.contains(row)) return null;
  const folder = dragged.dataset.path.replace(/[^/]*$/, "");
  return !pathOf(row).endsWith("/") || pathOf(row) === folder ? row : null;
}
tree.addEventListener("dragstart", (event) => (dragged = event.target.closest?.("li")));
tree.addEventListener("dragend", () => ((dragged = null), one(".target")?.classList.remove("target")));
tree.addEventListener("dragover", (event) => {
  one(".target")?.classList.remove("target");
  targetOf(event)?.classList.add("target");
  if (targetOf(event)) event.preventDefault();
});
tree.addEventListener("drop", (event) => {
  event.preventDefault();
  const form = one("#drop");
  form.elements.page.value = dragged.dataset.path;
  form.elements.parent.value = pathOf(targetOf(event));
  form.requestSubmit();
});

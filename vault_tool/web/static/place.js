// Opens a page at the place that its address names: a heading, a block, or a search's match.
const letters = (text) => text.normalize("NFKC").toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
const within = (selector) => [...document.querySelectorAll(`article :is(${selector})`)];

function reach(element) {
  if (!element) return;
  for (const earlier of within(".reached")) earlier.classList.remove("reached");
  for (let above = element; above; above = above.parentElement) if (above.matches("details")) above.open = true;
  element.classList.add("reached");
  element.tabIndex = -1;
  element.focus({ preventScroll: true });
  element.scrollIntoView({ block: element.matches("h1, h2, h3, h4, h5, h6") ? "start" : "center" });
}

// Links spell a heading in many ways, which agree in their letters and digits.
function named(hash) {
  const id = new URLSearchParams(`id=${hash.slice(1)}`).get("id");
  const found = within("[id]");
  const anchor = found.find((each) => each.id === id) ?? found.find((each) => letters(each.id) === letters(id));
  if (!anchor?.matches("span:empty")) return anchor;
  const block = anchor.closest("p, li, tr") ?? anchor;
  // A block's id may stand by itself below the block.
  return block.textContent.trim() || block.querySelector("img") ? block : (block.previousElementSibling ?? block);
}

// The block that has most in common with a line of Markdown, in pairs of letters.
function likest(line) {
  const pairs = (text) => new Set([...letters(text)].map((letter, at, all) => letter + (all[at + 1] ?? "")));
  const wanted = [...pairs(line)];
  let [best, most] = [null, wanted.length / 3];
  for (const block of within("h1, h2, h3, h4, h5, h6, p, li, tr, pre, dd, summary")) {
    if (block.closest(".embed, .notice, .labels")) continue;
    const held = pairs(block.textContent);
    const score = wanted.filter((pair) => held.has(pair)).length * (1 - Math.min(held.size / wanted.length, 10) / 50);
    if (score > most) [best, most] = [block, score];
  }
  return best;
}

const line = document.querySelector("[data-match]")?.dataset.match;
const arrive = () => reach(location.hash ? named(location.hash) : line && likest(line));
addEventListener("hashchange", arrive);
// Going back keeps the reader's own place.
if (performance.getEntriesByType("navigation")[0]?.type !== "back_forward") addEventListener("load", arrive);

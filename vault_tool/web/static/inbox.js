// Reviewing by keyboard, and whole groups at once. Choices only fill in the form; applying it writes.
import { all, isCommand, isTyping, one } from "./frame.js";

const form = one("#review");
const radio = (item, choice) => one(`[type=radio][value="${choice}"]`, item);
// What failed a condition, takes something away or is red is decided one item at a time.
const plain = (root, choice) => all(".item[data-plain]", root).filter((item) => radio(item, choice));

// A choice that the owner made for one item outlasts the buttons for many.
const inBulk = new WeakSet();

function choose(input) {
  input.checked = true;
  input.dispatchEvent(new Event("input", { bubbles: true }));
}

function chooseAll(root, choice) {
  const open = plain(root, choice).filter((item) => inBulk.has(item) || radio(item, "").checked);
  for (const item of open) {
    radio(item, choice).checked = true;
    inBulk.add(item);
  }
  form.dispatchEvent(new Event("input"));
}

function count(event) {
  if (event?.target.type === "radio") inBulk.delete(event.target.closest(".item"));
  const chosen = all("[type=radio]:checked", form).filter((input) => input.value).length;
  one("#apply span").textContent = chosen ? `(${chosen})` : "";
  one("#apply").disabled = !chosen && !event; // A remark or a correction is worth sending alone.
}

function moveTo(item) {
  item?.focus({ preventScroll: true });
  item?.scrollIntoView({ block: "nearest" });
}

function onKey(event) {
  const items = all(".item");
  const item = event.target.closest(".item");
  const at = items.indexOf(item);
  if (event.isComposing) return;
  if (isCommand(event) && event.key === "Enter") return one("#apply").click();
  if (item && event.target.matches("input, textarea") && ["Enter", "Escape"].includes(event.key)) {
    event.preventDefault(); // Enter in a remark must not apply everything.
    return moveTo(item);
  }
  if (isTyping(event) || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "j") return moveTo(items[at + 1]);
  if (event.key === "k") return moveTo(items[Math.max(at - 1, 0)]);
  if (!item) return;
  const choice = { a: "approve", r: "reject", s: "" }[event.key.toLowerCase()];
  if (event.key === "A" || event.key === "R") {
    const group = item.closest(".group");
    chooseAll(group, choice);
    return moveTo(one(".item", group.nextElementSibling ?? group));
  }
  const numbered = all("[type=radio]:not([value=''])", item)[event.key - 1];
  const input = choice === undefined ? numbered : radio(item, choice);
  if (input) {
    choose(input);
    moveTo(items[at + 1]);
  }
}

if (one("#apply")) {
  for (const button of all("[data-group], [data-all]")) {
    const root = button.closest(".group") ?? form;
    const choice = button.dataset.group ?? button.dataset.all;
    button.hidden = plain(root, choice).length < 2;
    button.addEventListener("click", () => chooseAll(root, choice));
  }
  form.addEventListener("input", count);
  document.addEventListener("keydown", onKey);
  count();
}

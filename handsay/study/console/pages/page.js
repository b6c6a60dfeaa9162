// Shared by both pages. Text only ever reaches the page as text nodes.

export const byId = (id) => document.getElementById(id);

export function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

export function fill(texts) {
  for (const [id, text] of Object.entries(texts)) byId(id).textContent = text ?? "";
}

const listed = {};

// Rows are { text, key, aside, below, kind, value }. A list that has not changed is left alone, since a row that is
// replaced between the press and the release loses its click.
export function list(id, rows, selected = -1) {
  const box = byId(id);
  const content = JSON.stringify(rows);
  const before = listed[id] ?? {};
  if (content !== before.content) box.replaceChildren(...rows.map(item));
  listed[id] = { rows, content, selected };
  if (box.role !== "listbox") return;
  [...box.children].forEach((row, index) => Object.assign(row, { role: "option", ariaSelected: index === selected }));
  if (selected !== before.selected || content !== before.content) reveal(box, box.children[selected]);
}

function item({ text, key, aside, below, kind = "" }) {
  const words = element("span", text, ...(below ? [element("small", below)] : []));
  const parts = [key !== undefined && element("kbd", key), words, aside && element("small", aside)];
  return Object.assign(element("li", ...parts.filter(Boolean)), { className: kind });
}

// Within its list alone: on a phone, scrollIntoView would move the page from under the finger.
function reveal(box, row) {
  if (!row) return;
  box.scrollTop = Math.min(row.offsetTop, Math.max(box.scrollTop, row.offsetTop + row.offsetHeight - box.clientHeight));
}

export function onPick(id, action) {
  byId(id).classList.add("clickable");
  byId(id).addEventListener("click", ({ target, detail }) => {
    const index = [...byId(id).children].indexOf(target.closest("li"));
    if (index >= 0 && detail < 2) action(listed[id].rows[index].value); // a double click counts once
  });
}

export function onPress(actions) {
  for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
}

// A click on a button or a row leaves the keyboard where it was.
addEventListener("mousedown", (event) => event.target.closest("button, .clickable li") && event.preventDefault());

// A phone would cover half the page with its keyboard.
export const hasKeyboard = matchMedia("(hover: hover)").matches;

// Enter and Space belong to a button that Tab has reached, and shortcuts to the browser. Ctrl with Alt is AltGr.
export function isOurs({ target, key, metaKey, ctrlKey, altKey, isComposing }) {
  const onButton = target.closest?.("button") && (key === "Enter" || key === " ");
  return !(onButton || metaKey || (ctrlKey && !altKey) || isComposing || key === "Tab" || key === "Shift");
}

export const newId = () => crypto.randomUUID();

// What survives a reload. It is kept per secret, so that one study never shows in another.
export const recall = (name) => JSON.parse(sessionStorage.getItem(location.pathname + name));
export const keep = (name, value) => sessionStorage.setItem(location.pathname + name, JSON.stringify(value));

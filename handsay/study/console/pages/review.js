// Going through participants and turns, and correcting their signs. Nothing on screen changes until its data has
// come, and a correction is addressed from what is on screen.

import { allEdits, dropEdits, editOf, setEdit } from "./edits.js";
import { eventRows } from "./events.js";
import { dismiss, notify } from "./notices.js";
import { byId, fill, hasKeyboard, isOurs, keep, list, onPick, onPress, recall } from "./page.js";
import { changeSpeed, load, seek, step, toggle } from "./player.js";

const PATIENCE_MS = 10_000;
const POLL_MS = 2000;
const [line, chooser] = [byId("line"), byId("participant")];

let names = [];
let person = null; // with their turns
let number = 0; // of the turn on screen
let suggestions = [];
let outage = "";
let work = Promise.resolve();
let ahead = 0; // moves that are under way, and the keys that wait behind them
let astray = false; // one of those moves failed

const turn = () => person?.turns.find((each) => each.number === number);
const beside = (items, item, by) => items[Math.max(0, Math.min(items.length - 1, items.indexOf(item) + by))];

function inOrder(job) {
  work = work.then(job).catch((error) => notify("warning", `Could not open that. ${error.message}`)).then(render);
}

// What is typed just after a move is meant for the turn that it leads to, and so waits for it.
function afterMoves(action) {
  if (ahead) behindMoves(action);
  else action();
}

function behindMoves(job) {
  ahead += 1;
  inOrder(async () => {
    try {
      await job();
    } catch (error) {
      astray = true;
      throw error;
    } finally {
      ahead -= 1;
      astray &&= ahead > 0;
    }
  });
}

function move(job) {
  if (document.activeElement === line) line.select();
  behindMoves(job);
}

async function call(path, options) {
  const reply = await fetch(path, { ...options, signal: AbortSignal.timeout(PATIENCE_MS) }).catch(() => {
    throw new Error("The review program does not answer.");
  });
  if (reply.ok) return reply.json();
  const reason = reply.status === 403 ? "This address is out of date, or may only watch." : await reply.text();
  throw Object.assign(new Error(reason), { status: reply.status });
}

async function open(name, wanted) {
  const next = await call(`records/${name}`);
  const chosen = next.turns.find((each) => each.number === wanted) ?? next.turns[0];
  const replay = chosen ? await call(`records/${name}/${chosen.number}`) : null;
  [person, number] = [next, chosen?.number];
  keep("place", { name, number });
  play(replay);
}

function play(replay) {
  load(replay, `records/${person?.name}`);
  list("events", replay ? eventRows(replay) : []);
  const asked = (suggestions = []);
  if (!replay) return;
  // The recognizer may take a while, and the turn can be worked without it.
  const arrived = (found) => suggestions === asked && ((suggestions = found), render());
  call(`records/${person.name}/${number}/suggestions`).then(arrived, () => {});
}

// Whoever has withdrawn leaves the screen, with all that was typed about them.
async function refresh() {
  names = await call("records");
  const fresh = names.includes(person?.name) ? await call(`records/${person.name}`) : null;
  dropEdits((edit) => !names.includes(edit.name) || (edit.name === fresh?.name && edit.signer !== fresh.signer));
  if (person && fresh?.signer !== person.signer) {
    if (turn() || !fresh) notify("warning", `${person.name} has withdrawn, and is no longer shown.`);
    person = null;
    play(null);
  } else person = fresh;
  const place = recall("place");
  if (!person && names.length) await (names.includes(place?.name) ? open(place.name, place.number) : open(names[0]));
}

function poll() {
  inOrder(async () => {
    outage = await refresh().then(() => "", (error) => error.message);
    setTimeout(poll, POLL_MS);
  });
}

function render() {
  const shown = turn();
  const edit = shown && editOf(person, shown);
  const unsaved = allEdits().filter((each) => each !== edit).map((each) => `${each.name} turn ${each.turn}`).join(", ");
  const glossed = person?.turns.filter((each) => each.signs).length;
  const facts = [`task ${shown?.task}`, `condition ${shown?.condition}`, `${glossed} of ${person?.turns.length} turns have signs`];
  document.body.dataset.empty = !shown;
  fill({
    title: person ? `${person.label}, ${shown ? `turn ${number}` : "no turns"}` : "Nothing is recorded",
    facts: shown && [...facts, ...(shown.cut_off ? ["this turn was cut off"] : [])].join(" · "),
    trouble: [outage, unsaved && `Not saved: ${unsaved}.`].filter(Boolean).join(" "),
    "line-label": shown && `Signs of ${person.name}, turn ${number}${edit ? ": not saved yet" : ""}`,
    meant: shown?.meant || (shown?.answered ? "(not understood)" : ""),
    said: shown?.said,
    undo: `Undo: back to ${shown?.earlier || "no signs"}`,
  });
  byId("undo").hidden = typeof shown?.earlier !== "string";
  byId("signs").classList.toggle("unsaved", Boolean(edit));
  const text = edit?.text ?? shown?.signs ?? "";
  if (!ahead && line.value !== text) {
    line.value = text;
    if (document.activeElement === line) line.select();
  }
  if (chooser.textContent !== names.join("")) chooser.replaceChildren(...names.map((name) => new Option(name)));
  if (document.activeElement !== chooser) chooser.value = person?.name;
  list("turns", person?.turns.map(turnRow) ?? [], person?.turns.indexOf(shown));
  list("suggestions", suggestions.map(([signs, from], index) => ({ key: index + 1, text: signs, aside: from, value: signs })));
  byId("suggested").hidden = !suggestions.length;
}

function turnRow(each) {
  const edit = editOf(person, each);
  const text = each.said || each.meant || (each.answered ? "(not understood)" : "(no phrase)");
  const below = edit ? `Not saved: ${edit.text || "no signs"}` : each.signs;
  return { key: each.number, text, below, kind: edit ? "unsaved" : "", value: each.number };
}

function type(text) {
  if (turn()) setEdit(person, turn(), text);
  render();
}

function save() {
  line.blur();
  afterMoves(() => {
    const edit = turn() && editOf(person, turn());
    if (!edit) return;
    const [what, was] = [`${edit.name} turn ${edit.turn}`, turn().signs];
    if (astray) return notify("warning", `Not saved, as ${what} may not be the turn that you meant.`, what);
    notify("pending", `Saving ${what}…`, what);
    inOrder(() => store(edit, was, what));
  });
}

async function store({ id, name, signer, turn, text }, was, what) {
  try {
    const fresh = await call(`records/${name}/${turn}`, { method: "POST", body: JSON.stringify({ id, signer, text, was }) });
    dropEdits((each) => each.id === id);
    if (person?.signer === signer) person = fresh;
    notify("good", `Saved ${what}: ${fresh.turns.find((each) => each.number === turn).signs || "no signs"}`, what);
  } catch (error) {
    const again = error.status === 404 ? "" : " Save tries again.";
    notify("warning", `${error.status ? "Not saved" : "Not known to be saved"}: ${what}. ${error.message}${again}`, what);
  }
}

function saveOrEdit() {
  if (document.activeElement === line || (!ahead && turn() && editOf(person, turn()))) return save();
  line.focus();
  line.select();
}

function suggest(signs) {
  if (!signs || ahead) return;
  type(signs);
  if (hasKeyboard) line.focus();
}

function dropEdit() {
  line.blur();
  dismiss((each) => each.kind !== "pending");
  afterMoves(() => type(turn()?.signs));
}

function undo({ detail }) {
  if (ahead || detail > 1) return; // a double click would undo the undoing
  type(turn().earlier);
  save();
}

const moveTurn = (by) => move(() => turn() && open(person.name, beside(person.turns, turn(), by).number));
const movePerson = (by) => move(() => names.length && open(beside(names, person?.name, by)));

const ALWAYS = {
  Enter: saveOrEdit,
  Escape: dropEdit,
  ArrowUp: () => moveTurn(-1),
  ArrowDown: () => moveTurn(1),
  PageUp: () => movePerson(-1),
  PageDown: () => movePerson(1),
};
const BROWSING = {
  ...ALWAYS,
  ...Object.fromEntries([..."123456789"].map((key) => [key, () => suggest(suggestions[key - 1]?.[0])])),
  ArrowLeft: () => step(-1),
  ArrowRight: () => step(1),
  Home: () => seek(-Infinity),
  " ": toggle,
  "-": () => changeSpeed(-1),
  "+": () => changeSpeed(1),
  "=": () => changeSpeed(1),
};

document.addEventListener("keydown", (event) => {
  const action = (document.activeElement === line ? ALWAYS : BROWSING)[event.key];
  if (!action || !isOurs(event) || event.altKey || event.target.closest("select")) return;
  event.preventDefault();
  if (!(event.repeat && event.key === "Enter")) action();
});
line.addEventListener("input", () => afterMoves(type.bind(null, line.value)));
chooser.addEventListener("change", () => {
  const name = chooser.value;
  chooser.blur();
  move(() => open(name));
});
onPress({ save, undo, previous: () => moveTurn(-1), next: () => moveTurn(1) });
onPick("turns", (wanted) => {
  const { name } = person;
  move(() => open(name, wanted));
});
onPick("suggestions", suggest);
onPick("events", seek);
poll();

// The wizard's one line of input, and the keys and buttons that work on it.

import { atTurn, here, openTake, turnsOf, turnToGloss } from "./aim.js";
import { link } from "./link.js";
import { dismiss, notify } from "./notices.js";
import { outbox } from "./outbox.js";
import { byId, fill, hasKeyboard, isOurs, keep, list, onPick, onPress, recall } from "./page.js";
import { now, show, showOffline } from "./watch.js";

const MODE_KEYS = { "/": "gloss", "#": "mark", "!": "end_task" };
const SEND_LABELS = { answer: "Send", gloss: "Save", mark: "Save", end_task: "End it" };
// `aim` is fixed when the wizard begins. An answer that is begun between takes gets the next one.
const BLANK = { mode: "answer", text: "", aim: null };
const NOTHING_FOUND = { query: "", phrases: [], selected: 0 };

const line = byId("line");
let snapshot = null;
let draft = recall("draft") ?? BLANK;
let found = NOTHING_FOUND;
let sought = null; // the query that the server is working on

const socket = link("socket", {
  opened: () => commands.resend(),
  received(data) {
    const message = JSON.parse(data);
    if (message.snapshot) return update(message);
    [found, sought] = [{ query: sought, phrases: message.found, selected: 0 }, null];
    render();
  },
  lost() {
    sought = null;
    showOffline();
  },
});
const commands = outbox(socket.send, giveBack);

const isBlank = () => draft.mode === "answer" && !draft.text;
const query = () => (draft.mode === "answer" ? draft.text.trim() : "");
const focus = () => line.focus({ preventScroll: hasKeyboard });

// It is selected, so that Enter tries it again and any other key goes on as if the line were empty.
function giveBack(text) {
  if (!isBlank()) return;
  typeText(text);
  line.select();
}

function update({ snapshot: next, receipts, now: sentAt, acting }) {
  const before = snapshot;
  snapshot = next;
  show(snapshot, sentAt);
  document.body.dataset.role = acting ? "wizard" : "observer";
  document.title = `handsay: ${acting ? "wizard's console" : "observing"}`;
  receipts.forEach(commands.settle);
  if (before && before.participant !== snapshot.participant) welcome();
  else if (before && before.take !== snapshot.take && acting) noteNewTake(before);
  if (query() && !draft.aim) setDraft({ ...draft, aim: openTake(snapshot) });
  if (snapshot.closed) {
    socket.end();
    commands.abandon();
    dropDraft();
  }
  line.disabled = snapshot.closed || !acting;
  byId("controls").inert = byId("offers").inert = line.disabled;
  if (!before && hasKeyboard) focus();
  render();
}

function welcome() {
  dismiss((each) => each.kind === "good");
  notify("good", `New participant: ${snapshot.participant}`);
  keep("last", "");
  dropDraft();
}

function dropDraft() {
  if (draft.text) notify("warning", `Not sent, as that sitting is over: ${draft.text}`);
  setDraft(BLANK);
}

function noteNewTake(before) {
  if (before.turn === snapshot.turn) {
    dismiss((each) => each.kind === "good");
    if (before.answer !== null) notify("warning", "The take was restarted, so your answer is gone. Answer again.");
  }
  if (query() && draft.aim && draft.aim.take !== snapshot.take) {
    notify("warning", "A new take began while you were typing. Esc clears the line.");
  }
}

function setDraft(next) {
  if (next.text !== draft.text) found = { ...found, selected: 0 };
  keep("draft", (draft = next));
  render();
}

function render() {
  if (!snapshot) return;
  if (!query()) found = NOTHING_FOUND;
  if (line.value !== draft.text) line.value = draft.text;
  document.body.dataset.mode = draft.mode;
  for (const mode of Object.keys(SEND_LABELS)) byId(`mode-${mode}`).ariaPressed = mode === draft.mode;
  line.readOnly = draft.mode === "end_task";
  const glossed = draft.mode === "gloss" ? draft.aim.turn : turnToGloss(snapshot)?.turn;
  const turns = turnsOf(snapshot).toReversed();
  line.placeholder = (draft.mode === "gloss" && turns.find((row) => row.turn === glossed)?.signs) || "";
  fill({ mode: prompt(turns), send: SEND_LABELS[draft.mode], "gloss-turn": glossed ? ` of turn ${glossed}` : "" });

  const turnRow = (row) => ({ key: row.turn, text: row.about || "…", below: row.signs, value: row });
  list("turns", turns.map(turnRow), draft.mode === "gloss" ? turns.findIndex((row) => row.turn === glossed) : -1);
  const offer = (phrase, key) => ({ key, text: phrase.shown, aside: phrase.signs, value: phrase });
  const notUnderstood = { key: 0, text: "(not understood)", value: { text: "", shown: "" } };
  list("found", found.phrases.map((phrase) => offer(phrase)), found.selected);
  list("hotkeys", [...snapshot.hotkeys.map((phrase, index) => offer(phrase, index + 1)), notUnderstood]);
  list("shadow", snapshot.shadow.slice(0, 3).map((phrase, index) => offer(phrase, index ? undefined : ".")));
  byId("matching").hidden = byId("as-written").hidden = !query();
  byId("ready-made").hidden = Boolean(query());
  byId("guesses").hidden = ["", "wizard"].includes(snapshot.source);
  byId("no-match").hidden = found.query !== query() || found.phrases.length > 0;
  find();
}

function prompt(turns) {
  const { mode, aim } = draft;
  if (mode === "mark") return "A note on this moment, if you have one";
  if (mode === "end_task") return `End the task ${aim.task}? Enter ends it, and Esc goes back`;
  if (mode === "answer") return "Find a phrase in English, or by GLOSSES in capitals";
  const about = turns.find((row) => row.turn === aim.turn)?.about;
  return aim.turn ? `Signs of turn ${aim.turn}${about ? `: ${about}` : ""} (‹ or ↑ goes back a turn)` : "There is no turn yet";
}

// One search at a time, so that fast typing builds no queue ahead of the answer.
function find() {
  const text = query();
  if (text !== found.query && sought === null && socket.send(JSON.stringify({ do: "find", text }))) sought = text;
}

function give(action, text, shown = text) {
  const aim = draft.aim ?? openTake(snapshot) ?? here(snapshot);
  if (query()) keep("last", draft.text);
  commands.add({ do: action, text, at: now(), ...aim }, shown, query() && draft.text);
  setDraft(BLANK);
}

// By key or by click. Signs or a note that are half typed stay on the line.
function answerWith(phrase, otherwise) {
  if (!phrase) return notify("warning", otherwise);
  const other = draft.mode !== "answer" && draft;
  if (other) draft = BLANK;
  give("answer", phrase.text, phrase.shown);
  if (other) setDraft(other);
}

function enter(asWritten = false) {
  if (draft.mode !== "answer") return give(draft.mode, draft.text);
  if (!query()) return;
  if (asWritten) return give("answer", query());
  // The list may be a key or two behind the line. Unless the wizard picked from it, the server searches afresh.
  const picked = (found.query === query() || found.selected > 0) && found.phrases[found.selected];
  if (picked) answerWith(picked);
  else give("answer_best", query());
}

function begin(mode, turn = turnToGloss(snapshot)) {
  if (line.disabled) return;
  // A mark is for the moment that it was begun, however long its note takes to type.
  const aims = { gloss: atTurn(snapshot, turn), mark: { ...here(snapshot), at: now() }, end_task: here(snapshot) };
  if (mode !== draft.mode && draft.text) keep("last", draft.text);
  if (mode !== draft.mode) setDraft({ mode, text: "", aim: aims[mode] ?? null });
  else if (mode === "gloss") setDraft({ ...draft, aim: aims.gloss });
  if (mode !== "end_task") focus();
}

function move(step) {
  const within = (items, index) => Math.max(0, Math.min(items.length - 1, index));
  if (draft.mode === "gloss") {
    const turns = turnsOf(snapshot);
    return begin("gloss", turns[within(turns, turns.findIndex((row) => row.turn === draft.aim.turn) + step)]);
  }
  if (isBlank() && step < 0) return typeText(recall("last") ?? "");
  found = { ...found, selected: within(found.phrases, found.selected + step) };
  render();
}

function typeText(text) {
  if (draft.mode !== "answer") setDraft({ ...draft, text });
  else setDraft(text ? { ...draft, text, aim: draft.aim ?? openTake(snapshot) } : BLANK);
}

function clear() {
  setDraft(BLANK);
  dismiss((each) => each.kind !== "pending");
}

function actionOf({ key, shiftKey }) {
  if (key === "Enter") return () => enter(shiftKey);
  if (key === "Escape") return clear;
  if (key === "ArrowUp" || key === "ArrowDown") return () => move(key === "ArrowUp" ? -1 : 1);
  if (key === "/" && draft.mode === "gloss" && !draft.text) return () => move(-1);
  const isFree = draft.mode === "answer" && line.selectionEnd - line.selectionStart === draft.text.length;
  const action = isFree && onFreeLine(key);
  return action && (() => (setDraft(BLANK), action()));
}

function onFreeLine(key) {
  if (key === "0") return () => give("answer", "");
  if (/^[1-9]$/.test(key)) return () => answerWith(snapshot.hotkeys[key - 1], `No phrase is on key ${key}.`);
  if (key === ".") return () => answerWith(snapshot.shadow[0], "The recognizer has no phrase to approve.");
  if (key in MODE_KEYS) return () => begin(MODE_KEYS[key]);
  return null;
}

document.addEventListener("keydown", (event) => {
  if (line.disabled || !isOurs(event)) return;
  focus();
  const action = actionOf(event);
  if (!action) return;
  event.preventDefault();
  if (!event.repeat || event.key.startsWith("Arrow")) action();
});
line.addEventListener("input", () => typeText(line.value));
for (const mode of Object.keys(SEND_LABELS)) onPress({ [`mode-${mode}`]: () => begin(mode) });
onPress({ send: () => enter(), "as-written": () => enter(true), earlier: () => move(-1), later: () => move(1) });
for (const id of ["found", "hotkeys", "shadow"]) onPick(id, answerWith);
onPick("turns", (row) => begin("gloss", row));

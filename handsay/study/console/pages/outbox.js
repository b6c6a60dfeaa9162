// Commands that have no receipt yet. Each is sent until it has one, even across a reload: the study takes an id once.

import { notify } from "./notices.js";
import { keep, newId, recall } from "./page.js";

const RESEND_MS = 1000;

export function outbox(send, giveBack) {
  let waiting = recall("outbox") ?? [];

  function post(entry) {
    const state = send(JSON.stringify(entry.command)) ? "Not saved yet" : "Waiting for the connection";
    notify("pending", `${state}: ${describe(entry.command, entry.shown)}`, entry.command.id);
  }

  // `shown` is its text as the wizard saw it, and `typed` what they typed, if they did.
  function add(command, shown, typed) {
    const entry = { command: { ...command, id: newId() }, shown, typed };
    keep("outbox", (waiting = [...waiting, entry]));
    post(entry);
  }

  function settle({ id, outcome, text, again }) {
    const entry = waiting.find(({ command }) => command.id === id);
    if (!entry) return;
    keep("outbox", (waiting = waiting.filter((each) => each !== entry)));
    if (outcome !== "refused") return notify("good", `${VERDICTS[outcome]}: ${describe(entry.command, text)}`, id);
    notify("warning", `Refused: ${describe(entry.command, entry.shown)}. ${text}`, id);
    if (again && entry.typed) giveBack(entry.typed);
  }

  function abandon() {
    for (const { command, shown } of waiting) {
      notify("warning", `Not known to be saved, as the study has ended: ${describe(command, shown)}`, command.id);
    }
    keep("outbox", (waiting = []));
  }

  setInterval(() => waiting.forEach(post), RESEND_MS);
  return { add, settle, abandon, resend: () => waiting.forEach(post) };
}

const VERDICTS = { stored: "Saved", unkept: "Done, but not kept" };

function describe(command, text) {
  const turn = command.turn ? ` for turn ${command.turn}` : "";
  if (command.do === "end_task") return `the end of the task ${command.task}`.trim();
  if (command.do === "mark") return text ? `the mark “${text}”` : "a mark";
  if (command.do === "gloss") return `the signs “${text}”${turn}`;
  return `${text ? `the answer “${text}”` : "“not understood”"}${turn}`;
}

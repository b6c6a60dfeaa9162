// What wizard and observer both see: the pictures, where the sitting stands, and the timer.

import { link } from "./link.js";
import { byId, fill, list } from "./page.js";
import { paint } from "./pictures.js";

const PICTURES = ["hat", "face", "hud"];
const PICTURE_MS = 40;
const GIVE_UP_MS = 30_000;
const PHASES = {
  ready: "Ready",
  signing: "Signing",
  waiting: "Waiting",
  answered: "Answered",
  choosing: "Choosing",
  speaking: "Speaking",
};
const STAGES = {
  waiting: "Not begun",
  consent: "Consent",
  briefing: "Reading the task",
  ratings: "Rating the task",
  debrief: "Debrief",
  done: "Finished",
  left: "Stopped early",
};

let shown = {};
let heardAt = performance.now();
let clockOffset = -Infinity;

// By the study's clock. A message can only come late, so the one that puts that clock furthest ahead is the truest.
export const now = () => performance.now() / 1000 + clockOffset;

export function show(snapshot, sentAt) {
  [shown, heardAt] = [snapshot, performance.now()];
  clockOffset = Math.max(clockOffset, sentAt - heardAt / 1000);
  const { stage, phase, take, source, answer, marks } = snapshot;
  Object.assign(document.body.dataset, { stage, phase, take });
  fill({
    phase: STAGES[stage] ?? (source === "recognizer" && phase === "waiting" ? "Recognizing" : PHASES[phase]),
    task: headline(snapshot),
    facts: facts(snapshot).filter(Boolean).join(" · "),
    kept: keeping(snapshot.kept),
    trouble: snapshot.trouble,
    answer: answer === "" ? "(not understood)" : answer,
    "shadow-fault": snapshot.shadow_fault && `The recognizer could not read this take: ${snapshot.shadow_fault}`,
    performing: snapshot.performing,
    wanted: snapshot.wanted,
    "mark-count": marks.length,
  });
  byId("kept").classList.toggle("warning", snapshot.kept?.events === false);
  byId("simulated").hidden = !snapshot.simulated;
  const where = (mark) => (mark.turn ? `turn ${mark.turn}` : [mark.task, mark.stage].filter(Boolean).join(", "));
  list("marks", marks.map((mark) => ({ text: mark.text || "(no note)", aside: where(mark) })).reverse());
  if (snapshot.closed) pictures.end();
}

function headline({ stage, closed, participant, task_text, trouble }) {
  const saved = trouble ? "" : " All that may be kept is saved.";
  if (stage === "done") return `${participant}'s sitting is finished.${saved}`;
  if (stage === "left") return `${participant}'s sitting stopped early.${saved}`;
  if (closed) return "The study has ended.";
  if (stage === "consent") return `New sitting: ${participant} is being asked for consent.`;
  if (stage === "debrief") return `${participant} is reading the debrief.`;
  return task_text || "Waiting for the sitting to begin.";
}

function progress({ turn, turns_done, turns_wanted, started_at }) {
  const outOf = turns_wanted ? ` of ${turns_wanted}` : "";
  if (started_at === null) return `turns done: ${turns_done}${outOf}`;
  return `turn ${turns_done + 1}${outOf}${turn === turns_done + 1 ? "" : ` (turn ${turn} in the record)`}`;
}

function facts(snapshot) {
  const { stage, task } = snapshot;
  return [
    snapshot.participant + (snapshot.simulated ? " (simulated)" : ""),
    task && `task ${snapshot.task_number} of ${snapshot.task_count}: ${task}`,
    stage === "task" && progress(snapshot),
    snapshot.condition && `condition ${snapshot.condition}`,
    snapshot.source === "recognizer" && "the recognizer answers by itself",
  ];
}

function keeping(kept) {
  if (!kept) return "Nothing is kept until consent is given.";
  const kinds = (wanted) => Object.keys(kept).filter((kind) => kept[kind] === wanted).join(", ");
  const unkept = kinds(false) && ` Not keeping: ${kinds(false)}.`;
  return `Keeping: ${kinds(true) || "nothing"}.${unkept}${kept.events ? "" : " Signs and marks cannot be saved."}`;
}

export function showOffline() {
  document.body.dataset.phase = "offline";
  fill({ phase: performance.now() - heardAt < GIVE_UP_MS ? "Reconnecting…" : "No connection: is the study running?" });
}

setInterval(() => {
  const since = (time) => `${Math.max(0, now() - time).toFixed(1)} s`;
  const { phase } = document.body.dataset;
  fill({
    timer: shown.started_at && phase !== "offline" ? since(shown.started_at) : "",
    waited: phase === "waiting" && shown.stopped_at ? `for ${since(shown.stopped_at)}` : "",
  });
}, 100);

let painting = Promise.resolve();
const pictures = link("pictures", {
  opened: () => pictures.send("more"),
  received(data) {
    if (typeof data === "string") painting.then(() => setTimeout(() => pictures.send("more"), PICTURE_MS));
    else painting = painting.then(() => paint(PICTURES[new Uint8Array(data)[0]], new Blob([data.slice(1)])));
  },
});

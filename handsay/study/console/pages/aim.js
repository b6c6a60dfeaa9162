// What a command is about: the participant, task, turn and take that were on the wizard's screen.

const ANSWERABLE = ["signing", "waiting", "answered"];

export const here = ({ participant, stage, task, turn }) => ({ participant, stage, task, turn, take: 0 });

// Null if nobody waits for an answer.
export const openTake = (snapshot) =>
  snapshot.stage === "task" && ANSWERABLE.includes(snapshot.phase) ? { ...here(snapshot), take: snapshot.take } : null;

// Oldest first. The newest may not be on disk yet, and so be missing from the snapshot's list.
export function turnsOf({ turns, turn, task }) {
  const unlisted = turn && turns.every((each) => each.turn !== turn);
  return unlisted ? [...turns, { turn, task, about: "", signs: "" }] : turns;
}

// Signs are mostly noted just after answering, by when the next turn may have begun.
export function turnToGloss(snapshot) {
  const [latest, before] = turnsOf(snapshot).toReversed();
  const justBegun = snapshot.phase === "signing" && snapshot.answer === null;
  return justBegun && before?.task === latest.task && !before.signs ? before : latest;
}

export const atTurn = (snapshot, row) => ({ ...here(snapshot), ...(row && { task: row.task, turn: row.turn }) });

// Signs that were typed and are not saved yet. Each stays with its own turn until it is saved or dropped.

import { keep, newId, recall } from "./page.js";

let edits = recall("edits") ?? [];

const isOf = (person, turn) => (edit) => edit.signer === person.signer && edit.turn === turn.number;

export const editOf = (person, turn) => edits.find(isOf(person, turn));
export const allEdits = () => edits;

// Its id lasts as long as its text, so that trying again cannot store it twice.
export function setEdit(person, turn, text) {
  dropEdits(isOf(person, turn));
  if (text === turn.signs) return;
  edits = [...edits, { id: newId(), name: person.name, signer: person.signer, turn: turn.number, text }];
  keep("edits", edits);
}

export function dropEdits(isOver) {
  keep("edits", (edits = edits.filter((edit) => !isOver(edit))));
}

addEventListener("beforeunload", (event) => edits.length && event.preventDefault());

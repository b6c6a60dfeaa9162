// What became of each thing that was done. Several stand at once, so that a success never hides a failure.

import { list } from "./page.js";

const SECONDS = { good: 5, warning: 20, pending: Infinity };
const MOST_GOOD = 2;
let notices = [];

const age = (notice) => (performance.now() - notice.at) / 1000;
// A fresh failure stands above all else. Later it makes way for news, but stays to be read.
const urgency = (notice) => (notice.kind !== "warning" ? 0 : age(notice) < SECONDS.good ? 1 : -1);

// One with the same id takes the place of the earlier one.
export function notify(kind, text, id = text) {
  notices = [{ kind, text, id, at: performance.now() }, ...notices.filter((each) => each.id !== id)];
  const older = notices.filter((each) => each.kind === "good").slice(MOST_GOOD);
  dismiss((each) => older.includes(each));
}

export function dismiss(isOver) {
  notices = notices.filter((each) => !isOver(each));
  list("notices", notices.toSorted((one, other) => urgency(other) - urgency(one)).map(({ text, kind }) => ({ text, kind })));
}

setInterval(() => dismiss((each) => age(each) > SECONDS[each.kind]), 500);

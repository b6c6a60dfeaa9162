// What became of each thing that was done. Several stand at once, so that a success never hides a failure.

import { list } from "./page.js";

const SECONDS = { good: 5, warning: 20, pending: Infinity };
const MOST_GOOD = 2;
let notices = [];

// One with the same id takes the place of the earlier one.
export function notify(kind, text, id = text) {
  const until = performance.now() + SECONDS[kind] * 1000;
  notices = [{ kind, text, id, until }, ...notices.filter((each) => each.id !== id)];
  const older = notices.filter((each) => each.kind === "good").slice(MOST_GOOD);
  dismiss((each) => older.includes(each));
}

export function dismiss(isOver) {
  notices = notices.filter((each) => !isOver(each));
  const failuresFirst = notices.toSorted((one, other) => (other.kind === "warning") - (one.kind === "warning"));
  list("notices", failuresFirst.map(({ text, kind }) => ({ text, kind })));
}

setInterval(() => dismiss((each) => each.until < performance.now()), 500);

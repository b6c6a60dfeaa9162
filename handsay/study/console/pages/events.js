// A turn's events, in words.

const numbered = (phrases) => phrases.map((text, index) => `${index + 1}. ${text}`).join("\n");

const WORDS = {
  started: () => ["Start press"],
  restarted: () => ["Restarted"],
  stopped: () => ["Stop press"],
  answered: (data) => [data.new ? "The wizard wrote a new phrase" : "The wizard answered", data.text || "not understood"],
  seeded: ({ error }) => ["Error on purpose", error === "lower" ? "put lower in the list" : "left out of the list"],
  shadow: ({ signs, phrases }) => [`The recognizer read ${signs || "no signs"}`, numbered(phrases.slice(0, 3))],
  shadow_failed: ({ text }) => ["The recognizer failed", text],
  listed: ({ phrases }) => ["List shown", numbered(phrases)],
  chosen: ({ rank, text }) => [`Chose number ${rank}`, text],
  sounded: ({ text }) => ["Spoken", text],
  unspoken: ({ text }) => ["Could not be spoken", text],
  ended: (data) => [data.cut_off ? "Cut off" : "Ended"],
  glossed: ({ signs }) => ["Signs noted", signs || "none"],
  mark: ({ text }) => ["Mark", text],
};

export function eventRows({ events, start, end }) {
  return events.map(({ time, kind, data }) => {
    const [text, below] = WORDS[kind]?.(data) ?? [kind.replaceAll("_", " "), data.text];
    return { text, below, aside: time > end ? "later" : `${(time - start).toFixed(1)} s`, value: time };
  });
}

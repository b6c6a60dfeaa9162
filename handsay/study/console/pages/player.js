// Plays one turn's pictures and sensor traces on the record's clock.

import { byId, element, fill, onPress } from "./page.js";
import { paint, showOnly, wipe } from "./pictures.js";

const STEP_SECONDS = 1 / 15; // one picture
const GAP_SECONDS = 0.5; // a line is broken where the readings stopped for longer
const speed = byId("speed");

let turn = null;
let cameras = {};
let [time, playing, lastFrame] = [0, false, 0];

export function load(replay, address) {
  turn = replay && { ...replay, address };
  const filmed = Object.keys(turn?.pictures ?? {}).filter((name) => turn.pictures[name].length);
  cameras = Object.fromEntries(filmed.map((name) => [name, {}]));
  wipe();
  showOnly(filmed);
  byId("lanes").replaceChildren(...(turn?.traces.map(lane) ?? []));
  if (turn) [time, playing] = [turn.start, true];
  draw();
}

export function toggle() {
  if (turn && time >= turn.end) time = turn.start;
  playing = !playing;
  draw();
}

export function seek(moment) {
  if (turn) [time, playing] = [Math.max(turn.start, Math.min(turn.end, moment)), false];
  draw();
}

export const step = (pictures) => seek(time + pictures * STEP_SECONDS);

export function changeSpeed(by) {
  speed.selectedIndex = Math.max(0, Math.min(speed.length - 1, speed.selectedIndex + by));
}

const shareOf = (moment) => (moment - turn.start) / (turn.end - turn.start || 1);
const seekShare = (share) => turn && seek(turn.start + share * (turn.end - turn.start));

function lane({ label, points }) {
  const readings = points.map(([, reading]) => reading);
  const [low, high] = [Math.min(...readings), Math.max(...readings)];
  const strokes = points.map(([moment, reading], index) => {
    const joined = index && moment - points[index - 1][0] < GAP_SECONDS;
    const point = `${shareOf(moment)} ${0.95 - (0.9 * (reading - low)) / (high - low || 1)}`;
    return joined ? `L${point}` : `M${point}h0`; // h0 makes a lone reading show as a dot
  });
  const [plot, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  plot.setAttribute("viewBox", "0 0 1 1");
  plot.setAttribute("preserveAspectRatio", "none");
  path.setAttribute("d", strokes.join(""));
  plot.append(path);
  plot.addEventListener("click", ({ clientX }) => {
    const { left, width } = plot.getBoundingClientRect();
    seekShare((clientX - left) / width);
  });
  const title = `${label}: ${+low.toPrecision(3)} to ${+high.toPrecision(3)}`;
  return Object.assign(element("li", element("span", label), plot), { title });
}

// One request at a time for each camera: a slow disk drops pictures, and does not slow the replay.
async function showPicture(name, camera) {
  const wanted = turn.pictures[name].findLast((moment) => moment <= time) ?? turn.pictures[name][0];
  if (camera.busy || wanted === camera.shown) return;
  Object.assign(camera, { busy: true, shown: wanted });
  const jpeg = await fetch(`${turn.address}/${name}/${wanted}`).then((reply) => reply.blob()).catch(() => null);
  await paint(name, jpeg, () => cameras[name] === camera);
  camera.busy = false;
  draw();
}

function draw() {
  if (!turn) return;
  for (const [name, camera] of Object.entries(cameras)) showPicture(name, camera);
  byId("position").value = shareOf(time);
  byId("lanes").style.setProperty("--played", shareOf(time));
  fill({ timer: `${(time - turn.start).toFixed(1)} s`, play: playing ? "Pause" : "Play" });
}

function frame(now) {
  if (turn && playing) {
    time = Math.min(turn.end, time + ((now - lastFrame) / 1000) * speed.value);
    playing = time < turn.end;
    draw();
  }
  lastFrame = now;
  requestAnimationFrame(frame);
}

onPress({ play: toggle, back: () => step(-1), forward: () => step(1) });
byId("position").addEventListener("input", ({ target }) => seekShare(target.valueAsNumber));
speed.addEventListener("change", () => speed.blur());
requestAnimationFrame(frame);

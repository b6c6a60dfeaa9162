// The pictures of either page. One of them is large, and a click makes another so.

import { byId, keep, recall } from "./page.js";

const PREFERRED = ["face", "hat", "hud"]; // signs are read best from the front
const figures = [...document.querySelectorAll("#pictures figure")];
const nameOf = (figure) => figure.querySelector("canvas").id;

export async function paint(name, jpeg, isStillWanted = () => true) {
  const picture = await createImageBitmap(jpeg).catch(() => null);
  if (!picture || !isStillWanted()) return;
  const canvas = Object.assign(byId(name), { width: picture.width, height: picture.height });
  canvas.getContext("2d").drawImage(picture, 0, 0);
  picture.close();
  if (canvas.parentElement.hidden) showOnly([name, ...present()]);
}

export function showOnly(names) {
  const large = [recall("large"), ...PREFERRED].find((name) => names.includes(name));
  for (const figure of figures) {
    figure.hidden = !names.includes(nameOf(figure));
    figure.classList.toggle("large", nameOf(figure) === large);
  }
  byId("pictures").dataset.count = names.length;
}

export function wipe() {
  for (const figure of figures) byId(nameOf(figure)).width = 0;
}

const present = () => figures.filter((figure) => !figure.hidden).map(nameOf);

for (const figure of figures) {
  figure.addEventListener("click", () => {
    keep("large", nameOf(figure));
    showOnly(present());
  });
}
showOnly([]);

// Asks where the four corners of a board lie in a picture.

import { ask, button, display, find, input, show, svg, write } from './dom.js';
import { text } from './settings.js';

/** @import { Corners } from './types.js' */

const image = find('corners-image', HTMLImageElement), marks = find('corners-marks', SVGSVGElement);

/** @type {Corners} */
let corners = [];
/** The corner under the finger. */
let held = -1;
/** The dialog may be answered with no corner at all. */
let optional = false;

function draw() {
  const { naturalWidth: width, naturalHeight: height } = image, r = Math.max(width, height) / 40;
  const points = corners.map(([x, y]) => /** @type {const} */ ([x * width, y * height]));
  marks.setAttribute('viewBox', `0 0 ${width} ${height}`);
  marks.replaceChildren(
    ...(points.length > 1 ? [svg('path', { class: 'lattice red', d: `M${points.slice(0, 2).join(' ')}` })] : []),
    ...points.flatMap(([cx, cy], i) => [r, r / 10].map((radius) => svg('circle', { class: `lattice corner ${i < 2 ? 'red' : ''}`, cx, cy, r: radius }))));
  write({ 'corners-hint': text().cornerSteps[Math.floor(corners.length / 2)] ?? '' });
  button('apply-corners').disabled = corners.length !== 4 && !(optional && !corners.length);
}

/** @type {(event: PointerEvent) => [number, number]} */
function at({ clientX, clientY }) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(marks.getScreenCTM()?.inverse());
  return [x / image.naturalWidth, y / image.naturalHeight];
}

/** As a share of the picture: a tap so near a corner takes that one. */
const reach = 0.06;

marks.onpointerdown = (event) => {
  const [x, y] = at(event), distances = corners.map((corner) => Math.hypot(corner[0] - x, corner[1] - y)), least = Math.min(...distances);
  held = least < reach || corners.length === 4 ? distances.indexOf(least) : corners.length;
  corners[held] = [x, y];
  draw();
};
marks.onpointermove = (event) => {
  if (held < 0 || !event.buttons) return;
  corners[held] = at(event);
  draw();
};
marks.onpointerup = () => { held = -1; };
image.onload = draw;

/**
 * Shows a picture, and reports whether the action on its corners was done. With
 * casual it also asks how strictly the game is played, and corners may be left out.
 * @type {(picture: Blob, casual: boolean | undefined, action: (corners: Corners | undefined, casual: boolean) => Promise<unknown>) => Promise<boolean>}
 */
export async function askCorners(picture, casual, action) {
  corners = [];
  optional = casual !== undefined;
  input('casual').checked = casual ?? false;
  show({ 'casual-field': optional });
  display(image, picture);
  return await ask('corners-dialog', () => action(corners.length ? corners : undefined, input('casual').checked)) === 'apply';
}

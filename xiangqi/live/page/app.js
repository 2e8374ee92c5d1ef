// What the screens share: the table as it was last heard of, and the way to redraw.

import { startFEN } from './fen.js';

/** @import { Session, View } from './types.js' */

export const app = {
  /** @type {Session} */
  session: { organiser: false },
  /** @type {View} */
  view: {
    started: false, games: [], source: { state: 'none' },
    game: { number: 1, red: '', black: '', event: '', result: '*', length: 0, start: startFEN, plies: [] },
  },
};

const screens = /** @type {const} */ (['game', 'position', 'games', 'share']);
/** @typedef {typeof screens[number]} Screen */

/** Returns the screen that the address names. */
export function currentScreen() {
  const allowed = app.session.organiser ? screens : screens.filter((name) => name.startsWith('game'));
  return allowed.find((name) => location.hash === `#${name}`) ?? 'game';
}

/** @param {Screen} screen */
export function go(screen) {
  location.hash = screen;
  redraw();
}

/** @type {Map<Screen, () => void>} */
const drawers = new Map();

/** @type {(screen: Screen, draw: () => void) => void} */
export function onDraw(screen, draw) {
  drawers.set(screen, draw);
}

/** Brings the document up to date with the state. */
export function redraw() {
  const current = currentScreen();
  for (const screen of screens) {
    document.getElementById(`${screen}-screen`)?.toggleAttribute('hidden', screen !== current);
    document.querySelector(`nav [href="#${screen}"]`)?.setAttribute('aria-current', String(screen === current));
  }
  drawers.get(current)?.();
}

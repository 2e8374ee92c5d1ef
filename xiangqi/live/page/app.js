// What the screens share: the boards as they were last heard of, and the way to redraw.

import { startFEN } from './fen.js';
import { reconnect } from './stream.js';

/** @import { Session, Tile, View } from './types.js' */

export const app = {
  /** @type {Session} */
  session: { organiser: false },
  /** The number of the board that the page is at. */
  board: Number(new URLSearchParams(location.search).get('board')) || 1,
  /** @type {View} */
  view: {
    board: 0, started: false, source: { state: 'none' },
    game: { id: '', number: 1, date: '', red: '', black: '', event: '', result: '*', length: 0, start: startFEN, plies: [] },
  },
  /** @type {Tile[]} */
  tiles: [],
  /** Changes whenever a game of the archive may have. */
  archiveVersion: 0,
};

const screens = /** @type {const} */ (['game', 'games', 'boards', 'analysis', 'position', 'share']);
/** @typedef {typeof screens[number]} Screen */
const spectatorScreens = screens.slice(0, 3);

/** Returns the screen that the address names. */
export const currentScreen = () => (app.session.organiser ? screens : spectatorScreens).find((name) => location.hash === `#${name}`) ?? 'game';

/** @param {Screen} screen */
export function go(screen) {
  location.hash = screen;
  redraw();
}

/** @param {number} board the one to be at from now on. A camera of this device stays with its own. */
export function goToBoard(board) {
  const url = new URL(location.href);
  url.searchParams.set('board', String(app.board = board));
  history.replaceState(null, '', url);
  reconnect();
  go('game');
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
    document.querySelector(`nav [href="#${screen}"]`)?.setAttribute('aria-current', String(screen === (current === 'position' ? 'analysis' : current)));
  }
  drawers.get(current)?.();
}

/**
 * Gives a screen the keys that step through moves.
 * @type {(screen: Screen, keys: Record<string, (() => void) | undefined>) => void}
 */
export function onKeys(screen, keys) {
  addEventListener('keydown', ({ key, altKey, metaKey, target }) => {
    const typing = target instanceof HTMLInputElement || document.querySelector('dialog[open]');
    if (currentScreen() === screen && !altKey && !metaKey && !typing) keys[key]?.();
  });
}

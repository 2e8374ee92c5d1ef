// Which game the screen shows, and where in it.

import * as api from './api.js';
import { app, go, redraw } from './app.js';
import { Fetched } from './fetched.js';
import { treeOf } from './tree.js';

/** @import { Step } from './tree.js' */
/** @import { Game, Mistake } from './types.js' */

/**
 * @typedef {object} Cursor
 * @property {string} key of the step that is shown
 * @property {boolean} [checking] its move is in question, and the board shows the position before it
 * @property {Mistake} [mistake] its move is one, likewise
 */

/**
 * Where the person has gone. The screen stays with that game when the players begin another.
 * Without it, the screen follows the board.
 * @type {{game: Game, cursor?: Cursor} | undefined}
 */
let pinned;

/** @type {Fetched<Game>} */
const stored = new Fetched();

/** Returns the game on the screen and the step of it. Current says that the game is the board's, and live that the step is too. */
export function place() {
  const id = pinned?.game.id, current = !id || id === app.view.game.id;
  const fetched = id && !current && stored.get([id], app.archiveVersion, () => api.game(id));
  const game = current ? app.view.game : fetched || pinned?.game || app.view.game;
  const tree = treeOf(game), step = tree.byKey.get(pinned?.cursor?.key ?? '');
  const cursor = step && pinned?.cursor; // its move may have been withdrawn
  if (current && !cursor) pinned = undefined;
  else pinned = { game, cursor };
  return { game, tree, step: step ?? tree.end, cursor, current, live: !pinned };
}

/** @typedef {ReturnType<typeof place>} Place */

/** @type {(step: Step | undefined, purpose?: Omit<Cursor, 'key'>) => void} */
export function goTo(step, purpose) {
  if (!step) return;
  const { game, tree } = place();
  pinned = { game, cursor: step.key === tree.end.key && !purpose ? undefined : { key: step.key, ...purpose } };
  redraw();
}

export function follow() {
  pinned = undefined;
  redraw();
}

/**
 * Shows a game as the server has it now, after so many of its moves, or else at its end.
 * @type {(id: string, count?: number) => Promise<void>}
 */
export async function openGame(id, count) {
  const game = await api.game(id);
  stored.set([id], game);
  if (id === app.view.game.id && !app.view.game.plies.some((ply) => ply.pending)) app.view.game = game; // its news may be behind
  pinned = { game };
  const { tree } = place();
  goTo(count === 0 ? tree.start : tree.main.find((step) => step.count === count));
  go('game');
}

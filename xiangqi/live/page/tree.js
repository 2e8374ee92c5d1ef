// A game as a tree of positions to step through.

/** @import { Scene } from './board.js' */
/** @import { FEN, Moves, Ply, Tile, View } from './types.js' */

/**
 * @typedef {object} Step
 * @property {string} key the same in each view of the game, for as long as the moves up to it are
 * @property {FEN} fen
 * @property {Ply} [ply] the one that leads here
 * @property {Ply[]} line the plies that hold that one
 * @property {number} count of the moves up to here
 * @property {Step} [previous]
 * @property {Step} [next]
 * @property {Step[][]} variations
 */

/** @typedef {{start: Step, end: Step, main: Step[], byKey: Map<string, Step>}} Tree */

/** @type {(game: Moves) => Tree} */
export function treeOf(game) {
  /** @type {Step} */
  const start = { key: ':', fen: game.start, line: game.plies, count: 0, variations: [] };
  const byKey = new Map([[start.key, start]]);

  /** @type {(from: Step, plies: Ply[], branch: string) => Step[]} */
  const follow = (from, plies, branch) => {
    let previous = from;
    return plies.map((ply, i) => {
      const key = previous.key + (i ? '' : branch) + (ply.move ?? '=');
      const variations = (ply.variations ?? []).map((line, n) => follow(previous, line, `(${branch}${n})`));
      const step = { key, fen: ply.fen, ply, line: plies, count: previous.count + (ply.move ? 1 : 0), previous, variations };
      if (i || !branch) previous.next = step;
      byKey.set(key, step);
      return previous = step;
    });
  };
  const main = follow(start, game.plies, '');
  return { start, end: main.at(-1) ?? start, main, byKey };
}

/** @type {(step: {fen: FEN, ply?: Ply}) => Scene} */
export const sceneOf = ({ fen, ply }) => ({ fen, last: ply?.move, check: ply?.check });

/**
 * Returns what stands on the real board, with the engine's reply.
 * @type {(view: View) => Scene}
 */
export function liveScene({ game, aside, reply }) {
  if (aside) return { fen: aside };
  const ply = game.plies.at(-1);
  return { ...sceneOf({ fen: ply?.fen ?? game.start, ply }), arrow: reply?.move };
}

/** @type {(tile: Tile) => Scene} */
export const tileScene = ({ fen, last, reply }) => ({ ...sceneOf({ fen, ply: last }), arrow: reply });

// Takes a move from two taps on a board.

import * as api from './api.js';
import { redraw } from './app.js';
import { destination, origin, placementOf, sideOf } from './fen.js';

/** @import { Scene } from './board.js' */
/** @import { FEN, Move, Square } from './types.js' */

export class MovePicker {
  /** @type {FEN} */
  #fen = '';
  /** @type {{selected: Square, targets: Square[]} | undefined} */
  #selection;
  #onMove;

  /** @param {(move: Move) => void} onMove It is also given illegal moves, so that the server can say what is wrong. */
  constructor(onMove) {
    this.#onMove = onMove;
  }

  /**
   * Returns a scene in which a move can be made.
   * @type {(scene: Scene) => Scene}
   */
  offer(scene) {
    if (scene.fen !== this.#fen) this.#selection = undefined;
    this.#fen = scene.fen;
    return { ...scene, ...this.#selection, tappable: true };
  }

  /** @param {Square} square */
  async tap(square) {
    const placement = placementOf(this.#fen), from = this.#selection?.selected;
    const held = from && placement.get(from), tapped = placement.get(square);
    this.#selection = undefined;
    if (from && held && (!tapped || sideOf(tapped) !== sideOf(held))) {
      this.#onMove(from + square);
    } else if (tapped && square !== from) {
      /** @type {{selected: Square, targets: Square[]}} */
      const selection = this.#selection = { selected: square, targets: [] };
      redraw();
      const { moves } = await api.position(this.#fen);
      selection.targets = moves.flatMap(({ move }) => (move && origin(move) === square ? [destination(move)] : []));
    }
    redraw();
  }
}

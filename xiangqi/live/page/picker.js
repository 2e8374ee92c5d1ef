// A board on which moves are made, by two taps or by a drag.

import * as api from './api.js';
import { redraw } from './app.js';
import { Board } from './board.js';
import { attempt, toast } from './dom.js';
import { destination, origin, placementOf, sideOf } from './fen.js';
import { fault } from './settings.js';

/** @import { Scene } from './board.js' */
/** @import { FEN, Move, Ply, Square } from './types.js' */

export class MovePicker {
  /** @type {FEN} */
  #fen = '';
  /** @type {Pick<Scene, 'selected' | 'targets' | 'marked'>} */
  #marks = {};
  #board;
  #onMove;

  /**
   * @param {SVGSVGElement} root
   * @param {(ply: Ply) => Promise<boolean> | boolean} onMove It is also given illegal moves, as
   *   a casual game may hold some, and says whether it took the move. If not, the person is told why.
   */
  constructor(root, onMove) {
    this.#board = new Board(root, (square) => attempt(() => this.#tap(square)), (move) => attempt(() => this.#play(move)));
    this.#onMove = onMove;
  }

  /** @param {Scene} scene */
  draw(scene) {
    if (scene.fen !== this.#fen || !scene.tappable) this.#marks = {};
    this.#fen = scene.fen;
    this.#board.draw({ ...scene, ...this.#marks });
  }

  /** @param {Move} move */
  async #play(move) {
    const fen = this.#fen;
    this.#marks = {};
    redraw();
    const ply = await api.tryMove(fen, move);
    if (fen !== this.#fen) return; // the camera was quicker
    toast('');
    if (!await this.#onMove(ply)) {
      this.#marks = { marked: ply.points };
      toast(fault(ply));
    }
    redraw();
  }

  /** @param {Square} square */
  async #tap(square) {
    const placement = placementOf(this.#fen), from = this.#marks.selected;
    const held = from && placement.get(from), tapped = placement.get(square);
    if (from && held && (!tapped || sideOf(tapped) !== sideOf(held))) return this.#play(from + square);
    /** @type {Pick<Scene, 'selected' | 'targets'>} */
    const marks = this.#marks = tapped && square !== from ? { selected: square } : {};
    redraw();
    if (!marks.selected) return undefined;
    const { moves } = await api.position(this.#fen);
    marks.targets = moves.flatMap(({ move }) => (move && origin(move) === square ? [destination(move)] : []));
    return redraw();
  }
}

// One board among several: its players, its position and its last move or result.

import { Board } from './board.js';
import { html, svg } from './dom.js';
import { turnOf } from './fen.js';
import { numbered, scores, text } from './settings.js';
import { tileScene } from './tree.js';

/** @import { Tile } from './types.js' */

export class TileView {
  #red = html('b', {});
  #black = html('b', {});
  #number = html('span', { className: 'board-number' });
  #news = html('span', { className: 'news' });
  #board = new Board(svg('svg', { class: 'board' }));
  root = html('article', { className: 'tile' },
    html('p', { className: 'player black' }, this.#black), this.#board.root, html('p', { className: 'player red' }, this.#red),
    html('p', { className: 'caption' }, this.#number, this.#news));

  /** @type {(tile: Tile, flipped?: boolean) => void} */
  draw(tile, flipped = false) {
    const t = text(), { result, last } = tile;
    this.#board.draw({ ...tileScene(tile), flipped });
    this.#red.textContent = tile.red || t.red;
    this.#black.textContent = tile.black || t.black;
    this.#number.textContent = t.boardNumber(tile.board);
    this.#news.textContent = result === '*' ? (last ? numbered(last) : '') : scores[result];
    Object.assign(this.root.dataset, { board: tile.board, result, turn: result === '*' ? turnOf(tile.fen) : '', named: Boolean(tile.red || tile.black), flipped });
  }
}

/** @type {WeakMap<Element, TileView>} */
const views = new WeakMap();

/**
 * Gives an element a child for each tile, and returns the children.
 * @type {(parent: HTMLElement, tiles: Tile[]) => HTMLElement[]}
 */
export function drawTiles(parent, tiles) {
  while (parent.children.length > tiles.length) parent.lastElementChild?.remove();
  return tiles.map((tile, i) => {
    const view = views.get(parent.children[i] ?? parent) ?? new TileView();
    if (!view.root.parentNode) views.set(parent.appendChild(view.root), view);
    view.draw(tile);
    return view.root;
  });
}

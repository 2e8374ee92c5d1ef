// Draws a position as SVG, in units of a hundredth of a cell.

import { rebuild, svg } from './dom.js';
import { onDrag } from './drag.js';
import { destination, fileOf, origin, placementOf, rankOf, sideOf, squares, turnOf } from './fen.js';
import { glyphs } from './glyphs.js';
import { text } from './settings.js';

/** @import { FEN, Move, Square } from './types.js' */

/**
 * @typedef {object} Scene
 * @property {FEN} fen
 * @property {boolean} [flipped] Black is at the bottom
 * @property {Move} [last] the move that led here
 * @property {boolean} [check] that move gives check
 * @property {Move} [arrow] a move to suggest
 * @property {Move} [wrong] one that was made here, and is in question
 * @property {Square[]} [marked] points to check
 * @property {Square} [selected]
 * @property {Square[]} [targets] where the selected piece may go
 * @property {boolean} [tappable]
 * @property {boolean} [draggable]
 */

export const pieceLetters = 'KABNRCPkabnrcp';
const pieceCharacters = '帥仕相馬車炮兵將士象馬車砲卒';
const pieceRadius = 45;

/** @type {(character: string, x: number, y: number, size: number) => SVGPathElement} */
const glyph = (character, x, y, size) => svg('path', {
  d: glyphs[character] ?? '', transform: `translate(${x} ${y}) scale(${size / 1000})`,
});

/**
 * Returns a piece around the origin.
 * @param {string} letter
 */
export function piece(letter) {
  return svg('g', { class: `piece ${sideOf(letter)}` },
    svg('circle', { class: 'shadow', r: pieceRadius + 1, cx: 1.5, cy: 6 }),
    svg('circle', { class: 'rim', r: pieceRadius, cy: 2 }),
    svg('circle', { class: 'face', r: pieceRadius - 1, cy: -1 }),
    svg('circle', { class: 'ring', r: pieceRadius - 7, cy: -1 }),
    glyph(pieceCharacters.charAt(pieceLetters.indexOf(letter)), 0, -1, 58));
}

/** @param {string} letter */
export const pieceName = (letter) => text().pieces[pieceLetters.indexOf(letter)] ?? '';

/** Returns the path of the lines, with the corner marks of the cannons' and soldiers' points. */
function linesPath() {
  let d = 'M300 0l200 200m0-200l-200 200M300 700l200 200m0-200l-200 200';
  for (let y = 0; y <= 900; y += 100) d += `M0 ${y}h800`;
  for (let x = 0; x <= 800; x += 100) d += x % 800 ? `M${x} 0v400m0 100v400` : `M${x} 0v900`;
  for (const square of 'b2 h2 b7 h7 a3 c3 e3 g3 i3 a6 c6 e6 g6 i6'.split(' ')) {
    const x = 100 * fileOf(square), y = 100 * rankOf(square);
    for (const dx of [-1, 1].filter((side) => x + side > 0 && x + side < 800)) {
      for (const dy of [-1, 1]) d += `M${x + 22 * dx} ${y + 8 * dy}h${-14 * dx}v${14 * dy}`;
    }
  }
  return d;
}

/** @param {boolean} flipped */
function emptyBoard(flipped) {
  // Each side numbers the files from its own right hand.
  const [top, bottom] = flipped ? ['一二三四五六七八九', '987654321'] : ['123456789', '九八七六五四三二一'];
  return [
    svg('rect', { class: 'wood', x: -76, y: -96, width: 952, height: 1092, rx: 20 }),
    svg('rect', { class: 'border', x: -11, y: -11, width: 822, height: 922 }),
    svg('path', { class: 'lines', d: linesPath() }),
    svg('g', { class: 'lettering' },
      ...[...'楚河漢界'].map((character, i) => glyph(character, 150 + 100 * i + (i > 1 ? 200 : 0), 450, 64)),
      ...[...top].map((character, i) => glyph(character, 100 * i, -70, 28)),
      ...[...bottom].map((character, i) => glyph(character, 100 * i, 973, 28))),
  ];
}

/** @typedef {{x: number, y: number}} Point */

/** @type {(from: Point, to: Point, name: string) => SVGPathElement} */
function arrow(from, to, name) {
  const length = Math.hypot(to.x - from.x, to.y - from.y), neck = length - 42;
  const degrees = Math.atan2(to.y - from.y, to.x - from.x) * 180 / Math.PI;
  return svg('path', {
    class: name, transform: `translate(${from.x} ${from.y}) rotate(${degrees})`,
    d: `M30 -9H${neck}V-26L${length} 0L${neck} 26V9H30Z`,
  });
}

export class Board {
  #ground = svg('g', {});
  #pieces = svg('g', {});
  #points = svg('g', {});
  /** @type {FEN} */
  #fen = '';
  #draggable = false;
  /** @type {Move} The one that was last dragged, and so needs no animation. */
  #dropped = '';

  /**
   * @param {SVGSVGElement} root
   * @param {(square: Square) => void} [onTap]
   * @param {(move: Move) => void} [onDrop]
   */
  constructor(root, onTap, onDrop) {
    root.setAttribute('viewBox', '-80 -100 960 1100');
    root.append(this.#ground, this.#pieces, this.#points);
    /** @param {Event} event */
    const tap = ({ target }) => target instanceof SVGElement && target.dataset.square && onTap?.(target.dataset.square);
    this.#points.addEventListener('click', tap);
    this.#points.addEventListener('keydown', (event) => event.key === 'Enter' && tap(event));
    onDrag(root, (square) => this.#draggable && this.#pieces.querySelector(`[data-at=${square}] > .piece`), (move) => onDrop?.(this.#dropped = move));
    this.root = root;
  }

  /** @param {Scene} scene */
  draw(scene) {
    const { fen, flipped = false, tappable = false } = scene;
    /** @type {(square: Square) => Point} */
    const at = (square) => (flipped
      ? { x: 800 - 100 * fileOf(square), y: 100 * rankOf(square) }
      : { x: 100 * fileOf(square), y: 900 - 100 * rankOf(square) });

    this.root.dataset.fen = fen;
    rebuild(this.#ground, [flipped], () => emptyBoard(flipped));
    rebuild(this.#pieces, [scene], () => this.#drawPieces(scene, at));
    rebuild(this.#points, [flipped, tappable], () => (tappable ? squares : []).map((square) => svg('rect', {
      x: at(square).x - 50, y: at(square).y - 50, width: 100, height: 100, rx: 20, class: 'point',
      'data-square': square, role: 'button', tabindex: 0,
    })));
    const placement = placementOf(fen);
    squares.forEach((square, i) => {
      const letter = placement.get(square);
      this.#points.children[i]?.setAttribute('aria-label', letter ? `${square} ${pieceName(letter)}` : square);
    });
    this.#fen = fen;
    this.#draggable = scene.draggable ?? false;
  }

  /** @type {(scene: Scene, at: (square: Square) => Point) => SVGElement[]} */
  #drawPieces({ fen, last, check, arrow: suggested, wrong, marked = [], selected, targets = [] }, at) {
    /** @type {(square: Square, ...children: SVGElement[]) => SVGGElement} */
    const on = (square, ...children) => svg('g', { 'data-at': square, transform: `translate(${at(square).x} ${at(square).y})` }, ...children);
    /** @type {(square: Square, name: string, r: number) => SVGGElement} */
    const disc = (square, name, r) => on(square, svg('circle', { class: name, r }));
    /** @type {(move: Move | undefined, name: string) => SVGPathElement[]} */
    const pointer = (move, name) => (move ? [arrow(at(origin(move)), at(destination(move)), name)] : []);
    const placement = placementOf(fen);
    const drawn = last ? [disc(origin(last), 'last-origin', 17), disc(destination(last), 'last', 53)] : [];

    for (const [square, letter] of placement) {
      const body = piece(letter);
      if (check && letter === (turnOf(fen) === 'red' ? 'K' : 'k')) drawn.push(disc(square, 'check', 54));
      drawn.push(on(square, body));
      const arrives = last && square === destination(last) && this.#fen && placementOf(this.#fen).get(origin(last)) === letter;
      if (arrives && last !== this.#dropped && !matchMedia('(prefers-reduced-motion)').matches) {
        const from = at(origin(last)), to = at(square);
        body.animate({ transform: [`translate(${from.x - to.x}px, ${from.y - to.y}px)`, 'none'] }, { duration: 220, easing: 'ease-out' });
      }
    }
    return [
      ...drawn,
      ...marked.map((square) => disc(square, 'marked', 48)),
      ...(selected ? [disc(selected, 'selected', 48)] : []),
      ...targets.map((square) => (placement.has(square) ? disc(square, 'selected', 48) : disc(square, 'target', 13))),
      ...pointer(wrong, 'wrong'),
      ...pointer(suggested, 'arrow'),
    ];
  }
}

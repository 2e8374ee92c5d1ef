// Draws the board that was found over its picture.

import { rebuild, svg } from './dom.js';
import { fileOf, rankOf } from './fen.js';

/** @import { Place, Square } from './types.js' */

/**
 * The lines are in the picture's pixels, and scale with it.
 * @type {(root: SVGSVGElement, place: Place, marked?: Square[]) => void}
 */
export function drawLattice(root, { width, height, points }, marked = []) {
  root.setAttribute('viewBox', `0 0 ${width} ${height}`);
  rebuild(root, [points, marked], () => {
    if (!points.length) return [];
    /** @type {(file: number, rank: number) => [number, number]} */
    const at = (file, rank) => points[9 * rank + file] ?? [0, 0];
    const files = [...Array(9).keys()], ranks = [...Array(10).keys()];
    /** @param {number} rank */
    const across = (rank) => `M${files.map((file) => at(file, rank)).join(' ')}`;
    const along = files.map((file) => `M${ranks.map((rank) => at(file, rank)).join(' ')}`);
    const [x0, y0] = at(4, 3), [x1, y1] = at(5, 3);
    return [
      svg('path', { class: 'lattice', d: [...ranks.map(across), ...along].join('') }),
      svg('path', { class: 'lattice red', d: across(0) }),
      ...marked.map((square) => {
        const [cx, cy] = at(fileOf(square), rankOf(square));
        return svg('circle', { class: 'lattice doubt', cx, cy, r: 0.55 * Math.hypot(x1 - x0, y1 - y0) });
      }),
    ];
  });
}

// The pieces of a FEN, for drawing and editing. The rules are the server's.

/** @import { FEN, Move, Side, Square } from './types.js' */
/** @typedef {Map<Square, string>} Placement each piece as its letter, Red's in upper case */

export const startFEN = 'rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w';
export const generalsFEN = '3k5/9/9/9/9/9/9/9/9/4K4 w';

const files = [...'abcdefghi'];
const ranks = [...'9876543210'];

/** Every point, in the order of a FEN. */
export const squares = ranks.flatMap((rank) => files.map((file) => file + rank));

/** @param {Square} square */
export const fileOf = (square) => files.indexOf(square.charAt(0));
/** @param {Square} square */
export const rankOf = (square) => Number(square.charAt(1));
/** @param {Move} move */
export const origin = (move) => move.slice(0, 2);
/** @param {Move} move */
export const destination = (move) => move.slice(2);
/** @type {(piece: string) => Side} */
export const sideOf = (piece) => (piece === piece.toUpperCase() ? 'red' : 'black');
/** @type {(fen: FEN) => Side} */
export const turnOf = (fen) => (fen.split(' ')[1] === 'b' ? 'black' : 'red');

/** @type {(fen: FEN) => Placement} */
export function placementOf(fen) {
  const points = fen.replace(/ .*|\//g, '').replace(/\d/g, (count) => '.'.repeat(Number(count)));
  return new Map(squares.flatMap((square, i) => (points[i] === '.' ? [] : [[square, points.charAt(i)]])));
}

/** @type {(placement: Placement, turn: Side) => FEN} */
export function toFEN(placement, turn) {
  const rows = ranks.map((rank) => files.map((file) => placement.get(file + rank) ?? '.').join(''));
  return `${rows.join('/').replace(/\.+/g, (gap) => String(gap.length))} ${turn === 'red' ? 'w' : 'b'}`;
}

/**
 * Gives a position the move number of another, so that a corrected game goes on counting.
 * @type {(fen: FEN, from: FEN) => FEN}
 */
export const withCounters = (fen, from) => [...fen.split(' ').slice(0, 2), ...from.split(' ').slice(2)].join(' ');

/** @param {FEN} fen */
export const isStart = (fen) => `${fen} `.startsWith(`${startFEN} `);

// The other moves that a wrong one may have been.

import * as api from './api.js';
import { app, redraw } from './app.js';
import { attempt, element, html, rebuild } from './dom.js';
import { destination, fileOf, origin, rankOf } from './fen.js';
import { usesWXF, written } from './settings.js';

/** @import { Step } from './tree.js' */
/** @import { Candidate, FEN, Move, Ply, Square } from './types.js' */

const mostCandidates = 8;

/** @type {{fen: FEN, moves: Ply[]}} The legal moves of the position that was last asked for. */
let legal = { fen: '', moves: [] };

/** @param {FEN} fen */
function legalMoves(fen) {
  if (legal.fen !== fen) {
    const asked = legal = { fen, moves: /** @type {Ply[]} */ ([]) };
    void attempt(async () => {
      asked.moves = (await api.position(fen)).moves;
      redraw();
    });
  }
  return legal.moves;
}

/** @type {(a: Square, b: Square) => number} */
const distance = (a, b) => Math.hypot(fileOf(a) - fileOf(b), rankOf(a) - rankOf(b));

/**
 * Returns the camera's other readings of a step's move, and then the legal moves that look most like it.
 * @type {(step: Step) => Candidate[]}
 */
function candidatesFor({ ply, previous, next }) {
  const played = ply?.move ?? '';
  /** @param {Ply} other */
  const unlikeness = ({ move = '' }) => distance(origin(move), origin(played)) + distance(destination(move), destination(played));
  const similar = previous ? [...legalMoves(previous.fen)].sort((a, b) => unlikeness(a) - unlikeness(b)) : [];
  const all = [...(next ? [] : app.view.candidates ?? []), ...similar];
  return all.filter(({ move }, i) => move !== played && all.findIndex((c) => c.move === move) === i).slice(0, mostCandidates);
}

/** @type {(step: Step, onChoice: (move: Move) => Promise<void>) => void} */
export function drawCandidates(step, onChoice) {
  const candidates = candidatesFor(step);
  rebuild(element('candidates'), [candidates, usesWXF()], () => candidates.map((candidate) => {
    const { move = '', side, confidence = 0 } = candidate;
    const share = confidence >= 0.01 ? [html('small', {}, `${Math.round(100 * confidence)}%`)] : [];
    return html('button', { className: `move ${side}`, value: move, onclick: () => attempt(() => onChoice(move)) }, written(candidate), ...share);
  }));
}

// Checks a move: what the camera saw before and after it, and what else it may have been.

import * as api from './api.js';
import { app } from './app.js';
import { actionButton, element, html, onClick, rebuild, show, svg, write } from './dom.js';
import { edit } from './edits.js';
import { destination, fileOf, origin, rankOf } from './fen.js';
import { Fetched } from './fetched.js';
import { apply, draftOf, propose } from './mend.js';
import { numbered, settings, text, usesWXF, written } from './settings.js';
import { goTo, place } from './shown.js';

/** @import { Place } from './shown.js' */
/** @import { Step, Tree } from './tree.js' */
/** @import { Ply, Position, Rival, Square } from './types.js' */

const mostChoices = 6;

/** @type {Fetched<Position>} */
const legal = new Fetched();
/** @type {Fetched<Blob[]>} */
const pictures = new Fetched();

/** @param {Tree} tree */
const doubtsOf = (tree) => tree.main.filter(({ ply }) => ply?.doubtful && !ply.pending);

/** @param {Step | undefined} step whose move is to be checked */
export function check(step) {
  goTo(step, { checking: true });
  scrollTo({ top: 0 });
}

/** @param {() => Promise<unknown>} action settles the move that is being checked, after which the next doubt is shown */
async function settle(action) {
  const { step } = place();
  await action();
  const { game, tree } = place();
  if (step.ply?.doubtful && !draftOf(game)) check(doubtsOf(tree).find(({ count }) => count > step.count));
}

/** @param {Rival} rival It goes in at once if all the later moves stay, and is otherwise previewed. */
const prefer = (rival) => settle(async () => {
  const { game, step } = place();
  if (step.ply?.pending) return edit(game, { command: 'correct', move: rival.move ?? '', ply: step.count });
  const best = step.previous && await propose(game, step.previous, [rival, ...rival.rest ?? []]);
  return best && !best.lost && best.count === best.moves.length && apply();
});

onClick({
  'move-is-right': () => settle(() => {
    const { game, step } = place();
    return edit(game, { command: 'confirm', ply: step.count }, step.count);
  }),
  'remove-move'() {
    const { game, step } = place();
    if (step.ply?.pending) return edit(game, { command: 'undo' });
    return step.previous && propose(game, step.previous, []);
  },
});

/** @type {(a: Square, b: Square) => number} */
const distance = (a, b) => Math.hypot(fileOf(a) - fileOf(b), rankOf(a) - rankOf(b));

/**
 * Returns the camera's other readings of a step's move, and then the legal moves that look most like it.
 * @type {(at: Place) => Rival[]}
 */
function choicesFor({ step: { ply, previous, next }, current }) {
  const played = ply?.move ?? '', fen = previous?.fen ?? '';
  /** @param {Ply} other */
  const unlikeness = ({ move = '' }) => distance(origin(move), origin(played)) + distance(destination(move), destination(played));
  const similar = [...legal.get([fen], 0, () => api.position(fen))?.moves ?? []].sort((a, b) => unlikeness(a) - unlikeness(b));
  /** @type {Rival[]} */
  const all = [...ply?.rivals ?? [], ...(current && !next && app.view.candidates) || [], ...similar];
  const lines = all.map((rival) => [rival, ...rival.rest ?? []].map(({ move }) => move).join(' '));
  return all.filter((_, i) => lines[i] !== played && lines.indexOf(lines[i] ?? '') === i).slice(0, mostChoices);
}

/**
 * The server's pictures show the board from above with Red at the bottom, and a cell's margin around it.
 * @type {(picture: Blob, caption: string, move: string) => HTMLElement}
 */
function figure(picture, caption, move) {
  const image = html('img', { alt: caption, src: URL.createObjectURL(picture), onload: () => URL.revokeObjectURL(image.src) });
  const rings = [origin(move), destination(move)].map((square) => svg('circle', { class: 'lattice doubt', cx: 1 + fileOf(square), cy: 10 - rankOf(square), r: 0.62 }));
  const frame = html('div', { className: `picture ${settings.flipped ? 'flipped' : ''}` }, image, svg('svg', { viewBox: '0 0 10 11' }, ...rings));
  const whole = html('figure', { onclick: () => whole.classList.toggle('enlarged') }, frame, html('figcaption', {}, caption));
  return whole;
}

/** @param {Place} at */
export function drawCheck(at) {
  const { game: { id }, step: { ply, count } } = at, t = text(), move = ply?.move ?? '', choices = choicesFor(at);
  const pair = (ply?.doubtful && pictures.get([id, count, move], 0, () => Promise.all([api.evidence(id, count, 'before'), api.evidence(id, count, 'after')]))) || [];
  const sizes = pair.map((picture) => picture.size);
  rebuild(element('evidence'), [id, count, move, sizes, settings.language, settings.flipped], () =>
    pair.flatMap((picture, i) => (picture.size ? [figure(picture, i ? t.after : t.before, move)] : [])));
  rebuild(element('candidates'), [choices, usesWXF()], () => choices.map((rival) => {
    const { confidence = 0 } = rival, share = confidence >= 0.01 ? [html('small', {}, `${Math.round(100 * confidence)}%`)] : [];
    return actionButton({ className: `move ${rival.side} ${rival.rest ? 'long' : ''}`, value: rival.move }, () => prefer(rival), [rival, ...rival.rest ?? []].map(written).join(' '), ...share);
  }));
  write({ 'move-is-right': ply ? t.isRight(written(ply)) : '' });
  show({ evidence: sizes.some(Boolean), 'move-is-right': ply?.doubtful });
}

/**
 * Lists the doubts of the game, and reports whether it has any.
 * @type {(at: Place) => boolean}
 */
export function drawDoubts({ game, tree }) {
  const doubts = doubtsOf(tree), t = text(), count = doubts.length + (game.startDoubtful ? 1 : 0);
  write({ 'doubt-count': t.toCheck(count) });
  rebuild(element('doubt-list'), [doubts.map((step) => step.key), game.startDoubtful, usesWXF(), settings.language], () => [
    ...(game.startDoubtful ? [actionButton({}, () => goTo(place().tree.start, {}), t.startPosition)] : []),
    ...doubts.map((step) => actionButton({ className: `move ${step.ply?.side}` }, () => check(step), step.ply ? numbered(step.ply) : '')),
  ]);
  return count > 0;
}

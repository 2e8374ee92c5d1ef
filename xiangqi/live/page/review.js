// The review of a game: a graph of Red's chances, and the worst mistakes.

import * as api from './api.js';
import { redraw } from './app.js';
import { element, find, html, onClick, rebuild, show, svg } from './dom.js';
import { numbered, settings, text, usesWXF, written } from './settings.js';
import { goTo, place } from './shown.js';
import { treeOf } from './tree.js';

/** @import { Place } from './shown.js' */
/** @import { Decline, Game, Mistake, Review } from './types.js' */

/**
 * The review that was last asked for. It holds for as long as the game has the step of that key.
 * @type {{id: string, key: string, stop: AbortController, progress: number, review?: Review} | undefined}
 */
let current;

function close() {
  current?.stop.abort();
  current = undefined;
  redraw();
}

onClick({ 'close-review': close });

/** @param {Game} game */
export async function startReview(game) {
  close();
  const { key } = treeOf({ ...game, plies: game.plies.filter((ply) => !ply.pending) }).end;
  /** @type {NonNullable<typeof current>} */
  const job = current = { id: game.id, key, stop: new AbortController(), progress: 0 };
  redraw();
  element('review').scrollIntoView({ block: 'center' });
  try {
    job.review = await api.review(game.id, (share) => { job.progress = share; redraw(); }, job.stop.signal);
    redraw();
  } catch (error) {
    if (current === job) close();
    throw error;
  }
}

const width = 300, height = 120;
const mostMistakes = 6;

/** @type {(review: Review, shown: number) => SVGElement[]} */
function graph({ expectations, mistakes, declines }, shown) {
  /** @param {number} i */
  const x = (i) => width * i / Math.max(1, expectations.length - 1);
  let known = 0.5; // a position that cannot be judged continues the one before
  const ys = expectations.map((expectation) => height * (1 - (known = expectation ?? known)));
  return [
    svg('rect', { class: 'black-share', width, height }),
    svg('path', { class: 'red-share', d: `M0 ${height}${ys.map((y, i) => `L${x(i)} ${y}`).join('')}V${height}Z` }),
    svg('path', { class: 'level', d: `M0 ${height / 2}h${width}` }),
    ...declines.map(({ first, last }) => svg('rect', { class: 'decline', x: x(first), width: x(last + 1) - x(first), height })),
    ...(shown >= 0 ? [svg('path', { class: 'shown', d: `M${x(shown)} 0v${height}` })] : []),
    ...mistakes.map(({ index }) => svg('circle', { class: 'mistake', cx: x(index + 1), cy: ys[index + 1] ?? 0, r: 4.5 })),
  ];
}

/** @param {Mistake} mistake */
function mistakeButton(mistake) {
  const { index, played, blunder, loss, better: { line: [move] } } = mistake;
  const onclick = () => {
    goTo(place().tree.main[index], { mistake });
    scrollTo({ top: 0 }); // where a phone has the board
  };
  return html('button', { className: 'mistake', onclick },
    html('b', { className: played.side }, `${numbered(played)} ${blunder ? '??' : '?'}`),
    html('small', {}, `${text().loss(Math.round(100 * loss))} · ${move ? text().better(written(move)) : ''}`));
}

/** @param {Decline} decline */
function declineButton({ side, first, last, loss, costliest }) {
  const t = text(), { main } = place().tree, number = (/** @type {number} */ index) => main[index]?.ply?.number ?? 0;
  const onclick = () => {
    goTo(place().tree.main[costliest?.index ?? first], costliest && { mistake: costliest });
    scrollTo({ top: 0 });
  };
  return html('button', { className: 'mistake', onclick },
    html('b', { className: side }, t.decline(t[side], number(first), number(last))),
    html('small', {}, `${t.loss(Math.round(100 * loss))} · ${t.noOneMistake}`));
}

/**
 * Draws the review of a game, and reports whether there is one.
 * @type {(at: Place) => boolean}
 */
export function drawReview({ game, tree, step }) {
  if (!current || current.id !== game.id || !tree.byKey.has(current.key)) return false;
  const { review, progress } = current;
  show({ 'review-progress': !review, graph: Boolean(review), mistakes: Boolean(review) });
  find('review-progress', HTMLProgressElement).value = progress;
  if (!review) return true;

  const steps = [tree.start, ...tree.main].slice(0, review.expectations.length);
  const plot = find('graph', SVGSVGElement);
  plot.setAttribute('viewBox', `-6 -6 ${width + 12} ${height + 12}`);
  plot.replaceChildren(...graph(review, steps.indexOf(step)));
  plot.onclick = ({ clientX }) => {
    const { x } = new DOMPoint(clientX, 0).matrixTransform(plot.getScreenCTM()?.inverse());
    goTo(steps[Math.round(x / width * (steps.length - 1))]);
  };
  const worst = review.mistakes.slice(0, mostMistakes);
  rebuild(element('mistakes'), [current.key, worst, review.declines, usesWXF(), settings.language], () => (worst.length || review.declines.length
    ? [...worst.map(mistakeButton), ...review.declines.map(declineButton)]
    : [html('p', {}, text().noMistakes)]));
  return true;
}

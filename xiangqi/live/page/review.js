// The review of a game: a graph of Red's chances, and the worst mistakes.

import * as api from './api.js';
import { redraw } from './app.js';
import { element, find, html, onClick, rebuild, show, svg } from './dom.js';
import { numbered, settings, text, usesWXF, written } from './settings.js';
import { treeOf } from './tree.js';

/** @import { Step, Tree } from './tree.js' */
/** @import { Game, Mistake, Review } from './types.js' */

/**
 * The review that was last asked for. It holds for as long as the game has the step of that key.
 * @type {{key: string, stop: AbortController, progress: number, review?: Review} | undefined}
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
  const job = current = { key, stop: new AbortController(), progress: 0 };
  redraw();
  element('review').scrollIntoView({ block: 'center' });
  try {
    job.review = await api.review(game.number, (share) => { job.progress = share; redraw(); }, job.stop.signal);
    redraw();
  } catch (error) {
    if (current === job) close();
    throw error;
  }
}

const width = 300, height = 120;
const mostMistakes = 6;

/** @type {(review: Review, shown: number) => SVGElement[]} */
function graph({ expectations, mistakes }, shown) {
  /** @param {number} i */
  const x = (i) => width * i / Math.max(1, expectations.length - 1);
  let known = 0.5; // a position that cannot be judged continues the one before
  const ys = expectations.map((expectation) => height * (1 - (known = expectation ?? known)));
  return [
    svg('rect', { class: 'black-share', width, height }),
    svg('path', { class: 'red-share', d: `M0 ${height}${ys.map((y, i) => `L${x(i)} ${y}`).join('')}V${height}Z` }),
    svg('path', { class: 'level', d: `M0 ${height / 2}h${width}` }),
    ...(shown >= 0 ? [svg('path', { class: 'shown', d: `M${x(shown)} 0v${height}` })] : []),
    ...mistakes.map(({ index }) => svg('circle', { class: 'mistake', cx: x(index + 1), cy: ys[index + 1] ?? 0, r: 4.5 })),
  ];
}

/** @type {(mistake: Mistake, onChoice: () => void) => HTMLElement} */
function mistakeButton({ played, blunder, loss, better }, onChoice) {
  const [move] = better.line;
  return html('button', { className: 'mistake', onclick: onChoice },
    html('b', { className: played.side }, `${numbered(played)} ${blunder ? '??' : '?'}`),
    html('small', {}, `${text().loss(Math.round(100 * loss))} · ${move ? text().better(written(move)) : ''}`));
}

/**
 * Draws the review of a game, and reports whether there is one.
 * @type {(tree: Tree, step: Step, onChoice: (step?: Step, mistake?: Mistake) => void) => boolean}
 */
export function drawReview(tree, step, onChoice) {
  if (!current || !tree.byKey.has(current.key)) return false;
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
    onChoice(steps[Math.round(x / width * (steps.length - 1))]);
  };
  const worst = review.mistakes.slice(0, mostMistakes);
  rebuild(element('mistakes'), [current.key, worst, usesWXF(), settings.language], () => (worst.length
    ? worst.map((mistake) => mistakeButton(mistake, () => onChoice(tree.main[mistake.index], mistake)))
    : [html('p', {}, text().noMistakes)]));
  return true;
}

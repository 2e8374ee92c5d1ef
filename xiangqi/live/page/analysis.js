// The analysis board: moves for both sides, with variations, and the engine following.

import * as api from './api.js';
import { go, onKeys, redraw } from './app.js';
import { actionButton, element, find, input, mark, onClick, rebuild, show, write } from './dom.js';
import { download } from './downloads.js';
import { startFEN } from './fen.js';
import { Fetched } from './fetched.js';
import { drawMoves } from './moves.js';
import { MovePicker } from './picker.js';
import { setUpAnalysis } from './position.js';
import { choose, settings, text, usesWXF, written } from './settings.js';
import { Stored } from './store.js';
import { sceneOf, treeOf } from './tree.js';

/** @import { Step } from './tree.js' */
/** @import { Evaluation, Moves, Ply } from './types.js' */

/** @type {Stored<Moves & {key?: string, engineOff?: boolean}>} The moves, and the key of the step that is shown. */
const stored = new Stored('analysis.1');
let study = stored.value ?? { start: startFEN, plies: [] };
/** @type {Fetched<Evaluation>} */
const opinion = new Fetched();

export const hasAnalysis = () => Boolean(stored.value);

/** @param {Partial<typeof study>} change */
function keep(change) {
  stored.value = study = { ...study, ...change };
  redraw();
}

/** @type {(moves: Moves, key?: string) => void} Opens a copy of the moves at a step, or else at their end. */
export function analyse({ start, plies }, key) {
  /** @type {(line: Ply[]) => Ply[]} */
  const copy = (line) => line.map((ply) => ({ ...ply, doubtful: false, pending: false, variations: ply.variations?.map(copy) }));
  keep({ start, plies: copy(plies), key });
  go('analysis');
}

function place() {
  const tree = treeOf(study);
  return { tree, step: tree.byKey.get(study.key ?? '') ?? tree.end };
}

/** @param {Step | undefined} step */
const goTo = (step) => step && keep({ key: step.key });

/** @param {Ply} ply It follows the step that is shown: as the move that is there, at the end of its line, or as a variation. */
function play(ply) {
  if (ply.illegal) return false;
  /** @param {Step} step */
  const known = ({ next }) => [next, ...next?.variations.map(([first]) => first) ?? []].find((each) => each?.ply?.move === ply.move);
  const { step } = place(), rival = step.next?.ply;
  if (!known(step)) {
    if (rival) (rival.variations ??= []).push([{ ...ply }]);
    else step.line.push({ ...ply });
  }
  goTo(known(treeOf(study).byKey.get(step.key) ?? step));
  return true;
}

/** Deletes the move that is shown and those after it. A variation of it takes its place. */
function prune() {
  const { ply, line, previous } = place().step;
  if (!ply || !previous) return;
  const [heir = [], ...others] = ply.variations ?? [], rival = previous.next?.ply;
  line.splice(line.indexOf(ply), Infinity, ...heir);
  if (heir[0]) heir[0].variations = [...heir[0].variations ?? [], ...others];
  if (rival) rival.variations = rival.variations?.filter((each) => each.length);
  goTo(previous);
}

/** Returns the step at which the shown one's line leaves the main line. */
function fork() {
  const { tree, step } = place();
  let at = step;
  while (at.previous && !tree.main.includes(at)) at = at.previous;
  return at === step ? undefined : at;
}

function bestLine() {
  const { fen } = place().step;
  return study.engineOff ? undefined : opinion.get([fen], 0, (signal) => api.evaluate(fen, signal));
}

const picker = new MovePicker(find('analysis-board', SVGSVGElement), play);
const steps = {
  'analysis-first': () => goTo(place().tree.start),
  'analysis-previous': () => goTo(place().step.previous),
  'analysis-next': () => goTo(place().step.next),
  'analysis-last': () => goTo(place().tree.end),
};
onKeys('analysis', { Home: steps['analysis-first'], ArrowLeft: steps['analysis-previous'], ArrowRight: steps['analysis-next'], End: steps['analysis-last'] });
onClick({
  ...steps,
  'main-line': () => goTo(fork()),
  prune,
  'engine-switch': () => { opinion.set([], undefined); keep({ engineOff: !study.engineOff }); },
  'analysis-flip': () => { choose({ flipped: !settings.flipped }); redraw(); },
  'analysis-wxf': () => { choose({ wxf: !usesWXF() }); redraw(); },
  'set-up': () => setUpAnalysis(place().step.fen),
  'analysis-photo': () => input('position-file').click(),
  'save-diagram': () => download('diagram.png', { fen: place().step.fen, arrow: bestLine()?.line[0]?.move ?? '', bottom: settings.flipped ? 'black' : 'red' }),
});

/** @param {Evaluation} evaluation */
function describeScore({ score, mate }) {
  const t = text(), side = score > 0 ? t.red : t.black;
  if (mate) return t.mateIn(side, Math.abs(mate));
  return score ? t.ahead(side, Math.abs(score)) : t.even;
}

/** More of an engine's line is guesswork, and takes the room of the moves. */
const mostOfLine = 6;

/** @param {Evaluation | undefined} evaluation */
function drawEvaluation(evaluation) {
  const t = text(), line = evaluation?.line.slice(0, mostOfLine) ?? [], [best] = line;
  const waiting = study.engineOff ? t.engineOff : opinion.error?.message ?? t.thinking;
  write({ 'best-move': best ? written(best) : '', score: evaluation ? (best ? describeScore(evaluation) : t.noLegalMove) : waiting });
  element('best-move').className = best?.side ?? '';
  if (evaluation) element('balance').style.width = `${100 * evaluation.expectation}%`; // it stays while the next is awaited
  rebuild(element('line'), [line, usesWXF()], () => line.map((ply, i) =>
    actionButton({ className: `move ${ply.side}` }, () => line.slice(0, i + 1).forEach(play), written(ply))));
}

export function drawAnalysis() {
  const { tree, step } = place(), evaluation = bestLine();
  picker.draw({ ...sceneOf(step), arrow: evaluation?.line[0]?.move, flipped: settings.flipped, tappable: true, draggable: true });
  drawMoves(element('analysis-moves'), tree, step, goTo, text().analysisHint);
  drawEvaluation(evaluation);
  show({ line: !study.engineOff });
  mark('disabled', {
    'analysis-first': !step.previous, 'analysis-previous': !step.previous, 'analysis-next': !step.next, 'analysis-last': step === tree.end,
    'main-line': !fork(), prune: !step.ply,
  });
  mark('aria-pressed', { 'engine-switch': !study.engineOff, 'analysis-flip': settings.flipped, 'analysis-wxf': usesWXF() });
}

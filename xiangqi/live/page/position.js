// The screen of one position: to ask the engine about it, or to give it to the game.

import * as api from './api.js';
import { app, currentScreen, go, redraw } from './app.js';
import { Board, piece, pieceLetters, pieceName } from './board.js';
import { ask, attempt, button, display, element, find, html, input, onClick, onFiles, rebuild, show, svg, write } from './dom.js';
import { generalsFEN, placementOf, startFEN, toFEN, turnOf, withCounters } from './fen.js';
import { drawLattice } from './lattice.js';
import { settings, text, usesWXF, written } from './settings.js';
import { liveScene, sceneOf } from './tree.js';

/** @import { Evaluation, FEN, Place, Side, Square } from './types.js' */

/**
 * @typedef {object} Draft
 * @property {FEN} fen
 * @property {Square[]} doubtful points of a photo that have yet to be checked
 * @property {Place} [photo]
 * @property {string} [invalid] why no game can reach the position
 * @property {Evaluation} [evaluation]
 * @property {number} [step] the move of its line that is shown
 */

/** @type {Draft} */
let draft = { fen: startFEN, doubtful: [] };
/** The position is meant for the game, and not for the engine. */
let forGame = false;
/** @type {{message: () => string, stop: AbortController} | undefined} What the server is working on. */
let busy;
/** @type {Square | undefined} */
let selected;

const board = new Board(find('position-board', SVGSVGElement), (square) => attempt(() => changePoint(square)));

/** @param {Draft} next */
async function change(next) {
  busy?.stop.abort();
  draft = next;
  input('fen').value = next.fen;
  redraw();
  next.invalid = (await api.position(next.fen)).invalid;
  redraw();
}

/** @param {FEN} fen */
const take = (fen) => change({ fen, doubtful: [] });

/**
 * Waits for the server, and says so meanwhile.
 * @template T
 * @param {() => string} message
 * @param {(signal: AbortSignal) => Promise<T>} work
 */
async function whileBusy(message, work) {
  busy?.stop.abort();
  const mine = busy = { message, stop: new AbortController() };
  redraw();
  try {
    return await work(mine.stop.signal);
  } finally {
    if (busy === mine) busy = undefined;
    redraw();
  }
}

/** @param {FEN} fen the game's, to be corrected */
export function editPosition(fen) {
  forGame = true;
  go('position');
  void attempt(() => take(fen));
}

addEventListener('hashchange', () => { forGame &&= currentScreen() === 'position'; });

/** @param {Blob} photo */
export async function readPhoto(photo) {
  go('position');
  const reading = await whileBusy(() => text().reading, () => api.read(photo));
  display(find('photo-image', HTMLImageElement), photo);
  await change({ fen: reading.fen, doubtful: reading.doubtful, photo: reading });
}

export async function readCamera() {
  const [reading, frame] = await whileBusy(() => text().reading, () => Promise.all([api.read(), api.latestFrame()]));
  display(find('photo-image', HTMLImageElement), frame);
  await change({ fen: toFEN(placementOf(reading.fen), turnOf(draft.fen)), doubtful: reading.doubtful, photo: reading });
}

/** @param {Square} square */
async function changePoint(square) {
  const placement = placementOf(draft.fen);
  element('pieces').replaceChildren(...[...pieceLetters].map((letter) => html('button',
    { value: letter, ariaLabel: pieceName(letter), ariaPressed: String(placement.get(square) === letter) },
    svg('svg', { viewBox: '-52 -50 104 104' }, piece(letter)))));
  selected = square;
  draft.step = undefined;
  redraw();
  const answer = await ask('piece-dialog');
  selected = undefined;
  redraw();
  if (!answer) return;
  if (answer === 'empty') placement.delete(square);
  else placement.set(square, answer);
  await change({ fen: toFEN(placement, turnOf(draft.fen)), doubtful: draft.doubtful.filter((s) => s !== square), photo: draft.photo });
}

/** @param {Side} side */
const setTurn = (side) => change({ fen: toFEN(placementOf(draft.fen), side), doubtful: draft.doubtful, photo: draft.photo });

onClick({
  async 'find-best'() {
    const asked = draft;
    asked.evaluation = await whileBusy(() => text().thinking, (signal) => api.evaluate(asked.fen, signal));
    asked.step = undefined;
    redraw();
  },
  async 'apply-position'() {
    await api.command({ command: 'position', fen: withCounters(draft.fen, liveScene(app.view).fen) });
    go('game');
  },
  'cancel-position': () => go('game'),
  'from-photo': () => input('position-file').click(),
  'from-camera': readCamera,
  'from-game': () => take(liveScene(app.view).fen),
  'from-start': () => take(startFEN),
  'from-empty': () => take(generalsFEN),
});
onFiles('position-file', ([file]) => readPhoto(file));
input('red-to-move').onchange = () => attempt(() => setTurn('red'));
input('black-to-move').onchange = () => attempt(() => setTurn('black'));
input('fen').value = draft.fen;
input('fen').onchange = () => attempt(async () => take((await api.position(input('fen').value)).fen));

// A screenshot may be pasted.
addEventListener('paste', ({ clipboardData }) => {
  const picture = [...clipboardData?.files ?? []].find((file) => file.type.startsWith('image/'));
  if (picture && app.session.organiser) void attempt(() => readPhoto(picture));
});

/** @param {Evaluation} evaluation */
function describeScore({ score, mate }) {
  const t = text(), side = score > 0 ? t.red : t.black;
  if (mate) return t.mateIn(side, Math.abs(mate));
  return score ? t.ahead(side, Math.abs(score)) : t.even;
}

/** @param {Evaluation} evaluation */
function drawEvaluation(evaluation) {
  const { line, expectation } = evaluation, [best] = line;
  write({ 'best-move': best ? written(best) : text().noLegalMove, score: best ? describeScore(evaluation) : '' });
  element('best-move').className = best?.side ?? '';
  element('balance').style.width = `${100 * expectation}%`;
  rebuild(element('line'), [line, usesWXF(), draft.step], () => line.map((ply, i) => html('button', {
    className: `move ${ply.side}`, ariaCurrent: String(draft.step === i),
    onclick() {
      draft.step = draft.step === i ? undefined : i;
      redraw();
    },
  }, written(ply))));
  find('save-diagram', HTMLAnchorElement).href = api.address('diagram.png', {
    fen: draft.fen, arrow: best?.move ?? '', bottom: settings.flipped ? 'black' : 'red',
  });
}

export function drawPosition() {
  const { fen, doubtful, photo, invalid, evaluation, step = -1 } = draft, t = text();
  const ply = evaluation?.line[step];
  board.draw({
    ...(ply ? sceneOf({ fen: ply.fen, ply }) : { fen, marked: doubtful, selected }),
    arrow: evaluation?.line[step + 1]?.move, flipped: settings.flipped, tappable: true,
  });
  write({ 'position-hint': busy?.message() ?? invalid ?? (doubtful.length ? t.checkPoints(doubtful.length) : t.tapPoint) });
  element('position-hint').dataset.tone = !busy && (invalid || doubtful.length) ? 'warning' : '';
  input(`${turnOf(fen)}-to-move`).checked = true;
  button('find-best').disabled = Boolean(invalid || busy);
  show({
    'find-best': !forGame, 'apply-position': forGame, 'cancel-position': forGame,
    'from-camera': app.view.source.state === 'running', evaluation: Boolean(evaluation), photo: Boolean(photo),
  });
  if (evaluation) drawEvaluation(evaluation);
  if (photo) drawLattice(find('photo-lines', SVGSVGElement), photo, doubtful);
}

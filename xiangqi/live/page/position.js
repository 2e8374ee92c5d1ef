// The screen on which a position is set up: to analyse it, or to give it to the game.

import { analyse } from './analysis.js';
import * as api from './api.js';
import { app, currentScreen, go, redraw } from './app.js';
import { Board, piece, pieceLetters, pieceName } from './board.js';
import { askCorners } from './corners.js';
import { actionButton, ask, attempt, element, find, html, input, mark, onClick, onFiles, rebuild, show, svg, write } from './dom.js';
import { destination, generalsFEN, isStart, origin, placementOf, startFEN, toFEN, turnOf, withCounters } from './fen.js';
import { Fetched } from './fetched.js';
import { drawLattice } from './lattice.js';
import { currentPhoto, readable, showPhoto } from './photo.js';
import { gameTitle, settings, text } from './settings.js';
import { follow } from './shown.js';
import { Stored } from './store.js';
import { liveScene } from './tree.js';

/** @import { Placement } from './fen.js' */
/** @import { Corners, FEN, Move, Position, Reading, Square, Summary } from './types.js' */

/**
 * @typedef {object} Draft
 * @property {FEN} fen
 * @property {Square[]} doubtful points of a photo that have yet to be checked
 * @property {Reading[]} [readings] of each board in the photo; none if no board was found
 * @property {number} [chosen] the reading that the position began as
 */

/** @type {Stored<Draft>} */
const stored = new Stored('position.1');
const draft = () => stored.value ?? { fen: startFEN, doubtful: [] };
/** @type {Fetched<Position>} */
const rules = new Fetched();
/** @type {Summary | undefined} The game that the position is meant for. Without one it is for analysis. */
let target;
/** @type {AbortController | undefined} The server is reading a picture. */
let reading;
/** @type {Square | undefined} */
let selected;

const board = new Board(find('position-board', SVGSVGElement), (square) => attempt(() => changePoint(square)), shift);

/** @param {Draft} next */
function change(next) {
  reading?.abort();
  stored.value = next;
  input('fen').value = next.fen;
  redraw();
}

/** @param {FEN} fen */
const take = (fen) => change({ fen, doubtful: [] });

/** @type {(readings: Reading[], chosen: number) => void} */
function takeReading(readings, chosen) {
  const { fen = generalsFEN, doubtful = [] } = readings[chosen] ?? {};
  change({ fen: target ? toFEN(placementOf(fen), turnOf(draft().fen)) : fen, doubtful, readings, chosen });
}

/** @type {(placement: Placement, ...checked: Square[]) => void} */
function rearrange(placement, ...checked) {
  const { fen, doubtful } = draft();
  change({ ...draft(), fen: toFEN(placement, turnOf(fen)), doubtful: doubtful.filter((square) => !checked.includes(square)) });
}

/** @param {FEN} fen the game's, to be corrected */
export function editPosition(fen) {
  target = app.view.game;
  take(fen);
  go('position');
}

/** @param {FEN} fen to begin from. If it is the draft's, that one's photo stays. */
export function setUpAnalysis(fen) {
  if (fen !== draft().fen) take(fen);
  go('position');
}

addEventListener('hashchange', () => { if (currentScreen() !== 'position') target = undefined; });

/** @type {(picture: Blob, ask: (signal: AbortSignal) => Promise<Reading[]>) => Promise<void>} */
async function read(picture, askServer) {
  reading?.abort();
  const mine = reading = new AbortController();
  go('position');
  try {
    const readings = await askServer(mine.signal).catch((error) => (api.isRefusal(error, 'no_board') ? [] : Promise.reject(error)));
    await showPhoto(picture);
    takeReading(readings, 0);
  } finally {
    if (reading === mine) reading = undefined;
    redraw();
  }
}

/** @type {(photo: Blob, corners?: Corners) => Promise<void>} */
export const readPhoto = (photo, corners) => read(photo, async (signal) => api.readPhoto(await readable(photo), corners, signal));
export const readCamera = async () => read(await api.latestFrame(app.board), (signal) => api.readCamera(app.board, signal));

/** @param {Square} square */
async function changePoint(square) {
  const placement = placementOf(draft().fen);
  element('pieces').replaceChildren(...[...pieceLetters].map((letter) => html('button',
    { value: letter, ariaLabel: pieceName(letter), ariaPressed: String(placement.get(square) === letter) },
    svg('svg', { viewBox: '-52 -50 104 104' }, piece(letter)))));
  selected = square;
  redraw();
  const answer = await ask('piece-dialog');
  selected = undefined;
  if (answer === 'empty') placement.delete(square);
  else if (answer) placement.set(square, answer);
  if (answer) rearrange(placement, square);
  else redraw();
}

/** @param {Move} move of any piece to any point */
function shift(move) {
  const placement = placementOf(draft().fen);
  placement.set(destination(move), placement.get(origin(move)) ?? '').delete(origin(move));
  rearrange(placement, origin(move), destination(move));
}

onClick({
  'find-best': () => analyse({ start: draft().fen, plies: [] }),
  async 'apply-position'() {
    const { fen } = draft(), goesOn = target?.length && !isStart(fen);
    await api.command(app.board, { command: 'position', fen: goesOn ? withCounters(fen, liveScene(app.view).fen) : fen }, target);
    follow();
    go('game');
  },
  'cancel-position': () => go(target ? 'game' : 'analysis'),
  'photo-corners'() {
    const photo = currentPhoto();
    return photo && askCorners(photo, undefined, (corners) => readPhoto(photo, corners));
  },
  'from-photo': () => input('position-file').click(),
  'from-camera': readCamera,
  'from-game': () => take(liveScene(app.view).fen),
  'from-start': () => take(startFEN),
  'from-empty': () => take(generalsFEN),
});
onFiles('position-file', ([file]) => readPhoto(file));
for (const side of /** @type {const} */ (['red', 'black'])) {
  input(`${side}-to-move`).onchange = () => change({ ...draft(), fen: toFEN(placementOf(draft().fen), side) });
}
input('fen').value = draft().fen;
input('fen').onchange = () => attempt(async () => take((await api.position(input('fen').value)).fen));

// A screenshot may be pasted.
addEventListener('paste', ({ clipboardData }) => {
  const picture = [...clipboardData?.files ?? []].find((file) => file.type.startsWith('image/'));
  if (picture && app.session.organiser) void attempt(() => readPhoto(picture));
});

export function drawPosition() {
  const { fen, doubtful, readings, chosen = 0 } = draft(), t = text();
  const { invalid, points = [] } = rules.get([fen], 0, () => api.position(fen)) ?? {};
  const problem = readings?.length === 0 ? t.noBoardInPhoto : invalid ?? (doubtful.length ? t.checkPoints(doubtful.length) : '');
  board.draw({ fen, marked: invalid ? points : doubtful, selected, flipped: settings.flipped, tappable: true, draggable: true });
  write({ 'position-hint': reading ? t.reading : problem || t.tapPoint, 'position-title': target ? gameTitle(target) : t.setUp });
  element('position-hint').dataset.tone = !reading && problem ? 'warning' : '';
  input(`${turnOf(fen)}-to-move`).checked = true;
  mark('disabled', { 'find-best': invalid || reading, 'apply-position': (invalid && !app.view.casual) || reading });
  show({
    'find-best': !target, 'apply-position': target, 'from-camera': app.view.source.state === 'running',
    'photo-card': readings, 'photo-boards': readings && readings.length > 1,
  });
  drawLattice(find('photo-lines', SVGSVGElement), readings?.[chosen] ?? { width: 1, height: 1, points: [] }, doubtful);
  rebuild(element('photo-boards'), [readings, chosen, settings.language], () => (readings ?? []).map((_, i, all) =>
    actionButton({ value: String(i + 1), ariaPressed: String(i === chosen) }, () => takeReading(all, i), t.boardNumber(i + 1))));
}

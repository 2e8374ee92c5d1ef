// The screen of a game: the board, the moves, and what a person can do about them.

import * as api from './api.js';
import { app, currentScreen, go, redraw } from './app.js';
import { Board } from './board.js';
import { drawCamera } from './camera.js';
import { drawCandidates } from './correction.js';
import { editDetails, playComputer, startNewGame } from './dialogs.js';
import { attempt, button, element, find, onClick, show, write } from './dom.js';
import { turnOf } from './fen.js';
import { drawMoves } from './moves.js';
import { MovePicker } from './picker.js';
import { editPosition } from './position.js';
import { drawReview, startReview } from './review.js';
import { choose, numbered, settings, text, usesWXF, written } from './settings.js';
import { toggleSpeech } from './speech.js';
import { liveScene, sceneOf, treeOf } from './tree.js';

/** @import { Scene } from './board.js' */
/** @import { Step } from './tree.js' */
/** @import { Game, Mistake, Move } from './types.js' */

/** @type {Game | undefined} One that is shown in place of the game in progress. */
let earlier;
/**
 * The step that is shown, and what is being done there. Without one the screen follows the game.
 * @type {{key: string, correcting?: boolean, mistake?: Mistake} | undefined}
 */
let cursor;

const picker = new MovePicker((move) => attempt(() => play(move)));
const board = new Board(find('game-board', SVGSVGElement), (square) => attempt(() => picker.tap(square)));

/** Returns the game on the screen, and the step of it. */
function place() {
  const game = earlier ?? app.view.game;
  const tree = treeOf(game);
  const step = tree.byKey.get(cursor?.key ?? '');
  if (!step) cursor = undefined; // its move has been withdrawn
  return { game, tree, step: step ?? tree.end, live: !earlier && !cursor };
}

/** @type {(step: Step | undefined, mistake?: Mistake) => void} */
function goTo(step, mistake) {
  if (!step) return;
  cursor = step.key === place().tree.end.key && !mistake ? undefined : { key: step.key, mistake };
  redraw();
}

function follow() {
  earlier = cursor = undefined;
  redraw();
}

/** @param {number} number of the game to show */
export async function openGame(number) {
  earlier = number === app.view.game.number ? undefined : await api.game(number);
  cursor = undefined;
  go('game');
}

/** @param {Move} move a correction, or one that the camera missed */
async function play(move) {
  await api.command(cursor?.correcting ? { command: 'correct', move, ply: place().step.ply?.ply } : { command: 'move', move });
  follow();
}

const steps = {
  first: () => goTo(place().tree.start),
  previous: () => goTo(place().step.previous),
  next: () => goTo(place().step.next),
  last: () => goTo(place().tree.end),
};

/** @type {Record<string, (() => void) | undefined>} */
const keys = { Home: steps.first, ArrowLeft: steps.previous, ArrowRight: steps.next, End: steps.last, Escape: follow };
addEventListener('keydown', (event) => {
  if (currentScreen() === 'game' && !event.altKey && !event.metaKey && !document.querySelector('dialog[open]')) keys[event.key]?.();
});

onClick({
  ...steps,
  'back-to-live': follow,
  'cancel-correction': () => goTo(place().step),
  correct() {
    cursor = { key: place().step.key, correcting: true };
    redraw();
    scrollTo({ top: 0 });
  },
  confirm: () => api.command({ command: 'confirm' }),
  undo: () => api.command({ command: 'undo' }).then(follow),
  'edit-position': () => editPosition(place().tree.end.fen),
  'edit-details': () => editDetails(place().game).then(() => earlier && openGame(earlier.number)),
  'play-computer': playComputer,
  'start-review': () => startReview(place().game),
  'new-game': () => startNewGame().then(follow),
  speak: () => { toggleSpeech(); redraw(); },
  wxf: () => { choose({ wxf: !usesWXF() }); redraw(); },
  flip: () => { choose({ flipped: !settings.flipped }); redraw(); },
});

/** More points than a hand covers are no help. */
const mostMarked = 8;

/** @type {(step: Step, live: boolean) => Scene} */
function scene(step, live) {
  const { view, session } = app;
  if (cursor?.correcting && step.previous) return picker.offer({ fen: step.previous.fen, wrong: step.ply?.move });
  if (cursor?.mistake && step.previous) {
    return { fen: step.previous.fen, wrong: step.ply?.move, arrow: cursor.mistake.better.line[0]?.move };
  }
  if (!live) return sceneOf(step);
  const points = (view.trouble?.kind === 'unclear' && view.trouble.points) || [];
  const now = { ...liveScene(view), marked: points.length <= mostMarked ? points : [] };
  return session.organiser && view.game.result === '*' && !view.aside ? picker.offer(now) : now;
}

/** @typedef {{headline: string, detail: string, tone?: 'warning' | 'good'}} Status */

/** @type {(game: Game, step: Step, live: boolean) => Status} */
function status(game, { ply, fen }, live) {
  const t = text(), { view } = app;
  const headline = ply ? numbered(ply) : t.startPosition;
  const better = cursor?.mistake?.better.line[0];
  if (cursor?.correcting) return { headline, detail: t.correctHint, tone: 'warning' };
  if (better) return { headline, detail: t.better(written(better)), tone: 'good' };
  if (live && view.source.state === 'stalled') return { headline, detail: t.stalled, tone: 'warning' };
  if (live && view.trouble && view.source.state === 'running') {
    return { headline, detail: t.troubles[view.trouble.kind] ?? view.trouble.reason, tone: 'warning' };
  }
  if (live && view.aside) return { headline, detail: t.goingOver };
  if (live && view.reply && view.misplaced) return { headline: t.reply(written(view.reply)), detail: view.misplaced, tone: 'warning' };
  if (live && view.reply) return { headline: t.reply(written(view.reply)), detail: t.replyHint, tone: 'good' };
  if (ply?.illegal) return { headline, detail: ply.illegal, tone: 'warning' };
  if (ply?.doubtful) return { headline, detail: t.doubtful, tone: 'warning' };
  if (!cursor && game.result !== '*') return { headline, detail: t.results[game.result] };
  if (live && !view.started && !ply) return { headline, detail: t.notStarted };
  const turn = live && view.engine === turnOf(fen) ? t.thinking : t.toMove[turnOf(fen)];
  return { headline, detail: ply?.comment ?? (ply?.check ? t.check + turn : turn) };
}

/** @type {(game: Game, step: Step) => void} */
function drawPlayers(game, step) {
  const t = text(), engine = earlier ? undefined : app.view.engine;
  write({
    'red-name': game.red || (engine === 'red' ? t.computer : t.red),
    'black-name': game.black || (engine === 'black' ? t.computer : t.black),
    result: { '*': '–', '1-0': '1 – 0', '0-1': '0 – 1', '1/2-1/2': '½ – ½' }[game.result],
    'game-number': t.gameNumber(game.number),
  });
  element('players').dataset.turn = game.result === '*' ? turnOf(step.fen) : '';
}

/** Returns the layout: the choice of a source, the search for the board, or the game. */
function stage() {
  const { view, session } = app;
  if (view.started || view.games.length || !session.organiser) return 'playing';
  return view.source.state === 'none' ? 'welcome' : 'aiming';
}

export function drawGame() {
  const { game, tree, step, live } = place();
  const correcting = Boolean(cursor?.correcting), editable = app.session.organiser && !earlier;
  const { headline, detail, tone = '' } = status(game, step, live);

  element('game-screen').dataset.stage = stage();
  board.draw({ ...scene(step, live), flipped: settings.flipped });
  drawPlayers(game, step);
  write({ headline, detail });
  element('now').dataset.tone = tone;
  drawMoves(tree, step, goTo);
  if (correcting) drawCandidates(step, play);
  const reviewing = drawReview(tree, step, goTo);
  drawCamera();

  show({
    correction: correcting, review: reviewing && !correcting, camera: !reviewing && !correcting && !earlier,
    confirm: editable && !correcting && Boolean(step.ply?.pending && step.ply.illegal),
    correct: editable && !correcting && !cursor?.mistake && Boolean(step.ply?.ply),
    'cancel-correction': correcting, 'back-to-live': Boolean(earlier), speak: 'speechSynthesis' in window,
  });
  const moved = game.plies.length > 0;
  const enabled = {
    first: Boolean(step.previous), previous: Boolean(step.previous), next: Boolean(step.next), last: Boolean(cursor),
    undo: editable && moved, 'edit-position': editable, 'play-computer': editable, 'start-review': game.length > 0,
    'new-game': editable && moved,
  };
  for (const [id, on] of Object.entries(enabled)) button(id).disabled = !on;
  const pressed = { wxf: usesWXF(), speak: settings.speak, flip: settings.flipped, 'play-computer': Boolean(app.view.engine) };
  for (const [id, on] of Object.entries(pressed)) button(id).setAttribute('aria-pressed', String(on));
}

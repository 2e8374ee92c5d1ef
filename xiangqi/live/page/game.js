// The screen of a game: the board, the moves, and what a person can do about them.

import { analyse, hasAnalysis } from './analysis.js';
import * as api from './api.js';
import { app, currentScreen, onKeys, redraw } from './app.js';
import { drawCamera } from './camera.js';
import { editDetails, playComputer } from './dialogs.js';
import { element, find, mark, onClick, show, write } from './dom.js';
import { check, drawCheck, drawDoubts } from './doubts.js';
import { edit } from './edits.js';
import { turnOf } from './fen.js';
import { discard, draftOf, drawMend, propose } from './mend.js';
import { drawMoves } from './moves.js';
import { MovePicker } from './picker.js';
import { drawReview, startReview } from './review.js';
import { choose, gameLabel, numbered, scores, settings, text, usesWXF } from './settings.js';
import { follow, goTo, place } from './shown.js';
import { sending } from './source.js';
import { toggleSpeech } from './speech.js';
import { status, troubledPoints } from './status.js';
import { liveScene, sceneOf, treeOf } from './tree.js';

/** @import { Scene } from './board.js' */
/** @import { Place } from './shown.js' */
/** @import { Step } from './tree.js' */
/** @import { Ply, Side } from './types.js' */

const picker = new MovePicker(find('game-board', SVGSVGElement), play);

/** @param {Place} at Returns the step whose position is on the screen. */
const stepShown = ({ step, cursor }) => ((cursor?.checking || cursor?.mistake) && step.previous) || step;

/** @param {Ply} ply At the end of the game in progress it is played at once. Anywhere else it is previewed. */
async function play(ply) {
  const at = place(), { game } = at, draft = draftOf(game), { move = '' } = ply;
  try {
    if (at.live && !draft && game.result === '*') await api.command(app.board, { command: 'move', move });
    else if (at.cursor?.checking && at.step.ply?.pending) await edit(game, { command: 'correct', move, ply: at.step.count });
    else await propose(game, draft?.from ?? stepShown(at), [...draft?.played ?? [], ply]);
    return true;
  } catch (error) {
    if (ply.illegal && api.isRefusal(error, 'illegal_move')) return false;
    throw error;
  }
}

/** @param {Step | undefined} step */
function visit(step) {
  discard();
  goTo(step);
}

function returnToPlay() {
  discard();
  follow();
}

const steps = {
  first: () => visit(place().tree.start),
  previous: () => visit(place().step.previous),
  next: () => visit(place().step.next),
  last: () => visit(place().tree.end),
};
onKeys('game', { Home: steps.first, ArrowLeft: steps.previous, ArrowRight: steps.next, End: steps.last, Escape: returnToPlay });

const analyseHere = () => analyse(place().game, stepShown(place()).key);
element('nav-analysis').addEventListener('click', () => {
  if (currentScreen() === 'game' && (!place().live || !hasAnalysis())) analyseHere();
});

/** The person has chosen to play on the screen, and needs no camera. */
let onScreen = false;

onClick({
  ...steps,
  'back-to-live': returnToPlay,
  'cancel-check': () => goTo(place().step),
  correct: () => check(place().step),
  confirm: () => api.command(app.board, { command: 'confirm' }),
  'confirm-start': () => edit(place().game, { command: 'confirm', ply: 0 }, 0),
  'edit-details': () => editDetails(place().game, place().live ? app.view.game.previous : undefined),
  'play-computer': playComputer,
  'use-screen': () => { onScreen = true; redraw(); return playComputer(); },
  'start-review': () => startReview(place().game),
  analyse: analyseHere,
  speak: () => { toggleSpeech(); redraw(); },
  wxf: () => { choose({ wxf: !usesWXF() }); redraw(); },
  flip: () => { choose({ flipped: !settings.flipped }); redraw(); },
});

/** @type {(at: Place, editable: boolean) => Scene} */
function scene(at, editable) {
  const { game, tree, step, cursor, live } = at, { view } = app, draft = draftOf(game), played = draft?.played.at(-1);
  if (played) return { ...sceneOf({ fen: played.fen, ply: played }), tappable: true, draggable: true };
  if (draft) return { fen: draft.from.fen, wrong: draft.from.next?.ply?.move };
  if (cursor?.mistake) return { fen: stepShown(at).fen, wrong: step.ply?.move, arrow: cursor.mistake.better.line[0]?.move };
  if (cursor?.checking) return { fen: stepShown(at).fen, wrong: step.ply?.move, tappable: true, draggable: true };
  const marked = step.ply?.points;
  if (!live) return { ...sceneOf(step), marked, tappable: editable && (step === tree.start || tree.main.includes(step)), draggable: true };
  // While the camera records, a finger that scrolls the page must not make a move.
  const draggable = view.source.state !== 'running';
  return { ...liveScene(view), marked: marked ?? (editable ? troubledPoints(view) : []), tappable: editable && !view.aside, draggable };
}

/** @param {Place} at */
function drawPlayers({ game, step, current }) {
  const t = text(), engine = current && app.view.engine;
  /** @param {Side} side The record calls the built-in engine by the program's name. */
  const name = (side) => (engine === side && ['', 'crescent'].includes(game[side]) ? t.computer : game[side] || t[side]);
  write({
    'red-name': name('red'),
    'black-name': name('black'),
    result: scores[game.result],
    'game-number': gameLabel({ ...game, board: current && app.tiles.length > 1 ? app.view.board : game.board }),
  });
  element('players').dataset.turn = game.result === '*' ? turnOf(step.fen) : '';
}

/** @param {Place} at Returns the layout: the choice of a source, the search for the board, or the game. */
function stage({ live }) {
  const { view, session } = app;
  if (view.started || view.game.length || view.game.previous || view.engine || onScreen || !live || !session.organiser) return 'playing';
  return view.source.state === 'none' && !sending() ? 'welcome' : 'aiming';
}

export function drawGame() {
  const at = place(), { game, tree, step, cursor, current, live } = at, t = text();
  const editable = app.session.organiser && !game.foreign, draft = draftOf(game), played = draft?.played.at(-1);
  const checking = cursor?.checking && !draft, calm = !checking && !draft;
  const { headline, detail, tone = '' } = draft ? { headline: played ? numbered(played) : t.removeMove, detail: t.mendHint } : status(at);

  element('game-screen').dataset.stage = stage(at);
  picker.draw({ ...scene(at, editable), flipped: settings.flipped });
  drawPlayers(at);
  write({ headline, detail, 'back-to-live': current ? t.backToLive : t.backToCurrent });
  element('now').dataset.tone = tone;
  if (draft) {
    const preview = treeOf(draft.chosen.game);
    drawMoves(element('moves'), preview, preview.main.find(({ count }) => count === draft.from.count + draft.played.length) ?? preview.start, () => {}, '');
    drawMend(draft);
  } else {
    drawMoves(element('moves'), tree, step, ({ key }) => goTo(place().tree.byKey.get(key)), t.noMoves);
  }
  if (checking) drawCheck(at);
  const reviewing = drawReview(at);
  drawCamera();

  show({
    mend: draft, check: checking, review: reviewing && calm, camera: !reviewing && calm && current,
    doubts: drawDoubts(at) && editable && calm,
    confirm: editable && calm && step.ply?.pending && step.ply.illegal,
    'confirm-start': editable && calm && !step.ply && game.startDoubtful,
    correct: editable && calm && !cursor?.mistake && step.ply?.ply && !(live && app.view.engine),
    'take-back': editable && calm && live && app.view.engine && game.length,
    'cancel-check': checking, 'back-to-live': !live && calm && (!current || game.result === '*'),
    keep: game.foreign, undo: !game.foreign, redo: !game.foreign, speak: 'speechSynthesis' in window,
  });
  mark('disabled', {
    first: !step.previous, previous: !step.previous, next: !step.next, last: !cursor,
    undo: !game.canUndo, redo: !game.canRedo, 'edit-details': !editable, more: !editable,
    'play-computer': !current, 'start-review': !game.length, 'new-game': !current || !game.plies.length,
  });
  mark('aria-pressed', { wxf: usesWXF(), speak: settings.speak, flip: settings.flipped, 'play-computer': current && app.view.engine });
}

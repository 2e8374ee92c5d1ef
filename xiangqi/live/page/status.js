// The words that stand with the board: the move, and what there is to know or to do.

import { app } from './app.js';
import { turnOf } from './fen.js';
import { fault, numbered, text, written } from './settings.js';

/** @import { Place } from './shown.js' */
/** @import { View } from './types.js' */
/** @typedef {{headline?: string, detail: string, tone?: 'warning' | 'good'}} Status */

/** More points than a hand covers are no help. */
const mostMarked = 8;

/** @param {View} view Returns the points that the words mean. */
export function troubledPoints({ trouble, misplaced, source }) {
  const points = misplaced?.points ?? (source.state === 'running' && trouble?.kind === 'unclear' ? trouble.points : []) ?? [];
  return points.length <= mostMarked ? points : [];
}

/** @param {View} view Returns what is wrong before the camera, or "". */
export function troubleText(view) {
  const { troubles, unclear } = text(), { trouble } = view;
  if (!trouble) return '';
  return troubles[trouble.code] ?? troubles[trouble.kind] ?? unclear(troubledPoints(view).length > 0);
}

/**
 * Returns what the organiser should know of the real board. A spectator can do nothing about it.
 * @type {(view: View) => Status | undefined}
 */
function cameraStatus(view) {
  const t = text(), { source, trouble, reply, misplaced } = view;
  if (source.state === 'stalled') return { detail: t.stalled, tone: 'warning' };
  if (reply && misplaced) return { headline: t.reply(written(reply)), detail: t.misplaced(misplaced.played && written(misplaced.played)), tone: 'warning' };
  if (trouble && source.state === 'running') return { detail: troubleText(view), tone: 'warning' };
  return reply && { headline: t.reply(written(reply)), detail: t.replyHint, tone: 'good' };
}

/** @type {(at: Place) => Status} */
function statusOf({ game, step: { ply, fen }, cursor, live }) {
  const t = text(), { view, session: { organiser } } = app, better = cursor?.mistake?.better.line[0];
  if (cursor?.checking) return { detail: t.correctHint, tone: 'warning' };
  if (better) return { detail: t.better(written(better)), tone: 'good' };
  const camera = live && organiser && cameraStatus(view);
  if (camera) return camera;
  if (live && view.aside) return { detail: t.goingOver };
  if (ply?.illegal) return { detail: fault(ply), tone: 'warning' };
  if (organiser && (ply ? ply.doubtful : game.startDoubtful)) return { detail: ply ? t.doubtful : t.startDoubtful, tone: 'warning' };
  if (!cursor && game.result !== '*') return { detail: t.results[game.result] };
  if (live && !view.started && !ply && !organiser) return { detail: t.notStarted };
  const due = live && view.engine === turnOf(fen) && !view.reply;
  if (due && organiser && !view.screen && view.source.state !== 'running') return { detail: t.replyNeedsCamera, tone: 'warning' };
  const turn = due ? t.thinking : t.toMove[turnOf(fen)];
  return { detail: ply?.comment ?? (ply?.check ? t.check + turn : turn) };
}

/** @param {Place} at */
export const status = (at) => ({ headline: at.step.ply ? numbered(at.step.ply) : text().startPosition, ...statusOf(at) });
